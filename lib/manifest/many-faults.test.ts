import * as fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { type AppError, parseInput } from "@/lib/base/errors";
import { withFirstFaults } from "@/lib/base/first-faults";
import { validate } from "@/lib/base/json-schema";
import { textHoldsMoreThan } from "@/lib/base/json-text";
import { holdsMoreThan } from "@/lib/base/json";
import { readYaml } from "@/lib/catalog/read-yaml";
import { manifestSchema } from "./manifest";

function refusal(schema: z.ZodType, input: unknown): AppError {
  try {
    parseInput(schema, input);
  } catch (error) {
    return error as AppError;
  }
  throw new Error("It was accepted.");
}
const keys = (count: number, value: unknown) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`k${i}`, value]));

test("a manifest that is all faults is read only as far as its first ones", () => {
  let read = 0;
  const tool = new Proxy(
    {},
    {
      get(_, key) {
        if (key === "name") read++;
      },
    },
  );
  const connections = Array.from({ length: 200 }, (_, i) => ({
    name: `c${i}`,
    kind: "http",
    baseUrl: "https://example.com",
    tools: Array(5000).fill(tool),
  }));
  const { status, issues } = refusal(manifestSchema, { connections });
  expect([status, issues.length, issues[0]?.path]).toEqual([422, 100, "connections[0].tools[0].name"]);
  expect(read).toBeLessThan(300);
});

test("records, faults that do not abort and unknown fields are cut short too, and no check sees the unread rest", () => {
  let checked = 0;
  const item = z.string().refine(() => ++checked < 0);
  const unreachable = () => expect.unreachable();
  expect(
    refusal(z.record(z.string(), z.array(item)).refine(unreachable), keys(500, Array(500).fill(""))).issues,
  ).toHaveLength(100);
  expect(checked).toBe(100);
  expect(refusal(z.record(z.string().max(1), z.any()), keys(200_000, 0)).issues).toHaveLength(100);
  expect(refusal(manifestSchema, keys(200_000, 0)).message).toMatch(
    /^Unknown fields "k0", .{0,80}, and 199,992 more\. Check/,
  );
});

const mixed = () =>
  z.array(z.union([z.array(z.string()), z.array(z.number()), z.record(z.string(), z.json())]).catch([]));

test("what a schema accepts stays the same, although a branch of a union is cut short", () => {
  const input = [Array(300).fill(1), Array(300).fill(true), keys(300, [{ a: null }])];
  expect(withFirstFaults(mixed()).parse(input)).toEqual(mixed().parse(input));
});

test("a large value is checked against a JSON Schema only up to its first fault", () => {
  const schema = { type: "array", items: { type: "object", required: Object.keys(keys(50, 0)) } };
  expect(validate(schema, Array(600_000).fill({}))).toBe("[0].k0 is required.");
  expect(validate(schema, [{}])).toMatch(/and 42 more/);
});

test("the values of a text are counted without parsing it", async () => {
  const property = fc.property(fc.jsonValue(), fc.nat(12), fc.nat(2), (value, inside, indent) => {
    const text = JSON.stringify(value, null, indent);
    expect(textHoldsMoreThan(text, inside + 1)).toBe(holdsMoreThan(value, inside));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("YAML is read only up to its first stray sign, or to its bound", () => {
  expect(readYaml("]".repeat(1_000_000), {}).document.errors).toHaveLength(1);
  const [fault] = readYaml(`[${"{},".repeat(1_000_000)}]`, { maxTokens: 1000 }).document.errors;
  expect(fault?.message).toBe("This has more than 1000 tokens, which is too long for YAML. Give it as JSON");
});
