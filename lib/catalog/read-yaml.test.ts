import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { CATALOG_LIMITS } from "@/lib/base/limits/catalog";
import { readManifestFile } from "@/lib/manifest/manifest-file";
import { readDocument } from "@/lib/openapi/read-document";
import { expandYaml, readYaml } from "./read-yaml";
import { readSkillFile } from "./skills/skill-file";

const readers = {
  "a manifest": (text: string) => readManifestFile("m.yaml", Buffer.from(text)),
  "an OpenAPI document": (text: string) => readDocument(`openapi: 3.1.0\n${text}`),
  "a skill": (text: string) => readSkillFile(`---\nname: a\ndescription: b\n${text}\n---\nDo it.`),
};
const anchors = Array.from({ length: CATALOG_LIMITS.yamlReferences + 1 }, (_, i) => `&a${i} x`).join(", ");

test.each(Object.entries(readers))("%s that nests without end, or has too many anchors, is refused", (_, read) => {
  expect(() => read(`a: ${"[".repeat(300_000)}`)).toThrow("levels deep");
  expect(() => read(`a:\n  ${"- ".repeat(150_000)}`)).toThrow("levels deep");
  expect(() => read(`a: [${anchors}]`)).toThrow("anchors and aliases");
});

test("an OpenAPI document's aliases cannot multiply one long text", () => {
  const text = `a: &a ${"x".repeat(300_000)}\nb: [${Array(990).fill("*a").join(", ")}]`;
  expect(() => readers["an OpenAPI document"](text)).toThrow("aliases expand beyond");
});

test("a key that is repeated among very many is found at its line", () => {
  const keys = Array.from({ length: 50_000 }, (_, i) => `k${i}: 1\n`).join("");
  expect(() => readers["a manifest"](`${keys}k7: 2`)).toThrow("m.yaml:50001: This key is given twice.");
});

test("the bound on tokens leaves room for an API's description of 200,000 lines", () => {
  const id = { name: "id", in: "path", required: true, schema: { type: "string", maxLength: 5000 } };
  const schema = { type: "object", properties: { state: { type: "string", enum: ["open", "paid"] } } };
  const post = { parameters: [id], responses: { ok: { description: "Done.", content: { json: { schema } } } } };
  const paths = Object.fromEntries(Array.from({ length: 91 }, (_, i) => [`/things${i}/{id}`, { post }]));
  // A hundredth of each.
  const text = stringify(paths, { aliasDuplicateObjects: false });
  expect(text.split("\n").length).toBeGreaterThan(2000);
  expect(readYaml(text, { maxTokens: CATALOG_LIMITS.yamlTokens / 100 }).document.errors).toEqual([]);
});

test("any value is read back as it was written", async () => {
  const property = fc.property(fc.json({ maxDepth: 4 }), (json) => {
    const value: unknown = JSON.parse(JSON.stringify(JSON.parse(json)));
    const { document } = readYaml(stringify(value), {});
    expect([document.errors, expandYaml(document, Infinity)]).toEqual([[], value]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
