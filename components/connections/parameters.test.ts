import { expect, test } from "vitest";
import { jsonOrText } from "@/lib/base/json";
import { fixedText, parametersOf, withParameters } from "./parameters";

test("editing one parameter keeps the keywords that the form does not show", () => {
  const input = {
    type: "object",
    additionalProperties: false,
    required: ["b", "a"],
    properties: { a: { oneOf: [true] }, b: { type: "number", maximum: 5 } },
  };
  expect(withParameters(input, parametersOf(input))).toBe(input);
  const edited = parametersOf(input).map((parameter) => ({ ...parameter, required: parameter.name === "a" }));
  expect(withParameters(input, edited)).toEqual({ ...input, required: ["a"] });
});

test.each([["reins"], ["5"], [5], ["true"], [true], [""], ['"quoted"'], [{ a: [1] }], [null]])(
  "the fixed value %j keeps its type",
  (value) => {
    expect(jsonOrText(fixedText(value))).toEqual(value);
  },
);
