import * as fc from "fast-check";
import { expect, test } from "vitest";
import { aliasOf } from "./alias";

test("an ordinary name stays readable, and aliases never change between releases", () => {
  expect([aliasOf("shop", "refund"), aliasOf("crm", "get-user"), aliasOf("crm", "a.b")]).toEqual([
    "shop__refund",
    "crm__get-user",
    "crm_a_b_2828001dfda7c515f8fe",
  ]);
});

test("different tools get different aliases, which every provider accepts", async () => {
  const connection = fc.stringMatching(/^[a1][a_-]{0,3}$/);
  const name = fc.oneof(
    fc.stringMatching(/^[a_.]{1,4}$/),
    fc.string({ unit: "grapheme", minLength: 1 }),
    fc.nat(9).map((last) => `${"n".repeat(99)}${last}`),
  );
  const tools = fc.uniqueArray(fc.tuple(connection, name), {
    selector: (parts) => parts.join("."),
    minLength: 200,
    maxLength: 300,
  });
  await fc.assert(
    fc.property(tools, (ids) => {
      const aliases = ids.map((parts) => aliasOf(...parts));
      expect(new Set(aliases).size).toBe(ids.length);
      expect(aliases.filter((alias) => !/^[a-zA-Z][\w-]{0,63}$/.test(alias))).toEqual([]);
    }),
    { seed: 1, numRuns: 30 },
  );
});
