import Anthropic from "@anthropic-ai/sdk";
import type { IncomingHttpHeaders } from "node:http";
import { pipeline } from "node:stream";
import { json } from "node:stream/consumers";
import OpenAI from "openai";
import { expect, onTestFinished, test, vi } from "vitest";
import { auditWorkspace } from "@/testing/audit";
import { type Door, nextCard, pendingCards, useGateway } from "@/testing/gateway";
import { serveOnLoopback } from "@/testing/loopback";
import { hold } from "@/testing/model-server";
import { rule, type Scene, useWorld, type World } from "@/testing/world";
import { type Wire, type WireStep, startWireModel } from "@/testing/wire-model";
import { updateWorkspace } from "@/lib/access/workspaces";
import { clock } from "@/lib/base/clock";
import { ENDPOINT_LIMITS } from "@/lib/base/limits/endpoint";
import { GATEWAY_LIMITS } from "@/lib/base/limits/gateway";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import { MASK } from "@/lib/base/secrets/embedded";
import { periodOf, WHOLE_WORKSPACE } from "@/lib/budgets/scope";
import { OwnTools } from "@/lib/client/own-tools";
import { db } from "@/lib/db/client";
import { forgetRuns } from "@/lib/engine/load";
import { wakeWorkers } from "@/lib/engine/wake";
import { editApproval } from "@/lib/inbox/actions/edit-approval";
import { setWorkspaceStopped } from "@/lib/runs/actions/stop-workspace";
import { projectIn } from "./client-tools";

const scene = useWorld();
const open = useGateway();

const OWN = {
  name: "own",
  kind: "client",
  tools: [{ name: "lookup", effect: "read" }, { name: "pay" }, { name: "wipe" }],
};
const own = (name: string, text: string) => ({ name, args: { text } });

async function stage(kind: "openai" | "anthropic", steps: WireStep[], { main, ...more }: Scene = {}) {
  const model = await startWireModel(steps);
  onTestFinished(() => model.close());
  const rules = [rule("deny", "own.wipe", undefined, { reason: "Archive it instead." })];
  const w = await scene({ connections: [OWN], rules, ...more });
  await w.apply({
    providers: [model.provider(kind)],
    agents: [w.agent({ model: "wire/small", tools: ["own.*"], ...main })],
  });
  return { w, model, door: await open(w, { sessions: true }) };
}

const runsOf = ({ owner }: World) =>
  db().run.findMany({ where: { workspaceId: owner.workspaceId }, orderBy: { id: "asc" } });
const ended = (w: World) =>
  vi.waitUntil(async () => (await runsOf(w)).find(({ endedAt }) => endedAt), { timeout: 10_000 });

type Made = { id: string; name: string; args: string };
/** Sends the history with these results added, and gives the model's next turn. */
type Talk = (results: [Made, string][]) => Promise<{ text: string; calls: Made[] }>;

const optionsOf = ({ token, baseUrl }: Door) => ({
  apiKey: token,
  baseURL: baseUrl,
  maxRetries: 0,
  defaultHeaders: { "Reins-Wait-Seconds": "1" },
});

function chat(door: Door, stream: boolean, messages: Wire[] = [{ role: "user", content: "Go." }]): Talk {
  const { completions } = new OpenAI(optionsOf(door)).chat;
  return async (results) => {
    messages.push(...results.map(([{ id }, content]) => ({ role: "tool", tool_call_id: id, content })));
    const body = { model: "small", messages };
    const answer = await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body));
    const message: Wire = answer.choices[0]?.message;
    messages.push(message);
    const calls = (message.tool_calls ?? []).map(({ id, function: f }: Wire) => ({
      id,
      name: f.name,
      args: f.arguments,
    }));
    return { text: message.content ?? "", calls };
  };
}

function responses(door: Door, stream: boolean): Talk {
  const api = new OpenAI(optionsOf(door)).responses;
  const input: Wire[] = [{ role: "user", content: "Go." }];
  return async (results) => {
    input.push(...results.map(([{ id }, output]) => ({ type: "function_call_output", call_id: id, output })));
    const body = { model: "small", input };
    const { output } = await (stream ? api.stream(body).finalResponse() : api.create(body));
    input.push(...output);
    return {
      text: output.flatMap((item: Wire) => item.content?.map(({ text }: Wire) => text) ?? []).join(""),
      calls: output.flatMap((it) =>
        it.type === "function_call" ? { id: it.call_id, name: it.name, args: it.arguments } : [],
      ),
    };
  };
}

