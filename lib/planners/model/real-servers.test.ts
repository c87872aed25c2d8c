import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Conversation, liveProvider } from "@/testing/conversation";
import { jsonAnswer, type ReplayAnswer, startReplayServer } from "@/testing/replay-server";
import { testProvider } from "../test-provider";
import { ThinkTags } from "./compatible/think-tags";

const delta = (fields, finish_reason = null) => ({ choices: [{ index: 0, delta: fields, finish_reason }] });
const STOP = delta({}, "stop");
const CALL = { name: "shop__get_order", args: '{"id":"7"}' };
const CALLS = delta({ tool_calls: [{ index: 0, id: "a", function: { name: CALL.name, arguments: CALL.args } }] });
const refusal = (message, status = 400) => jsonAnswer(status, { error: { message } });
const stream =
  (...chunks): ReplayAnswer =>
  (response) =>
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(chunks.map((it) => `data: ${typeof it === "string" ? it : JSON.stringify(it)}`).join("\n\n"));

async function serve(answers: ReplayAnswer[], { kind = "openai-compatible", model = "small", ...config } = {}) {
  const server = await startReplayServer(kind, ...answers);
  const provider = liveProvider(kind, server.url);
  const talk = new Conversation([provider], { model: `mock/${model}`, ...config });
  const screenshot = (name: string) => {
    talk.blobs.set(name, Buffer.from(name));
    talk.answer = () => ({ images: [{ sha256: name, mediaType: "image/png", bytes: name.length }] });
  };
  return { ...server, provider, talk, screenshot, body: (at) => JSON.parse(server.requests.at(at).raw) };
}

