import { expect, test } from "vitest";
import { hashJson } from "@/lib/base/hash";
import golden from "./golden/v1.json" with { type: "json" };
import { shownSchema } from "./previews";
import { MESSAGES, lookupSchema, permitSchema } from "./protocol";
import { openSigned } from "./signing";

const { identify, poll } = golden.messages;
const me = { ...identify.answer, pollId: poll.request.pollId };
const [signed] = poll.answer.permits;

test("every message and preview of version 1 is read whole", () => {
  for (const [name, { request, answer }] of Object.entries(golden.messages)) {
    expect({ request: MESSAGES[name].request.parse(request), answer: MESSAGES[name].answer.parse(answer) }).toEqual({
      request,
      answer,
    });
  }
  expect(golden.previews.map((preview) => shownSchema.parse(preview))).toEqual(golden.previews);
});

test("a permit of version 1 verifies, and its hash can be recomputed", () => {
  const permit = openSigned(permitSchema, signed, me);
  expect(permit).toEqual(JSON.parse(signed.payload));
  expect(hashJson(permit.frozen)).toBe(permit.inputHash);
  expect(openSigned(lookupSchema, poll.answer.lookups[0], me).url).toBe("http://wiki.internal/mcp");
});

test("a permit is of no use once changed, to another runner, or in answer to another poll", () => {
  expect(() => openSigned(permitSchema, { ...signed, payload: signed.payload.replace("v2", "v3") }, me)).toThrow(
    /signature/,
  );
  expect(() => openSigned(permitSchema, signed, { ...me, runnerId: "runner_2" })).toThrow(/another runner/);
  expect(() => openSigned(permitSchema, signed, { ...me, pollId: "poll_2" })).toThrow(/earlier request/);
});