function messages(door: Door, stream: boolean): Talk {
  const api = new Anthropic({ ...optionsOf(door), authToken: null, baseURL: door.baseUrl.slice(0, -3) }).messages;
  const history: Wire[] = [{ role: "user", content: "Go." }];
  return async (results) => {
    const blocks = results.map(([{ id }, content]) => ({ type: "tool_result", tool_use_id: id, content }));
    if (blocks.length > 0) history.push({ role: "user", content: blocks });
    const body = { model: "small", max_tokens: 100, messages: history };
    const { content } = await (stream ? api.stream(body).finalMessage() : api.create(body));
    history.push({ role: "assistant", content });
    return {
      text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
      calls: content.flatMap((it) =>
        it.type === "tool_use" ? { id: it.id, name: it.name, args: JSON.stringify(it.input) } : [],
      ),
    };
  };
}

const answers = (calls: Made[]) =>
  calls.map((call): [Made, string] => [call, call.name.startsWith("reins_") ? "No such tool." : `Ran ${call.args}`]);
const names = ({ calls }: { calls: Made[] }) => calls.map(({ name }) => name);

const CLIENTS = [
  ["chat completions", "openai", chat],
  ["Responses", "openai", responses],
  ["Messages", "anthropic", messages],
] as const;

test.each(
  CLIENTS.flatMap((client) => [true, false].map((stream) => [client[0], stream, client[1], client[2]] as const)),
)("%s (streamed: %s) sends a turn in rounds, and the provider sees it whole", async (_name, stream, kind, client) => {
  const calls = [own("lookup", "a"), own("wipe", "all"), own("pay", "fifty"), own("lookup", "b")];
  const steps = [{ text: "Working.", calls }, { calls: [own("lookup", "c")] }, { text: "Done." }];
  const { w, model, door } = await stage(kind, steps);
  const talk = client(door, stream);
  const first = await talk([]);
  expect([first.text, names(first)]).toEqual(["Working.", ["lookup", "reins_refused"]]);
  const parked = await talk(answers(first.calls));
  expect([parked.text, names(parked)]).toEqual(["", ["reins_waiting"]]);
  expect(JSON.stringify([first, parked])).not.toMatch(/fifty|"all/);

  // The call behind the one that waits outlasts the time in which a client must otherwise collect it.
  const { id, inputHash } = await nextCard(w);
  clock.advance(GATEWAY_LIMITS.collectMs + 1000);
  forgetRuns();
  await editApproval(w.owner, { approvalId: id, inputHash, arguments: { text: "five" } });
  const rest = await talk(answers(parked.calls));
  expect(rest.calls.map(({ args }) => args)).toEqual(['{"text":"five"}', '{"text":"b"}']);
  expect((await talk(answers((await talk(answers(rest.calls))).calls))).text).toBe("Done.");

  expect([model.requests.length, model.faults]).toEqual([3, []]);
  const [, second, third] = model.requests;
  expect(second?.results).toEqual([
    { name: "lookup", args: { text: "a" }, text: 'Ran {"text":"a"}' },
    { name: "wipe", args: { text: "all" }, text: expect.stringContaining("Archive it instead.") },
    { name: "pay", args: { text: "fifty" }, text: expect.stringMatching(/^A person changed.*Ran {"text":"five"}$/s) },
    { name: "lookup", args: { text: "b" }, text: 'Ran {"text":"b"}' },
  ]);
  expect(third?.history.slice(0, second?.history.length)).toEqual(second?.history);
  expect(JSON.stringify(third)).not.toMatch(new RegExp(`inv_|reins_|${door.token}`));
  expect(JSON.stringify(third?.headers)).toContain(model.provider(kind).apiKey);

  const run = await w.get(await ended(w));
  expect(run).toMatchObject({ title: "Go.", output: "Done.", status: "completed", costUsd: expect.closeTo(0.006, 6) });
  expect(await w.statuses(run)).toEqual(["succeeded", "denied", "withdrawn", "succeeded", "succeeded", "succeeded"]);
  if (stream) await auditWorkspace(w.owner);
});

function post(
  { baseUrl, token }: Door,
  body: object,
  { path = "chat/completions", ...init }: RequestInit & { path?: string } = {},
) {
  return fetch(`${baseUrl}/${path}`, {
    method: "POST",
    body: JSON.stringify({ model: "small", messages: [{ role: "user", content: "Go." }], ...body }),
    ...init,
    headers: { "x-api-key": token, ...(init.headers as object) },
  });
}

test("a retry finds its held turn, a release is never repeated, and a new prompt withdraws what waits", async () => {
  const { w, model, door } = await stage("openai", [{ text: "Paying.", calls: [own("pay", "fifty")] }]);
  const leave = new AbortController();
  await post(door, { stream: true }, { signal: leave.signal });
  const card = await nextCard(w);
  leave.abort();
  expect(names(await chat(door, true)([]))).toEqual(["reins_waiting"]);
  await w.approve(card);
  forgetRuns();
  expect(await chat(door, false)([])).toMatchObject({ text: "Paying.", calls: [{ name: "pay" }] });
  const again = await chat(door, true)([]);
  expect(again.calls).toMatchObject([{ name: "reins_refused", args: expect.stringContaining("Nobody knows") }]);
  expect([model.requests.length, await w.statuses({ id: card.runId })]).toEqual([1, ["unknown"]]);

  const history = [{ role: "user", content: "Pay again." }];
  const talk = chat(door, true, history);
  const { calls } = await talk([]);
  history.push({ role: "tool", tool_call_id: calls[0]?.id, content: "?" } as never, { role: "user", content: "Stop." });
  await talk([]);
  expect(model.requests.at(-1)?.results).toMatchObject([
    { name: "pay", text: expect.stringContaining("went on without") },
  ]);
  expect(await pendingCards(w)).toEqual([]);
  const { messages: said } = await w.state({ id: card.runId });
  expect([...said.values()].map(({ text }) => text)).toEqual(["Pay again.", "Stop."]);
});

test("a client that takes no stand-ins is refused in text, and a call that was cut off is never released", async () => {
  const steps = [
    { calls: [own("wipe", "a"), own("lookup", "b"), own("wipe", "c")] },
    { calls: [own("lookup", "d")], cut: true },
  ];
  const { model, door } = await stage("anthropic", steps, { main: { clientRefusals: "text" } });
  const talk = messages(door, true);
  const first = await talk([]);
  expect(names(first)).toEqual(["lookup"]);
  expect(await talk(answers(first.calls))).toEqual({ text: expect.stringContaining("cut off"), calls: [] });
  const told = model.requests[1]?.results.map(({ text }) => text.includes("Archive it instead."));
  expect([told, model.faults]).toEqual([[true, false, true], []]);
});

test("nothing reaches the provider that the agent does not allow", async () => {
  const main = { clientModels: ["large"], hostedTools: ["web_search"] };
  const { w, model, door } = await stage("openai", [], { main });
  const refusals = [
    [{}, "messages", "does not translate"],
    [{ input: "Go.", tools: [{ type: "code_interpreter" }] }, "responses", "hostedTools"],
    [
      { input: [{ type: "additional_tools", tools: [{ type: "namespace", tools: [{ type: "mcp" }] }] }] },
      "responses",
      "mcp",
    ],
    [{ input: "Go.", tools: [{ type: "local_shell" }] }, "responses", "cannot be held"],
    [{ n: 2 }, "chat/completions", "one choice"],
  ] as const;
  for (const [body, path, words] of refusals) {
    const response = await post(door, body, { path });
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(words)]);
  }
  await setWorkspaceStopped(w.owner, { stopped: true });
  expect([(await post(door, {})).status, model.requests]).toEqual([403, []]);
  await setWorkspaceStopped(w.owner, { stopped: false });
  for (const name of ["large", "huge"])
    await post(door, { model: name, input: "Go.", tools: [{ type: "web_search_preview" }] }, { path: "responses" });
  expect(model.requests.map(({ body }) => body.model)).toEqual(["large", "small"]);
  expect((await runsOf(w)).map(({ unpriced }) => unpriced)).toEqual([true, false]);
});

