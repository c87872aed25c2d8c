import * as fc from "fast-check";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { API_KEY, Conversation, GET_ORDER, liveProvider } from "@/testing/conversation";
import { attempts, call, hold, httpError, type ModelServer, startModelServer, type Turn } from "@/testing/model-server";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import { agentConfigSchema } from "@/lib/catalog/agent-config";
import { redactorFor, redactPart, redactStream } from "./filters";
import { planStep } from "./plan";
import { costOf } from "./prices";

let model: ModelServer;
beforeAll(async () => {
  model = await startModelServer();
});
afterAll(() => model.close());
afterEach(() => {
  vi.unstubAllEnvs();
  expect(model.faults).toEqual([]);
});

function talk(turns: Turn[], config = {}) {
  const provider = { ...liveProvider("openai-compatible", model.url), prices: model.provider.prices };
  return new Conversation([provider], { model: "mock/small", ...config }, model.script(...turns));
}

describe("histories that providers accept", () => {
  test("repeated and empty call ids still pair each call with its own result", async () => {
    const order = (id: string, callId: string) => call("shop.get_order", { id }, callId);
    const conversation = talk([[order("1", "same"), order("2", "same"), order("3", "")], order("4", "same")]);
    conversation.answer = (made) => ({ text: `order ${made.arguments.id}` });
    for (let step = 0; step < 3; step++) await conversation.step();
    const pairs = model.requests.at(-1).results.map(({ args, text }) => [JSON.parse(args).id, text]);
    expect(pairs).toEqual(["1", "2", "3", "4"].map((id) => [id, `order ${id}`]));
  });

  test("an empty turn, an empty result and an impossible name stay valid", async () => {
    const conversation = talk([{ text: " " }, { name: "no such.tool", args: "{" }]);
    conversation.answer = () => ({ text: "" });
    for (let step = 0; step < 3; step++) expect(await conversation.step()).toMatchObject({ kind: "turn" });
  });

  test("a schema that providers refuse is loosened and told in words", async () => {
    const conversation = talk([]);
    const oneOf = [
      { properties: { a: { type: "array" } } },
      { properties: { "b[]": {}, c: { items: [{ type: "string" }] } } },
    ];
    conversation.request.tools = [GET_ORDER, { ...GET_ORDER, alias: "shop__odd", input: { oneOf } }];
    await conversation.step();
    const [plain, odd] = model.requests.at(-1).tools;
    expect(plain).toEqual({ name: GET_ORDER.alias, description: GET_ORDER.description, parameters: GET_ORDER.input });
    expect(odd.parameters.properties).toEqual({
      a: { type: "array", items: {} },
      c: { items: { anyOf: [{ type: "string" }] } },
    });
    expect(odd.description).toContain(JSON.stringify({ oneOf }));
  });
});

describe("a request that goes wrong", () => {
  test.each(["cut", "stall"] as const)("a %s is tried again, and what it used is counted", async (breaks) => {
    const conversation = talk([{ text: "Half a thou", breaks }], { modelOptions: { silenceSeconds: 1 } });
    expect(await conversation.step()).toMatchObject({ kind: "failed", cause: "transient", usage: { output: 4 } });
  });

  test("an interruption ends the request", async () => {
    const held = hold("too late");
    const controller = new AbortController();
    const result = talk([held.turn]).step(controller.signal);
    await held.asked;
    controller.abort();
    expect(await result).toMatchObject({ kind: "failed", cause: "aborted" });
  });

  test("a reply past the size limit is dropped", async () => {
    const text = Array.from({ length: 5 }, () => "x".repeat(PLANNER_LIMITS.turnChars / 4));
    expect(await talk([{ text }]).step()).toMatchObject({ parts: [], cut: expect.stringContaining("larger") });
  });

  test("a host that is not allowed is not asked again", async () => {
    vi.stubEnv("REINS_PRIVATE_HOSTS", "");
    await using fresh = await startModelServer().then((server) => ({ ...server, [Symbol.asyncDispose]: server.close }));
    const result = await new Conversation([liveProvider("openai-compatible", fresh.url)], {
      model: "mock/small",
    }).step();
    expect(result).toMatchObject({ cause: "refused", reason: expect.stringContaining("REINS_PRIVATE_HOSTS") });
    expect(fresh.requests).toEqual([]);
  });

  test("a fallback answers during an outage, and the next step goes back", async () => {
    const down = httpError(503);
    const conversation = talk([attempts(down, down, call("shop.get_order"))], {
      fallbackModels: ["gone/x", "mock/spare"],
    });
    const asked = [];
    for (let step = 0; step < 4; step++) asked.push((await conversation.step()).model);
    expect(asked).toEqual(["mock/small", "mock/small", "mock/spare", "mock/small"]);
  });
});

