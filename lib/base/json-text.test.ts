import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isJsonObject, nestsDeeperThan } from "./json";
import { rawMemberOf, textNestsDeeperThan } from "./json-text";

const options = { seed: 1, numRuns: 500 };
const word = fc.string({ unit: fc.constantFrom(...'a"\\{}[],: \n'.split("")), maxLength: 3 });
const key = fc.oneof(fc.constantFrom("a", "b"), word);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 5 },
    fc.oneof(word, fc.integer(), fc.constant(null)),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(key, tie("value"), { maxKeys: 4 }),
  ),
}));
const written = fc.tuple(value, fc.constantFrom("", " ", "\r\n\t")).map(([it, gap]) => JSON.stringify(it, null, gap));

test("a text nests as deeply as its value", async () => {
  const property = fc.property(written, fc.nat(4), (json, limit) => {
    expect(textNestsDeeperThan(json, limit)).toBe(nestsDeeperThan(JSON.parse(json), limit));
  });
  await fc.assert(property, options);
});

test("a member's text means what JSON.parse finds there", async () => {
  const property = fc.property(written, fc.array(key, { minLength: 1, maxLength: 2 }), (json, path) => {
    const member = path.reduce((it: unknown, name) => (isJsonObject(it) ? it[name] : undefined), JSON.parse(json));
    const raw = rawMemberOf(json, path);
    expect(raw === "" ? undefined : JSON.parse(raw)).toEqual(member);
  });
  await fc.assert(property, options);
});

test("a member keeps its own spelling, and of two with one name the last counts", () => {
  const json = String.raw`{"a": 1, "\u0061" : { "n": 9007199254740993, "n": 1.0 } , "b": {"a": 2}}`;
  expect(rawMemberOf(json, ["a"])).toBe('{ "n": 9007199254740993, "n": 1.0 }');
});