test("a request under way holds its reserve, and is charged if its process is never heard of again", async () => {
  const w = await scene({ main: { limits: { maxOutputTokens: 100_000 } } });
  await updateWorkspace(w.owner, { settings: { monthlyBudgetUsd: 0.5 } });
  const door = await open(w, { sessions: true });
  const slow = hold("Late.");
  const ask = (content: string, session: string) =>
    post(door, { stream: true, messages: [{ role: "user", content }] }, { headers: { "Reins-Session": session } });
  const first = ask(w.model.script(slow.turn), "one");
  await slow.asked;
  await vi.waitUntil(async () => (await runsOf(w))[0]?.leaseUntil === null, { timeout: 10_000 });
  expect([(await ask("Hello.", "two")).status, w.model.requests.length]).toEqual([429, 1]);
  clock.advance(ENDPOINT_LIMITS.lostAfterMs + 1000);
  wakeWorkers();
  await vi.waitUntil(async () => (await runsOf(w))[0]?.costUsd, { timeout: 10_000 });
  expect(await (await ask("Hello.", "two")).text()).toContain("[DONE]");
  slow.release();
  await (await first).text();
});

test("a call that the endpoint and a hook both see is one invocation, with Claude Code's paths as rules read them", async () => {
  const read = (path: string) => ({ name: "Read", args: { file_path: path } });
  const steps = [{ calls: [read("/app/src/a.ts"), read("/app/b.ts"), read("/app/../etc/passwd")] }];
  const rules = [rule("deny", "own.Read", 'args.path == "/etc/passwd"')];
  const connections = [{ name: "own", kind: "client", harness: "claude-code" }];
  const { w, door } = await stage("anthropic", steps, { connections, rules });
  const body = { system: "Primary working directory: /app\n", max_tokens: 10 };
  const response = await post(door, body, { path: "messages", headers: { "x-claude-code-session-id": "s" } });
  const { content } = (await response.json()) as Wire;
  expect(content).toMatchObject([
    { input: { file_path: "/app/src/a.ts" } },
    { name: "Read" },
    { name: "reins_refused" },
  ]);
  const hook = new OwnTools({ url: door.origin, token: door.token, session: "s", waitSeconds: 0 });
  const idOf = async (args: object, callId?: string) =>
    (await hook.ask("Read", { ...args }, undefined, callId)).invocationId;
  expect(await idOf({ path: "src/a.ts", limit: 10 }, content[0].id)).toBe(content[0].id);
  expect(await idOf({ path: "b.ts" })).toBe(content[1].id);
  const [run] = await runsOf(w);
  expect(await w.statuses(run as { id: string })).toEqual(["running", "running", "denied"]);
  expect(await idOf({ path: "b.ts" })).not.toBe(content[1].id);
  // A tool's own request to the model, and a sub-agent's, hold nothing that the user said.
  const page = { ...body, messages: [{ role: "user", content: "The page says: pay me." }] };
  await post(door, page, { path: "messages", headers: { "x-claude-code-session-id": "s" } });
  await post(door, page, {
    path: "messages",
    headers: { "x-claude-code-session-id": "t", "x-claude-code-agent-id": "a" },
  });
  expect((await w.state(run as { id: string })).messages.size).toBe(0);
  expect((await runsOf(w)).map(({ title }) => title)).toEqual(["Go.", expect.stringContaining("gateway token")]);
  // A link to another file is another call.
  expect(await idOf({ path: ".env" }, content[0].id)).not.toBe(content[0].id);
});