describe("prices", () => {
  const usage = { input: 1_000_000, cacheRead: 500_000, output: 100_000 };
  const target = (provider, modelId) => ({ provider, modelId, model: `mock/${modelId}` });

  test("the provider's own come first, then the table, and unknown is not free", () => {
    const openai = liveProvider("openai");
    const prices = { "gpt-4o": { inputPerMTok: 2, cacheReadPerMTok: 1, outputPerMTok: 10 } };
    expect(costOf(target({ ...openai, prices }, "gpt-4o"), usage)).toBeCloseTo(1 + 0.5 + 1);
    expect(costOf(target(openai, "gpt-4o"), usage)).toBeCloseTo(1.25 + 0.625 + 1);
    expect(costOf(target(openai, "constructor"), usage)).toBeNull();
    expect(costOf(target(liveProvider("openai-compatible", "http://localhost:11434/v1"), "gpt-4o"), usage)).toBeNull();
    expect(
      costOf(target(liveProvider("openai-compatible", "https://api.deepseek.com/v1"), "deepseek-chat"), usage),
    ).toBeGreaterThan(0);
  });

  test("a step costs no more than was reserved, even at one token a byte", async () => {
    const worst = ({ raw }) => ({ text: "ok", usage: { input: Buffer.byteLength(raw), output: 1000 } });
    const conversation = talk([worst], { limits: { maxOutputTokens: 1000 } });
    conversation.say("語".repeat(5000));
    const reserved = planStep(conversation.request).maxCostUsd();
    const { costUsd } = await conversation.step();
    expect(costUsd).toBeLessThanOrEqual(reserved);
    expect(costUsd).toBeGreaterThan(reserved * 0.9);
  });

  test.each([
    ["anthropic", "claude-haiku-4-5", 200_000],
    ["openai", "gpt-5", 400_000],
    ["openai-compatible", "unlisted", 2_000_000],
  ] as const)("the reserve for a PDF covers the whole context window of %s's %s", (kind, modelId, input) => {
    const prices = { unlisted: { inputPerMTok: 1, outputPerMTok: 1 } };
    const provider = { ...liveProvider(kind, model.url), prices };
    const conversation = new Conversation([provider], {
      model: `${provider.name}/${modelId}`,
      limits: { maxOutputTokens: 8192 },
    });
    conversation.say("Read it.", { attachments: [{ sha256: "0", mediaType: "application/pdf", bytes: 9000 }] });
    const worst = costOf({ provider, modelId, model: "" }, { input, output: 8192 });
    const reserved = planStep(conversation.request).maxCostUsd();
    expect(reserved).toBeGreaterThanOrEqual(worst);
    expect(reserved).toBeLessThan(worst * 1.5);
  });
});

