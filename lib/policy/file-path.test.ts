import { posix } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { normalizePath } from "./file-path";

const options = { seed: 1, numRuns: 1000 };
const segment = fc.constantFrom("a", "B", "", ".", "..", "...", "..a", "a.", " ", "%2e%2e", "\u00e9", "e\u0301");
const relative = fc
  .array(segment, { maxLength: 8 })
  .map((segments) => segments.join("/"))
  .filter((path) => !path.startsWith("/"));

test("a relative path is spelled as Node spells it, and refused if Node finds it outside the folder", async () => {
  const property = fc.property(relative, (given) => {
    const path = posix.normalize(given).replace(/\/$/, "").replaceAll("e\u0301", "\u00e9");
    const segments = path === "." ? [] : path.split("/");
    if (segments[0] === "..") expect(() => normalizePath(given)).toThrow("leaves the folder");
    else expect(normalizePath(given)).toEqual({ path, name: posix.basename(path), segments });
  });
  await fc.assert(property, options);
});

test("a path is refused if it has a root, or a backslash anywhere", async () => {
  const root = fc.constantFrom("/", "\\", "c:/", "Z:\\");
  const property = fc.property(root, relative, fc.nat(20), (start, path, at) => {
    expect(() => normalizePath(start + path)).toThrow("not relative");
    expect(() => normalizePath(`a${path.slice(0, at)}\\${path.slice(at)}`)).toThrow("backslash");
  });
  await fc.assert(property, options);
});