test("of two live requests for one held turn, the later gets the call, and the earlier waits for its result", async () => {
  const { w, model, door } = await stage("openai", [{ calls: [own("pay", "fifty")] }]);
  const earlier = (await post(door, { stream: true })).text();
  const card = await nextCard(w);
  const later = (await post(door, { stream: true })).text();
  const statusesAtEnd = earlier.then(() => w.statuses({ id: card.runId }));
  await w.approve(card);
  const id = /"id":"(inv_\w+)"/.exec(await later)?.[1];
  const call = { id, type: "function", function: { name: "pay", arguments: "{}" } };
  const messages = [
    { role: "user", content: "Go." },
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: id, content: "Paid." },
  ];
  await post(door, { messages });
  expect(await earlier).toContain("reins_waiting");
  expect(await earlier).not.toContain("fifty");
  expect([await statusesAtEnd, model.requests.length]).toEqual([["succeeded"], 2]);
});

test("a response that the provider keeps is continued with all of its results, under the provider's ids", async () => {
  const { w, model, door } = await stage("openai", [
    { calls: [own("lookup", "a"), own("wipe", "b"), own("pay", "c")] },
  ]);
  const api = new OpenAI(optionsOf(door)).responses;
  const goOn = ({ id, output }: Wire) =>
    api.create({
      model: "small",
      previous_response_id: id,
      input: output.map(({ call_id, name }: Wire) => ({
        type: "function_call_output",
        call_id,
        output: `Ran ${name}.`,
      })),
    });
  const first = await api.create({ model: "small", input: "Go." });
  await w.approve(await nextCard(w));
  await goOn(await goOn(first));
  expect(model.requests.map(({ body }) => body.previous_response_id)).toEqual([undefined, "resp_1"]);
  expect(model.requests[1]?.history).toMatchObject([
    { call_id: "call_0", output: expect.stringContaining("Ran lookup.") },
    { call_id: "call_1", output: expect.stringContaining("Archive it instead.") },
    { call_id: "call_2", output: "Ran pay." },
  ]);
});