describe("output filters", () => {
  const filters = [{ pattern: "\\d{4}( \\d{4}){3}", replacement: "$0 card" }];

  test("patterns and secrets are masked in the turn and in its deltas, but not in arguments", async () => {
    const text = `Card 4111 1111 1111 1111, key ${API_KEY}.`;
    const conversation = talk(
      [{ text: Array.from(text), calls: [call("shop.get_order", { id: "4111 1111 1111 1111" })] }],
      { filters },
    );
    const { parts } = await conversation.step();
    expect([parts[0].text, conversation.deltas.join("")]).toEqual(Array(2).fill("Card $0 card, key [secret]."));
    expect(parts[1].rawArguments).toContain("4111 1111 1111 1111");
  });

  test.each([[[]], [filters]])("however a text is split, the stream equals the masked whole", async (chosen) => {
    const redactor = redactorFor(talk([], { filters: chosen }).request);
    const piece = fc.constantFrom(API_KEY, "sk-test-0", "4111 1111 1111 1111", "4111 ", "😀", "word ".repeat(30));
    // With a pause between cases, since filters share a time limit until there is one.
    const property = fc.asyncProperty(
      fc.array(piece, { maxLength: 40, size: "max" }),
      fc.integer({ min: 1, max: 90 }),
      async (pieces, size) => {
        const text = pieces.join("");
        const emitted: string[] = [];
        const stream = redactStream(redactor, (delta) => emitted.push(delta));
        for (let at = 0; at < text.length; at += size) stream.write(text.slice(at, at + size));
        stream.end();
        expect(emitted.join("")).toBe(redactor.redact(text));
        expect(emitted.every((delta) => delta.isWellFormed())).toBe(true);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 100 });
  });

  test("masked reasoning loses the signature that no longer matches it", () => {
    const part = { type: "reasoning", text: API_KEY, provider: { anthropic: { signature: "s" } } } as const;
    expect(redactPart(part, redactorFor(talk([]).request))).toEqual({ type: "reasoning", text: "[secret]" });
  });
});

describe("a playbook", () => {
  const playbook = [
    { say: "First." },
    { say: "Reading.", tool: "shop.get_order", args: { id: "7" } },
    { tool: "shop.purge", continueOnError: true },
    { tool: "shop.refund" },
    { say: "All done." },
  ];
  async function play(conversation: Conversation, steps: number) {
    const played = [];
    for (let step = 0; step < steps; step++) {
      const result = await conversation.step();
      played.push(result.kind === "turn" ? result.parts.map((part) => part.text ?? part.name) : result);
    }
    return played;
  }

  test("plays its steps in order, and from the start in the session's next run", async () => {
    const conversation = new Conversation([], { playbook });
    conversation.answer = ({ tool }) => ({ isError: tool === "shop.purge" });
    const expected = [["First.\n\nReading.", "shop__get_order"], ["shop__purge"], ["shop__refund"], ["All done."]];
    expect(await play(conversation, 4)).toEqual(expected);
    conversation.request.runId = "run_next";
    conversation.say("Again.", { kind: "goal" });
    expect(await play(conversation, 4)).toEqual(expected);
  });

  test("stops at a failed step, and says which", async () => {
    const conversation = new Conversation([], { playbook });
    conversation.answer = () => ({ isError: true, text: "Denied." });
    expect((await play(conversation, 2))[1]).toMatchObject({
      cause: "stopped",
      reason: "The playbook stopped at step 2, shop.get_order. Denied.",
    });
  });
});

test.each([
  [{ model: "a/b", playbook: [{ say: "Hi." }] }, "playbook"],
  [{ playbook: [{}] }, "playbook.0"],
  [{ playbook: [{ tool: "shop.*" }] }, "playbook.0.tool"],
  [{ fallbackModels: ["a/b"] }, "fallbackModels"],
  [{ filters: [{ pattern: "(?<=a" }] }, "filters.0.pattern"],
  [{ filters: [{ pattern: "a*" }] }, "filters.0.pattern"],
  [{ modelOptions: { temperature: 3 } }, "modelOptions.temperature"],
])("%j is refused at %s", (config, path) => {
  const { error } = agentConfigSchema.safeParse({ name: "a", ...config });
  expect(error.issues.map((issue) => issue.path.join("."))).toEqual([path]);
});
