import * as fc from "fast-check";
import { expect, test } from "vitest";
import { levelOf, REFUND, SEEDED, SHELL, subjectWith } from "@/e2e/support/policy";
import { evaluate } from "../expression";
import { judge } from "../judge";
import { policySchema } from "../schema";
import type { Rule } from "../types";
import { type Comparison, comparisonsOf, conditionSource, fieldSource } from "./comparisons";
import { generalize } from "./generalize";
import { fieldChoices, lintExpression } from "./lint";
import { describeLimit, describeRule } from "./sentences";
import { STARTER_IDS, starterPolicy } from "./starters";

const schemaOf = (properties: Record<string, { type: string }>) => ({ type: "object", properties });
const tools = [
  { ...REFUND, input: schemaOf({ order: { type: "string" }, amount: { type: "number" } }) },
  { ...REFUND, id: "shop.send", input: schemaOf({ to: { type: "string" } }) },
  { ...SHELL, input: schemaOf({ command: { type: "string" } }) },
];

test("whatever is typed into the form stays a value, and comes back as it was", async () => {
  const text = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.string({ unit: fc.constantFrom('"', "\\", "\n", "\0", "|", " ") }),
  );
  const value = fc.oneof(
    text,
    fc.boolean(),
    fc.double({ noNaN: true, noDefaultInfinity: true }).filter((n) => n !== 0),
  );
  await fc.assert(
    fc.property(text, value, (name, typed) => {
      const rows: Comparison[] = [{ field: fieldSource(["args", name]), test: "==", value: typed }];
      const source = conditionSource(rows) ?? "";
      expect(comparisonsOf(source)).toEqual(rows);
      expect(evaluate(source, { args: { [name]: typed } })).toEqual({ ok: true, value: true });
    }),
    SEEDED,
  );
});

test("rules and limits read as sentences, and what the form cannot say stays CEL", () => {
  const when = 'args.amount <= 100 && !("untrusted" in session.labels)';
  expect(describeRule({ id: "r", tools: ["shop.refund"], when, then: "allow" })).toEqual({
    text: 'Allow shop.refund when amount is at most 100 and the session is not marked "untrusted"',
  });
  expect(describeRule({ id: "r", when: "args.a || args.b", then: "deny" })).toEqual({
    text: "Deny any tool when",
    source: "args.a || args.b",
  });
  expect(describeLimit({ id: "l", key: "args.order", max: 1, per: "agent", windowSeconds: 7200, then: "ask" })).toBe(
    "Ask before any tool beyond 1 call for each order per agent within 2 hours",
  );
});

test.each([
  ["shop.refund", "args.amout > 1", "There is no field amout. Use one of: order, amount"],
  ["shop.refund", 'args.amount > "1"', "compared with a value of type number"],
  ["shop.*", "args.amount > 1", "shop.send has no args.amount"],
  ["*", 'command.runs("rm")', "shop.refund has no command"],
  ["repo.shell", 'args.command.startsWith("git status")', "Use command.only"],
])("for %s, %s gets a warning", (pattern, source, message) => {
  expect(lintExpression(source, "condition", { tools: [pattern], then: "allow" }, tools)).toMatchObject([
    { severity: "warning", message: expect.stringContaining(message) },
  ]);
});

test("a guarded argument gets no warning, and the form offers only what the tools have", () => {
  expect(lintExpression("has(args.amount) && args.amount > 1", "condition", { then: "deny" }, tools)).toEqual([]);
  const fields = fieldChoices({ tools: ["shop.send"] }, tools).map(({ field }) => field);
  expect(fields.filter((field) => /^(args|command|file)/.test(field))).toEqual(["args.to"]);
});

test("the starters are valid, and do what they say", () => {
  const [readOnly, payments, untrusted] = STARTER_IDS.map(
    (id) => policySchema.parse(starterPolicy(id, id, { tools: ["shop.*"], amount: "amount" })).rules,
  );
  const verdictOf = (rules: Rule[] = [], amount = 1, labels: string[] = []) =>
    judge([levelOf(rules)], subjectWith({ amount }, { labels }));
  expect(verdictOf(readOnly).verdict).toBe("deny");
  expect([-5, 100, 101].map((amount) => verdictOf(payments, amount).verdict)).toEqual(["deny", "allow", "ask"]);
  expect(verdictOf(payments, 1001).terms).toContainEqual(expect.objectContaining({ quorum: 2 }));
  expect([[], ["untrusted"]].map((labels) => verdictOf(untrusted, 1, labels).verdict)).toEqual(["ask", "deny"]);
});

test("a suggestion covers the approvals that it counts and no refusal, in whatever order they came", async () => {
  const decision = fc.record({
    args: fc.record({ amount: fc.integer({ min: -5, max: 200 }), currency: fc.constantFrom("usd", "eur") }),
    approved: fc.integer({ min: 0, max: 19 }).map((n) => n > 0),
  });
  let found = 0;
  await fc.assert(
    fc.property(fc.array(decision, { minLength: 15, maxLength: 60 }), (decisions) => {
      const suggestion = generalize(REFUND, decisions);
      expect(generalize(REFUND, decisions.toReversed())).toEqual(suggestion);
      if (!suggestion) return;
      found += 1;
      const rules: Rule[] = [{ id: "s", when: conditionSource(suggestion.comparisons), then: "allow" }];
      const covered = decisions.filter(
        ({ args }) => judge([levelOf(rules)], subjectWith({ ...args })).verdict === "allow",
      );
      expect(covered.map(({ approved }) => approved)).toEqual(Array(suggestion.approved).fill(true));
    }),
    { ...SEEDED, numRuns: 200 },
  );
  expect(found).toBeGreaterThan(50);
});

test("commands are suggested by subcommand, and ids are not taken for amounts", () => {
  const approve = (args: object) => ({ args: { ...args }, approved: true });
  const numbers = Array.from({ length: 12 }, (_, i) => i);
  expect(
    generalize(
      SHELL,
      numbers.map((i) => approve({ command: `git diff HEAD~${i}` })),
    )?.comparisons,
  ).toEqual([{ field: "command", test: "only", value: ["git diff"] }]);
  expect(
    generalize(
      REFUND,
      numbers.map((i) => approve({ order_id: i })),
    ),
  ).toBeUndefined();
});
