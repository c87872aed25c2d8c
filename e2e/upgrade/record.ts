// npx tsx e2e/upgrade/record.ts [NAME]: keeps what this release stores, in e2e/fixtures/releases/, for every later one to open.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "@/package.json" with { type: "json" };
import { addMember, startInstall } from "@/testing/install";
import { call, startModelServer } from "@/testing/model-server";
import { startToolServer } from "@/testing/tool-server";

const folder = join(import.meta.dirname, "..", "fixtures", "releases", process.argv[2] ?? manifest.version);
mkdirSync(folder);
const SECRET = "fixture-shop-key-5d1e";

await using install = await startInstall();
const [model, shop] = await Promise.all([startModelServer(), startToolServer()]);
const token = await addMember(install, { workspace: "acme", email: "owner@example.com", role: "owner" });
const approver = await addMember(install, { workspace: "acme", email: "approver@example.com", role: "approver" });

async function api(path: string, body?: object, method = "POST", bearer = token) {
  const init = {
    headers: { authorization: `Bearer ${bearer}` },
    ...(body && { method, body: JSON.stringify(body) }),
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
        { id: "one", tools: ["reins.recall"], then: "ask" },
        { id: "two", tools: ["reins.remember"], then: "ask", approval: { quorum: 2 } },
      ],
    },
    {
      name: "support",
      facts: [{ id: "order", tools: ["shop.refund"], read: "shop.look" }],
      rules: [
        {
          id: "confirm",
          tools: ["shop.refund"],
          when: "facts.order.customer == session.endUser.id",
          then: "ask",
          approval: { from: ["endUser"] },
        },
      ],
      limits: [{ id: "daily", tools: ["shop.refund"], max: 3, per: "endUser", windowSeconds: 86_400, then: "deny" }],
    },
  ],
  skills: [{ name: "tone", description: "How to write to customers.", body: "Be brief." }],
  workflows: [
    {
      name: "twice",
      stages: [
        { id: "first", agent: "main", input: "input" },
        { id: "second", agent: "main", after: ["first"], input: "input" },
      ],
    },
  ],
  agents: [
    {
      name: "main",
      model: "mock/small",
      tools: ["shop.*", "reins.remember", "reins.recall", "reins.ask_user", "reins.run_code"],
      policies: ["main"],
    },
    { name: "support", model: "mock/small", tools: ["shop.refund"], policies: ["support"], skills: ["tone"] },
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

// An end user's confirmation, on a fact and under a limit, and a workflow.
shop.on("/look", { body: { customer: "c-1" } });
const { token: customer } = await json("/tokens", { kind: "endUser", agent: "support", endUser: { id: "c-1" } });
const asCustomer = async (path: string, body?: object) => (await api(path, body, "POST", customer)).json();
const chat = await asCustomer("/chat/messages", {
  text: model.scriptFor("Refund me.", call("shop.refund", { amount: 9 })),
});
await json(`/runs/${chat.runId}?waitSeconds=60`);
const [confirmation] = (await asCustomer(`/chat/sessions/${chat.sessionId}`)).confirmations;
await asCustomer(`/approvals/${confirmation.id}/decision`, { decision: "approve", inputHash: confirmation.inputHash });
const workflow = await json("/runs", { workflow: "twice", input: model.scriptFor("Look twice.", call("shop.look")) });
for (const runId of [chat.runId, workflow.id]) await json(`/runs/${runId}?waitSeconds=60`);

// Rows with times, which are written in several ways.
await json("/tokens", { kind: "gateway", agent: "main", expiresInDays: 180 });
await json("/triggers", { name: "yearly", kind: "schedule", agent: "main", cron: "0 9 1 7 *", input: "Report." });
await json("/runners", { name: "laptop" });
await json("/invitations", { email: "auditor@example.com", roles: ["auditor"] });
await json(`/runs/${finished}/reviews`, { mark: "reviewed" });
await json("/cases", { runId: finished });
await json("/triggers", {
  name: "hook",
  kind: "webhook",
  agent: "main",
  secret: SECRET.repeat(2),
  input: "body.text",
  session: "body.id",
});
const { url: hook } = (await json("/triggers")).data.find(({ url }: { url: string | null }) => url);
const channel = await json("/channels", { kind: "webhook", name: "all", url: `${shop.url}/events` });
await json(`/channels/${channel.id}/test`, {});
await api(`/channels/${channel.id}`, {}, "DELETE");
const delivery = JSON.stringify({
  id: "1",
  text: model.scriptFor("Recall it.", call("reins.recall", {})),
});
const fired = await fetch(hook, {
  method: "POST",
  headers: { authorization: `Bearer ${SECRET.repeat(2)}` },
  body: delivery,
});
const { runId: granted } = await fired.json();
await json(`/runs/${granted}?waitSeconds=60`);
const { id, inputHash } = await cardOf(granted);
await json(`/approvals/${id}/grant`, { inputHash, scope: "agent", sameArguments: [] });
await json(`/runs/${granted}?waitSeconds=60`);

writeFileSync(join(folder, "export.jsonl"), await (await api(`/runs/${finished}/export`)).text());
writeFileSync(join(folder, "key.pem"), await (await api("/audit/key")).text());
const facts = { at: Date.now(), token, approver, secret: SECRET, manifest: applied, runs };
writeFileSync(join(folder, "facts.json"), `${JSON.stringify(facts, null, 2)}\n`);
console.log((await install.reins(["backup", join(folder, "reins.backup")]).ended).output);
await Promise.all([model.close(), shop.close()]);
