import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openCluster } from "./cluster";

export interface ScratchServer extends AsyncDisposable {
  url: string;
}

/** An empty PostgreSQL server on a port of its own, for tests and schema checks. Disposing of it deletes it. */
export async function startScratchServer(): Promise<ScratchServer> {
  const dir = mkdtempSync(join(tmpdir(), "reins-postgres-"));
  const cluster = await openCluster(dir, { durable: false });
  return {
    url: await cluster.start(),
    async [Symbol.asyncDispose](): Promise<void> {
      await cluster.stop();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