describe("a compatible server's stream", () => {
  test("arguments as an object keep every digit, and a usage chunk needs no choices", async () => {
    const call = `{"id":7,"function":{"name":"${CALL.name}","arguments":{"id":9007199254740993}}}`;
    const usage = { prompt_tokens: 20, completion_tokens: 3 };
    const first = `{"created":"now","error":null,"choices":[{"finish_reason":"","delta":{"role":"model","tool_calls":[${call}]}}]}`;
    await using it = await serve([stream(first, STOP, { usage })]);
    const turn = await it.talk.step();
    expect(turn).toMatchObject({
      parts: [{ rawArguments: '{"id":9007199254740993}' }],
      usage: { input: 20, output: 3 },
    });
    expect(turn.cut).toBeUndefined();
  });

  test.each([
    [{ completion_tokens: 4, total_tokens: 324 }],
    [{ completion_tokens: 304, total_tokens: 324 }],
    [{ completion_tokens: 4 }],
  ])("reasoning is counted once, with %j", async (counts) => {
    const usage = { prompt_tokens: 20, completion_tokens_details: { reasoning_tokens: 300 }, ...counts };
    await using it = await serve([stream(delta({ content: "No." }, "stop"), { choices: [], usage })]);
    expect((await it.talk.step()).usage).toEqual({ input: 20, output: 304 });
  });

  test("an answer that is not streamed is read", async () => {
    await using it = await serve([
      jsonAnswer(200, { choices: [{ message: { content: "Hi." }, finish_reason: "stop" }] }),
    ]);
    expect(await it.talk.step()).toMatchObject({ parts: [{ text: "Hi." }] });
  });

  test("a content type that a proxy has repeated is no fault", async () => {
    const headers = ["content-type", "text/event-stream", "content-type", "text/event-stream"];
    const event = `data: ${JSON.stringify(delta({ content: "Hi." }, "stop"))}\n\n`;
    await using it = await serve([(response) => response.writeHead(200, headers).end(event)]);
    expect(await it.talk.step()).toMatchObject({ parts: [{ text: "Hi." }] });
  });

  test.each([[{}], [{ reasoning: "I should look." }], [{ content: "<think>Hm.</think>\n" }]])(
    "%j alone is no answer",
    async (fields) => {
      await using it = await serve([stream(delta(fields), STOP)]);
      expect((await it.talk.step()).cut).toContain("neither an answer nor a call");
    },
  );

  test.each([
    [stream(delta({ content: "A" }), { choices: "none" }, STOP), "not in the format"],
    [(response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>Hello"), "baseUrl"],
    [
      jsonAnswer(400, { error: { message: "Provider error", metadata: { raw: '{"message":"Bad tool"}' } } }),
      "Bad tool",
    ],
    [stream({ error: { code: 400, message: "Provider error", metadata: { raw: "Bad tool" } } }), "Bad tool"],
    [jsonAnswer(400, { object: "error", message: "temperature must be 1" }), "modelOptions.temperature"],
  ])("what cannot work fails at once, with the cause (%#)", async (answer, cause) => {
    await using it = await serve([answer]);
    expect(await it.talk.step()).toMatchObject({ cause: "refused", reason: expect.stringContaining(cause) });
    expect(it.requests).toHaveLength(1);
  });

  test("however it is split, only a think block at the start is reasoning", async () => {
    const text = "\n<think>a < b</think>\n\nSay <think> to think.";
    const property = fc.property(fc.uniqueArray(fc.nat(text.length)), (cuts) => {
      const tags = new ThinkTags();
      const edges = [0, ...cuts.toSorted((a, b) => a - b)];
      const read = edges.map((at, i) => tags.read(text.slice(at, edges[i + 1]), i === edges.length - 1));
      expect(["thought", "text"].map((key) => read.map((it) => it[key]).join(""))).toEqual([
        "a < b",
        "Say <think> to think.",
      ]);
    });
    await fc.assert(property, { seed: 3 });
  });

  test.each([
    [{ prompt_tokens: 4096 }, undefined, "failed"],
    [{ prompt_tokens: 900 }, "fp_ollama", "failed"],
    [{ prompt_tokens: 16_384 }, "fp_ollama", "turn"],
  ])("a long prompt of which %j were read by %s is a %s", async (usage, system_fingerprint, kind) => {
    await using it = await serve([stream({ ...delta({ content: "Fine." }, "stop"), system_fingerprint, usage })]);
    it.talk.say("Many words. ".repeat(6000));
    const result = await it.talk.step();
    expect([result.kind, /OLLAMA_CONTEXT_LENGTH/.test(result.reason)]).toEqual([kind, kind === "failed"]);
  });
});

describe("what a server needs back", () => {
  test.each([
    [{ reasoning: "Hm." }, { reasoning: "Hm." }],
    [{ reasoning_content: "Hm." }, { reasoning_content: "Hm." }],
    [{ content: "<think>Hm.</think>" }, { content: "<think>Hm.</think>\n\n" }],
  ])("reasoning returns as it came: %j", async (given, back) => {
    await using it = await serve([stream(delta(given), CALLS, STOP)]);
    await it.talk.step();
    await it.talk.step();
    expect(it.body(1).messages[2]).toEqual({
      role: "assistant",
      content: null,
      tool_calls: expect.anything(),
      ...back,
    });
  });

  test("Claude at OpenRouter gets whole signed blocks, and cache marks", async () => {
    const type = "reasoning.text";
    const sealed = { type: "reasoning.encrypted", data: "xyz", index: 0 };
    const pieces = [
      { type, text: "Let", index: 0 },
      { type, text: " me.", index: 0 },
      { type, signature: "s", index: 0 },
      sealed,
    ];
    const answer = stream(...pieces.map((piece) => delta({ reasoning_details: [piece] })), CALLS, STOP);
    await using it = await serve([answer], { model: "anthropic/claude-sonnet-5.5" });
    await it.talk.step();
    await it.talk.step();
    const { messages, dialect } = it.body(1);
    expect(messages[2].reasoning_details).toEqual([{ type, text: "Let me.", signature: "s", index: 0 }, sealed]);
    expect(messages.map(({ content }) => content?.[0].cache_control?.type)).toEqual([
      "ephemeral",
      "ephemeral",
      undefined,
      "ephemeral",
    ]);
    expect(dialect).toBeUndefined();
  });

  test("a deployment of any name reasons, and an unverified organization is asked for no summary again", async () => {
    const unverified = refusal("Your organization must be verified to generate reasoning summaries.");
    await using it = await serve([unverified], { kind: "openai", model: "prod", modelOptions: { reasoning: "low" } });
    await it.talk.step();
    await it.talk.step();
    expect([0, 1, 2].map((at) => it.body(at).reasoning)).toEqual([
      { effort: "low", summary: "detailed" },
      { effort: "low" },
      { effort: "low" },
    ]);
  });

  test("a provider's headers go with runs and tests", async () => {
    await using it = await serve([], { kind: "anthropic" });
    it.provider.credentials["header:anthropic-workspace-id"] = "wrkspc_1";
    await it.talk.step();
    await testProvider(it.provider, "small");
    expect(it.requests.map(({ headers }) => headers["anthropic-workspace-id"])).toEqual(Array(3).fill("wrkspc_1"));
  });
});

describe("no history blocks a session", () => {
  test.each([
    ["Unexpected role 'user' after role 'tool'", 400],
    ["Conversation roles must alternate", 500],
    ["Invalid request", 422],
  ])("a note after a result: %s", async (words, status) => {
    await using it = await serve([{ call: CALL }, refusal(words, status)]);
    await it.talk.step();
    it.talk.say("Be brief.");
    it.talk.say("And kind.");
    expect(await it.talk.step()).toMatchObject({ kind: "turn" });
    expect(
      it
        .body(2)
        .messages.map(({ role }) => role)
        .join(),
    ).toBe("system,user,assistant,tool,assistant,user");
    expect(it.requests[2].raw).toMatch(/Be brief.*And kind/);
  });

  test("a refusal inside the stream is answered too", async () => {
    await using it = await serve([{ call: CALL }, stream({ error: { code: 400, message: "The image is corrupt." } })]);
    it.screenshot("page");
    await it.talk.step();
    expect(await it.talk.step()).toMatchObject({ kind: "turn", parts: [{ text: "done" }] });
  });

  test("a message that was too long for an earlier run is left out of the next", async () => {
    await using it = await serve([refusal("The prompt is too long.")], { context: "window" });
    it.talk.say("Endless. ".repeat(20_000));
    it.talk.request.runId = "run_next";
    it.talk.say("Just say hello.", { kind: "goal" });
    const steps = [await it.talk.step(), await it.talk.step(), await it.talk.step()];
    expect(steps.map(({ kind }) => kind)).toEqual(["failed", "compacted", "turn"]);
    expect(it.requests[1].raw.length).toBeLessThan(2000);
  });

  test("a screenshot that is too large is left out, and a later one is still seen", async () => {
    const tooLarge = refusal("At least one of the image dimensions exceed max allowed size: 8000 pixels");
    await using it = await serve([{ call: CALL }, tooLarge, { call: CALL }, tooLarge], { kind: "anthropic" });
    it.screenshot("huge");
    await it.talk.step();
    it.screenshot("small");
    await it.talk.step();
    expect(await it.talk.step()).toMatchObject({ kind: "turn" });
    const seen = ({ raw }) => [btoa("huge"), btoa("small"), "cannot see it"].map((text) => raw.includes(text));
    expect([2, 4].map((at) => seen(it.requests[at]))).toEqual([
      [false, false, true],
      [false, true, true],
    ]);
  });

  test.each([
    ["No endpoints found that support image input", 404, "image_url"],
    ["property 'reasoning_content' is unsupported", 400, "reasoning_content"],
    ["Unknown field: stream_options", 400, "stream_options"],
    ["'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", 400, '"max_tokens"'],
  ])("%s", async (words, status, refused) => {
    await using it = await serve([stream(delta({ reasoning_content: "Hm." }), CALLS, STOP), refusal(words, status)]);
    it.screenshot("page");
    await it.talk.step();
    expect(await it.talk.step()).toMatchObject({ kind: "turn" });
    expect([1, 2].map((at) => it.requests[at].raw.includes(refused))).toEqual([true, false]);
  });
});

describe("the limit on output", () => {
  test.each([
    [{}, 8192],
    [{ model: "qwen3:8b" }, 30_000],
    [{ limits: { contextTokens: 8192 } }, 2048],
    [{ model: "qwen3:8b", limits: { maxOutputTokens: 50 } }, 50],
  ])("%j gets %i", async (config, limit) => {
    await using it = await serve([], config);
    await it.talk.step();
    expect(it.body(0).max_tokens).toBe(limit);
  });

  test("a model that is seen to think gets more", async () => {
    await using it = await serve([stream(delta({ reasoning: "Hm" }, "length"))]);
    expect((await it.talk.step()).cut).toContain("limits.maxOutputTokens");
    await it.talk.step();
    expect(it.body(1).max_tokens).toBe(30_000);
  });

  test.each([
    ["max_tokens is too large: 8192. This model supports at most 4096 completion tokens.", 4096],
    ["This model's maximum context length is 8192 tokens. However, you requested 8192 output tokens.", 4096],
  ])("it is lowered after: %s", async (words, limit) => {
    await using it = await serve([refusal(words)]);
    expect(await it.talk.step()).toMatchObject({ kind: "turn" });
    expect(it.body(1).max_tokens).toBe(limit);
  });
});

test("a retired model falls back, and with no fallback the run stops and names the setting", async () => {
  const gone = refusal("The model does not exist.", 404);
  await using it = await serve([gone, gone], { fallbackModels: ["mock/spare"] });
  const steps = [await it.talk.step(), await it.talk.step(), await it.talk.step()];
  expect(steps).toMatchObject([{ cause: "transient", retryAfterMs: 0 }, {}, { kind: "turn", model: "mock/spare" }]);
  await using alone = await serve([gone]);
  expect(await alone.talk.step()).toMatchObject({ cause: "refused", reason: expect.stringContaining("agent's model") });
});
