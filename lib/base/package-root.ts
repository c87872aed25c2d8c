import { join } from "node:path";

/** The folder of package.json. The command's bundles in `dist/cli/` lie as deep as this file. Not for web code. */
export const PACKAGE_ROOT = join(import.meta.dirname, "..", "..");