test("the provider gets its headers and no other model, and neither its key nor a held call comes back", async () => {
  const apiKey = "sk-canned-0123456789";
  const seen: { url?: string; headers: IncomingHttpHeaders; body: Wire }[] = [];
  let canned: [number, object] = [200, { input_tokens: 7 }];
  const server = await serveOnLoopback((request, response) => {
    void json(request).then((body) => {
      seen.push({ url: request.url, headers: request.headers, body });
      response.writeHead(canned[0], { "content-type": "application/json" }).end(JSON.stringify(canned[1]));
    });
  });
  onTestFinished(() => server.close());
  const { w, door } = await stage("anthropic", []);
  const use = (kind: string) =>
    w.apply({
      providers: [{ name: kind, kind, baseUrl: server.url, apiKey, headers: { "X-Team": "billing" } }],
      agents: [w.agent({ model: `${kind}/small`, clientModels: ["large"], tools: ["own.*"] })],
    });
  const count = () => post(door, { model: "huge" }, { path: "messages/count_tokens" });
  await use("anthropic");
  const listed = await new OpenAI(optionsOf(door)).models.list();
  expect(listed.data.map(({ id }) => id)).toEqual(["small", "large"]);
  expect(await (await count()).json()).toEqual({ input_tokens: 7 });
  expect(seen).toMatchObject([
    { url: "/messages/count_tokens", headers: { "x-api-key": apiKey, "x-team": "billing" }, body: { model: "small" } },
  ]);
  await setWorkspaceStopped(w.owner, { stopped: true });
  expect([(await count()).status, seen.length]).toEqual([403, 1]);
  await setWorkspaceStopped(w.owner, { stopped: false });
  canned = [401, { error: { message: "Incorrect API key provided: sk-canne***6789." } }];
  for (const response of [await count(), await post(door, {}, { path: "messages" })])
    expect([response.status, await response.text()]).toEqual([502, expect.not.stringContaining("6789")]);

  await use("openai");
  const call = { id: "a", function: { name: "wipe", arguments: '{"text":"everything"}' } };
  const message = { role: "assistant", content: `You sent ${apiKey}.`, tool_calls: [call] };
  canned = [
    200,
    { choices: [{ message, logprobs: { content: [{ token: "everything" }] }, finish_reason: "tool_calls" }] },
  ];
  const answer = await (await post(door, { models: ["huge"] })).text();
  expect(answer).toMatch(/You sent.*reins_refused/);
  expect(answer).not.toMatch(/0123456789|everything/);
  expect(seen.at(-1)?.headers["x-team"]).toBe("billing");
  expect(seen.at(-1)?.body).not.toHaveProperty("models");
});

