import { type Document, isMap, isNode, isPair, isScalar, isSeq, visit, type YAMLError } from "yaml";
import { AppError, type FieldIssue, messageOf } from "@/lib/base/errors";
import { isJsonObject, type JsonObject } from "@/lib/base/json";
import { CATALOG_LIMITS } from "@/lib/base/limits/catalog";
import { numberFault } from "@/lib/base/typed-value";
import { utf8Text } from "@/lib/base/utf8";
import { expandYaml, readYaml } from "@/lib/catalog/read-yaml";
import { unknownFieldIn } from "@/lib/base/plain-issues";

export interface ManifestFile {
  /** Not yet checked against the manifest's schema. */
  manifest: JsonObject;
  /** A fault as `NAME:LINE: path: message`. */
  describe: (issue: FieldIssue) => string;
}

const CAUSES: Partial<Record<YAMLError["code"], string>> = {
  MULTIPLE_DOCS: "A manifest is one document. Remove this --- and join the lists.",
  BLOCK_AS_IMPLICIT_KEY: "Check the indentation, and put a value that contains a colon in quotes.",
  TAG_RESOLVE_FAILED: "Put a value that starts with ! in quotes.",
  // The parser's own words for these quote the text, which may be a secret.
  BAD_DQ_ESCAPE: "This backslash starts no known escape. Double it, or use single quotes.",
  UNEXPECTED_TOKEN: "Something unexpected stands here. Check the quotes, brackets and indentation.",
};

/** What copying from a web page or another language leaves behind, where the parser's own words would not help. */
function pastedCause(text: string, { pos: [from, to] }: YAMLError): string | undefined {
  const place = text.slice(from, to + 1);
  if (text.startsWith("```", from)) return "Remove the Markdown fence (```).";
  if (/^[^\S\n\r]*\/[/*]/m.test(place)) return "A comment starts with #.";
  return place.includes("\u00a0") ? "There is a no-break space here. Type a plain one." : undefined;
}

function keysOf(ancestors: readonly unknown[]): string[] {
  return ancestors.flatMap((each) => (isPair(each) && isScalar(each.key) ? [String(each.key.value)] : []));
}

function decode(name: string, bytes: Uint8Array): string {
  if (bytes.length > CATALOG_LIMITS.manifestBytes) {
    throw new AppError(
      "too_large",
      `${name} is larger than the limit of ${CATALOG_LIMITS.manifestBytes / 2 ** 20} MB.`,
    );
  }
  return utf8Text(bytes, `${name} is not UTF-8 text. Save it as UTF-8.`);
}

/** Reads a YAML or JSON manifest. No error quotes the file, which may hold secrets. */
export function readManifestFile(name: string, bytes: Uint8Array, maxTokens?: number): ManifestFile {
  const text = decode(name, bytes).replace(/\r\n?/g, "\n");
  const { document, lineAt } = readYaml(text, { merge: true, stringKeys: true, maxTokens });
  const at = (offset: number): string => `${name}:${lineAt(offset)}`;
  const refuse = (offset: number, cause: string): AppError => new AppError("invalid", `${at(offset)}: ${cause}`);

  if (text.includes("\0"))
    throw refuse(text.indexOf("\0"), "It contains a NUL. If the file is UTF-16, save it as UTF-8.");
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw refuse(fault.pos[0], pastedCause(text, fault) ?? CAUSES[fault.code] ?? `${fault.message}.`);
  if (!isMap(document.contents)) throw refuse(0, "A manifest is a map of providers, connections, policies or agents.");

  const anchors = new Map<string, unknown>();
  visit(document, {
    Node(_key, node) {
      if (node.anchor) anchors.set(node.anchor, node);
    },
    Scalar(_key, node, ancestors) {
      const { value, source = "", range, anchor } = node;
      if (anchor) anchors.set(anchor, node);
      const changed = typeof value === "number" && numberFault(source, keysOf(ancestors));
      if (changed) throw refuse(range?.[0] ?? 0, changed);
    },
    Pair(_key, { key, value }, ancestors) {
      // In braces, YAML reads `amount: 1,500` as an amount of 1 and a key named 500.
      if (value === null && isNode(key)) {
        throw refuse(key.range?.[0] ?? 0, "This key has no value. Put a value that contains a comma in quotes.");
      }
      // YAML reads it as null, which would remove a stored secret.
      if (isScalar(value) && value.value === null && !value.source && ancestors.at(-1) !== document.contents) {
        throw refuse(value.range?.[0] ?? 0, "This key has no value. Give it one, write null, or remove the line.");
      }
    },
    Alias(_key, { source, range }, ancestors) {
      const anchored = anchors.get(source);
      if (!anchored)
        throw refuse(range?.[0] ?? 0, "This alias has no anchor before it. Put a value that starts with * in quotes.");
      if (ancestors.some((ancestor) => ancestor === anchored))
        throw refuse(range?.[0] ?? 0, "This alias contains itself.");
    },
  });

  return {
    manifest: expand(name, document),
    describe: (issue) => `${at(offsetOf(document, issue))}: ${issue.path && `${issue.path}: `}${issue.message}`,
  };
}

function expand(name: string, document: Document): JsonObject {
  try {
    const manifest = expandYaml(document, CATALOG_LIMITS.manifestBytes);
    // A heading whose items are all commented out is an empty list.
    return Object.fromEntries(
      Object.entries(isJsonObject(manifest) ? manifest : {}).map(([key, value]) => [key, value ?? []]),
    );
  } catch (error) {
    throw new AppError("invalid", `${name}: ${messageOf(error)}.`);
  }
}

/** Where the deepest part of a fault's path that the file has begins. Keys may hold dots, so the file guides the walk. */
function offsetOf(document: Document, { path, message }: FieldIssue): number {
  const unknownKey = unknownFieldIn(message);
  let rest = `${path && "."}${path}${unknownKey === undefined ? "" : `.${unknownKey}`}`;
  let node: unknown = document.contents;
  let offset = 0;
  while (isMap(node) || isSeq(node)) {
    const steps = isSeq(node)
      ? node.items.map((item, index) => ({ step: `[${index}]`, start: item, item }))
      : node.items.map(({ key, value }) => ({
          step: `.${isScalar(key) ? String(key.value) : ""}`,
          start: key,
          item: value,
        }));
    const [next] = steps
      .filter(({ step }) => rest.startsWith(step) && /^($|[.[])/.test(rest.slice(step.length)))
      .toSorted((a, b) => b.step.length - a.step.length);
    if (!next) break;
    offset = (isNode(next.start) ? next.start.range?.[0] : undefined) ?? offset;
    rest = rest.slice(next.step.length);
    node = next.item;
  }
  return offset;
}
