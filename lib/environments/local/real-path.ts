// The web app loads this file. The comments keep its bundler from packing every file that a path might name.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { settings } from "@/lib/base/settings";

/** With links resolved, as far as the path exists. */
export function realPath(path: string): string {
  const full = resolve(/* turbopackIgnore: true */ path);
  return existsSync(/* turbopackIgnore: true */ full)
    ? realpathSync.native(/* turbopackIgnore: true */ full)
    : join(/* turbopackIgnore: true */ realPath(dirname(full)), basename(full));
}

/** The one place in the data folder that a runner may serve. */
export function sampleFolder(): string {
  return join(/* turbopackIgnore: true */ realPath(settings().dataDir), "sample");
}