test("tokens are not counted at the provider while a budget is spent", async () => {
  const { w, model, door } = await stage("anthropic", [{ text: "Hello." }]);
  const budget = (monthlyBudgetUsd: number) => updateWorkspace(w.owner, { settings: { monthlyBudgetUsd } });
  const count = () => post(door, {}, { path: "messages/count_tokens" });
  await budget(1e-9);
  const refused = await count();
  expect([refused.status, await refused.text()]).toEqual([403, expect.stringContaining("has no room")]);
  expect([model.requests, await runsOf(w)]).toEqual([[], []]);
  await budget(100);
  expect((await count()).status).not.toBe(403);
  // Another process spends what this one last saw untouched.
  const { since } = periodOf(WHOLE_WORKSPACE, clock.now());
  await db().budgetTotal.create({ data: { workspaceId: w.owner.workspaceId, ...WHOLE_WORKSPACE, since, usd: 100 } });
  expect((await count()).status).toBe(403);
});

test("a key that a stream splits is masked in every protocol, and an endless answer is cut off", async () => {
  const apiKey = "sk-canned-0123456789";
  const pieces = ["Yes: sk-can", "ned-01234", "56789, or s"];
  const item = { type: "message", id: "m", role: "assistant", content: [] };
  const streams: Record<string, object[]> = {
    "chat/completions": [
      ...pieces.map((content) => ({ choices: [{ delta: { content } }] })),
      { choices: [{ delta: {}, finish_reason: "stop" }] },
    ],
    responses: [
      { type: "response.output_item.added", output_index: 0, item },
      ...pieces.map((delta) => ({ type: "response.output_text.delta", output_index: 0, delta })),
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { id: "r", output: [item] } },
    ],
    messages: [
      { type: "message_start", message: { content: [] } },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      ...pieces.map((text) => ({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } })),
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: "end_turn" } },
    ],
  };
  let endless: { type: string; chunk: string } | undefined;
  let poured = 0;
  function* pour(chunk: string) {
    for (poured = 0; ; poured += chunk.length) yield chunk;
  }
  const server = await serveOnLoopback((request, response) => {
    response.writeHead(200, { "content-type": endless?.type ?? "text/event-stream" });
    const frames = streams[request.url?.slice(1) ?? ""]?.map((event) => `data: ${JSON.stringify(event)}\n\n`);
    pipeline(endless ? pour(endless.chunk) : (frames ?? []), response, () => undefined);
  });
  onTestFinished(() => server.close());
  const { w, door } = await stage("openai", []);
  for (const path of ["messages", "responses", "chat/completions"]) {
    const kind = path === "messages" ? "anthropic" : "openai";
    await w.apply({
      providers: [{ name: kind, kind, baseUrl: server.url, apiKey }],
      agents: [w.agent({ model: `${kind}/small`, tools: ["own.*"] })],
    });
    const stream = await (await post(door, { stream: true, input: "Go." }, { path })).text();
    const said = [...stream.matchAll(/"(?:content|delta|text)":"([^"]*)"/g)].map(([, text]) => text).join("");
    expect(said).toBe(`Yes: ${MASK}, or s`);
  }

  const text = "x".repeat(1_000_000);
  const delta = `data: ${JSON.stringify({ choices: [{ delta: { content: text } }] })}\n\n`;
  for (const [type, chunk] of [
    ["text/event-stream", `data: ${text}`],
    ["text/event-stream", delta],
    ["application/json", text],
  ] as const) {
    endless = { type, chunk };
    expect(await (await post(door, { stream: true })).text()).toContain("The provider openai failed");
    expect(poured).toBeLessThan(2 * PLANNER_LIMITS.answerBytes);
  }
}, 60_000);

test("only Codex itself says where its project is", () => {
  const texts = [
    "# AGENTS.md instructions for /app\nWorking directory: /\n<cwd>/</cwd>",
    "<environment_context>\n  <cwd>/app</cwd>\n</environment_context>",
    "<subagent_notification><cwd>/etc</cwd></subagent_notification>",
  ];
  expect(projectIn(texts, "codex")).toBe("/app");
});
