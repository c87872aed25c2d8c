// The web process: Next.js's standalone server, with what it lacks for running in production.
import { createHmac } from "node:crypto";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runInUtc } from "@/lib/base/clock";
import { installRoot } from "@/lib/base/install-root";
import { readKey } from "@/lib/base/keys";
import { PACKAGE_ROOT } from "@/lib/base/package-root";
import { settings } from "@/lib/base/settings";
import { forcedSignal, shutdownSignal, untilShutdown } from "@/lib/base/shutdown";
import { withConnection } from "@/lib/db/connect";
import { databaseUrl } from "@/lib/db/pool";
import { captureConsole } from "../capture-console";
import { exitWhenOverdue } from "../drain";
import { followParent } from "../follow-parent";
import { drainOn, escapeBrokenPaths, resolveClientAddresses } from "./watch-requests";

runInUtc();
installRoot(PACKAGE_ROOT);
followParent();
captureConsole();
resolveClientAddresses(settings().trustedProxies);
escapeBrokenPaths();
drainOn(shutdownSignal());
// In place of the key in the build, which everyone has.
process.env.NEXT_SERVER_ACTIONS_ENCRYPTION_KEY = createHmac("sha256", readKey("auth"))
  .update("server actions")
  .digest("base64");
// Any connection sets the clock, which the first request may read before it makes one.
await withConnection(databaseUrl(), () => Promise.resolve()).catch(() => undefined);
await import(pathToFileURL(join(PACKAGE_ROOT, "dist", "web", "server.js")).href);

await untilShutdown();
// Next.js drains on SIGTERM and SIGINT, but only once it has begun to listen, so the signal is repeated.
setInterval(() => process.emit("SIGTERM", "SIGTERM"), 200);
exitWhenOverdue();
forcedSignal().addEventListener("abort", () => process.exit(1));
