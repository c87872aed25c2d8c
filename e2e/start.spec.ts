import { once } from "node:events";
import { readFileSync, readdirSync, renameSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { newKey } from "@/lib/base/keys";
import { clusterUrl } from "@/lib/cli/postgres/cluster";
import { withConnection } from "@/lib/db/connect";
import type { Command } from "@/testing/command";
import { addMember, type Install, newInstall } from "@/testing/install";
import { sampleRuns } from "@/testing/sample-run";
import { startToolServer } from "@/testing/tool-server";

test.describe.configure({ mode: "serial" });

let install: Install;
let server: Command;
let token: string;

const start = async () => (server = await install.start({ REINS_LOG_LEVEL: "debug" }));

const status = (path: string) =>
  fetch(`${install.url}/api/v1${path}`, { headers: { authorization: `Bearer ${token}` } }).then(
    (response) => response.status,
    () => "down",
  );

async function expectRefusal(command: Command, line: RegExp) {
  const { code, output } = await command.ended;
  expect(output.trimEnd().split("\n")).toEqual([expect.stringMatching(line)]);
  expect(code).toBe(1);
}

test.beforeAll(async () => {
  install = await newInstall();
  await start();
  token = await addMember(install, { workspace: "acme", email: "owner@example.com", role: "owner" });
});
test.afterAll(() => install[Symbol.asyncDispose]());

test("a second start on the same data gets one line, and leaves the first running", async () => {
  await expectRefusal(install.reins(["start"]), /^reins: Reins is already running on /);
  expect(await status("/tokens")).toBe(200);
});

test("a worker with another key refuses to start", async () => {
  const env = { REINS_SECRETS_KEY: newKey().toString("base64") };
  await expectRefusal(install.reins(["worker"], env), /REINS_SECRETS_KEY is not the secrets key that this database/);
});

test("a web process that dies is started again", async () => {
  const [, pid] = await server.printed(/"process":"web","childPid":(\d+)/);
  process.kill(Number(pid), "SIGKILL");
  await server.printed(/"process":"web","ending":"SIGKILL"/);
  await expect.poll(() => status("/tokens")).toBe(200);
});

test("a database that dies is started again", async () => {
  const pid = Number.parseInt(readFileSync(join(install.dataDir, "postgres/data/postmaster.pid"), "utf8"), 10);
  process.kill(pid, "SIGKILL");
  await server.printed(/The database is back/);
  await expect.poll(() => status("/tokens")).toBe(200);
});

test("children end with a killed launcher, and the next start takes over its database", async () => {
  process.kill(server.pid, "SIGKILL");
  await server.ended;
  expect(await status("/health")).toBe("down");
  await start();
  await server.kill();
  await start();
  expect(await status("/tokens")).toBe(200);
});

test("SIGTERM cuts live streams, and waits for the answer to a call that was sent", async () => {
  const shop = await startToolServer();
  const api = sampleRuns(install.url, token);
  const refund = { name: "refund", description: "Refund.", effect: "write", method: "POST", path: "/refunds" };
  await api.send("POST", "/apply", {
    connections: [{ name: "shop", kind: "http", baseUrl: shop.url, tools: [refund] }],
    policies: [{ name: "all", rules: [{ id: "all", then: "allow" }] }],
    agents: [
      { name: "main", tools: ["shop.*"], policies: ["all"], playbook: [{ tool: "shop.refund" }, { say: "Done." }] },
    ],
  });
  const release = shop.hold("/refunds");
  const run = await api.send<{ id: string }>("POST", "/runs", { agent: "main", input: "Refund it." });
  const stream = await fetch(`${install.url}/api/v1/runs/${run.id}/events`, {
    headers: { authorization: `Bearer ${token}`, accept: "text/event-stream" },
  });
  await shop.arrived("/refunds", 1);

  const stopped = server.stop();
  await stream.text().catch(() => undefined);
  release();
  expect((await stopped).code).toBe(0);
  await start();
  await api.untilRun(run.id, "completed");
  expect(shop.hits()).toHaveLength(1);
  await shop.close();
});

test("SIGTERM stops everything, the database included", async () => {
  expect((await server.stop()).code).toBe(0);
  expect(clusterUrl(install.dataDir)).toBeUndefined();
  await expectRefusal(install.reins(["worker"]), /^reins: Reins is not running on /);
});

test("a backup that is interrupted or killed leaves both files or none, and no database running", async () => {
  for (const signal of ["SIGINT", "SIGKILL"]) {
    const backup = install.reins(["backup", join(install.dataDir, signal)]);
    const isUp = () => clusterUrl(install.dataDir) !== undefined;
    const files = () => readdirSync(install.dataDir).filter((name) => name.startsWith(signal));
    await expect.poll(() => isUp() || files().length > 0, { intervals: [5] }).toBe(true);
    try {
      process.kill(-backup.pid, signal);
    } catch {
      // It has finished already.
    }
    await backup.ended;
    await expect.poll(() => `${isUp()} ${files().join()}`).toMatch(new RegExp(`^false (${signal},${signal}.keys)?$`));
  }
});

test("a taken port gets one line", async () => {
  const squatter = createServer().listen(Number(install.env.PORT), "127.0.0.1");
  await once(squatter, "listening");
  await expectRefusal(install.reins(["start"]), /^reins: Port \d+ is taken\./);
  await once(squatter.close(), "close");
});

test("a missing key is never replaced by a new one", async () => {
  const [kept, moved] = [join(install.dataDir, "keys/audit"), join(install.dataDir, "audit-key")];
  renameSync(kept, moved);
  await expectRefusal(install.reins(["start"]), /The audit key that this database was written with is missing/);
  server = await install.start({ REINS_AUDIT_KEY_FILE: moved });
  renameSync(moved, kept);
});

test("a database from a newer release gets one line", async () => {
  await withConnection(clusterUrl(install.dataDir) ?? "", (client) =>
    client.query(`INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at)
      VALUES ('x', 'x', '99990101000000_future', now())`),
  );
  await server.stop();
  await expectRefusal(install.reins(["start"]), /^reins: This data is from a newer release of Reins/);
});
