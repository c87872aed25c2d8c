import type { LanguageModelV4StreamPart } from "@ai-sdk/provider";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { TurnReader } from "./turn-reader";

const block = fc.record({
  type: fc.constantFrom("text", "reasoning", "call"),
  deltas: fc.array(fc.string({ unit: "binary", maxLength: 4 }), { maxLength: 4 }),
});
type Block = typeof block extends fc.Arbitrary<infer Value> ? Value : never;

function streamOf({ type, deltas }: Block, id: string): LanguageModelV4StreamPart[] {
  const kind = type === "call" ? "tool-input" : type;
  return [
    kind === "tool-input" ? { type: "tool-input-start", id, toolName: "tool" } : { type: `${kind}-start`, id },
    ...deltas.map((delta) => ({ type: `${kind}-delta` as const, id, delta })),
    kind === "tool-input"
      ? { type: "tool-call", toolCallId: id, toolName: "tool", input: deltas.join("") }
      : { type: `${kind}-end`, id },
  ];
}

function partOf({ type, deltas }: Block, callId: string) {
  return type === "call"
    ? { type, callId, name: "tool", rawArguments: deltas.join("") }
    : { type, text: deltas.join("") };
}

test("a turn is its blocks in the order they began, however they are split, interleaved or share ids", async () => {
  // Blocks in one lane follow each other under one id. Lanes run side by side.
  const lanes = fc.array(fc.array(block, { maxLength: 3 }), { maxLength: 3 });
  const property = fc.property(lanes, fc.array(fc.nat(5), { minLength: 20 }), (blocks, picks) => {
    const queues = blocks.map((lane, id) =>
      lane.flatMap((each) =>
        streamOf(each, `${id}`).map((part, at) => ({ part, begins: at === 0 && partOf(each, `${id}`) })),
      ),
    );
    const reader = new TurnReader();
    reader.finish = { unified: "stop", raw: "stop" };
    const expected: object[] = [];
    let [chars, openCalls] = [0, 0];
    for (let step = 0; ; step++) {
      const waiting = queues.filter((queue) => queue.length > 0);
      const next = waiting[(picks[step] ?? step) % waiting.length]?.shift();
      if (!next) break;
      const { part, begins } = next;
      reader.read(part);
      if (begins) expected.push(begins);
      if ("delta" in part) chars += part.delta.length;
      openCalls += Number(part.type === "tool-input-start") - Number(part.type === "tool-call");
      expect([reader.chars, reader.cut]).toEqual([
        chars,
        openCalls ? "The reply ended in the middle of a call." : undefined,
      ]);
    }
    expect(reader.parts).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
