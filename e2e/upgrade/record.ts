// npx tsx e2e/upgrade/record.ts: keeps what this release stores, in e2e/fixtures/releases/VERSION, for every later one to open.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "@/package.json" with { type: "json" };
import { addMember, startInstall } from "../support/install";
import { call, startModelServer } from "../support/model-server";
import { startToolServer } from "../support/tool-server";

const folder = join(import.meta.dirname, "..", "fixtures", "releases", manifest.version);
mkdirSync(folder);
const SECRET = "fixture-shop-key-5d1e";

await using install = await startInstall();
const [model, shop] = await Promise.all([startModelServer(), startToolServer()]);
const token = await addMember(install, { workspace: "acme", email: "owner@example.com", role: "owner" });
const approver = await addMember(install, { workspace: "acme", email: "approver@example.com", role: "approver" });

async function api(path: string, body?: object) {
  const init = {
    headers: { authorization: `Bearer ${token}` },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  };
  const response = await fetch(`${install.url}/api/v1${path}`, init);
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response;
}
const json = async (path: string, body?: object) => (await api(path, body)).json();
const cardOf = async (runId: string) => (await json(`/approvals?status=pending&runId=${runId}`)).data[0];

async function play(input: string, ...turns: Parameters<typeof model.script>): Promise<string> {
  const { id } = await json("/runs", { agent: "main", input: model.scriptFor(input, ...turns) });
  await json(`/runs/${id}?waitSeconds=60`);
  return id;
}

async function approve(runId: string) {
  const { id, inputHash } = await cardOf(runId);
  await json(`/approvals/${id}/decision`, { decision: "approve", inputHash });
  await json(`/runs/${runId}?waitSeconds=60`);
}

const tool = (name: string, effect: string) => ({
  name,
  description: name,
  effect,
  method: "POST",
  path: `/${name}`,
  input: { type: "object" },
});
const applied = {
  providers: [model.provider],
  connections: [
    {
      name: "shop",
      kind: "http",
      baseUrl: shop.url,
      headers: { "X-Api-Key": SECRET },
      tools: [tool("look", "read"), tool("refund", "write"), tool("mail", "write")],
    },
  ],
  policies: [
    {
      name: "main",
      rules: [
        { id: "mail", tools: ["shop.mail"], then: "allow" },
        { id: "two", tools: ["reins.remember"], then: "ask", approval: { quorum: 2 } },
      ],
    },
  ],
  agents: [
    {
      name: "main",
      model: "mock/small",
      tools: ["shop.*", "reins.remember", "reins.ask_user", "reins.run_code"],
      policies: ["main"],
    },
  ],
};
await json("/apply", applied);
shop.on("/mail", { status: 500 });

const finished = await play("Refund it.", call("shop.look"), call("shop.refund", { amount: 5 }));
await approve(finished);
const runs = {
  halfApproved: await play(
    "Remember it.",
    call("reins.run_code", {
      code: 'await call("shop.look"); await call("reins.remember", { key: "k", text: "kept" })',
    }),
  ),
  card: await play("Refund another.", call("shop.refund", { amount: 7 })),
  question: await play("Ask me.", call("reins.ask_user", { question: "Which?" })),
  unknown: await play("Mail it.", call("shop.mail")),
};
await approve(runs.halfApproved);

writeFileSync(join(folder, "export.jsonl"), await (await api(`/runs/${finished}/export`)).text());
writeFileSync(join(folder, "key.pem"), await (await api("/audit/key")).text());
const facts = { at: Date.now(), token, approver, secret: SECRET, manifest: applied, runs };
writeFileSync(join(folder, "facts.json"), `${JSON.stringify(facts, null, 2)}\n`);
console.log((await install.reins(["backup", join(folder, "reins.backup")]).ended).output);
await Promise.all([model.close(), shop.close()]);
