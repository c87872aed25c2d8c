import {
  Composer,
  CST,
  Document,
  type DocumentOptions,
  isScalar,
  Lexer,
  LineCounter,
  type ParseOptions,
  Parser,
  type SchemaOptions,
  visit,
  YAMLParseError,
} from "yaml";
import { CATALOG_LIMITS } from "@/lib/base/limits/catalog";

interface Yaml {
  /** A fault, or a limit that was passed, is in its `errors`. */
  document: Document;
  lineAt: (offset: number) => number;
}

type Options = Pick<ParseOptions, "stringKeys"> &
  SchemaOptions &
  DocumentOptions & { uniqueKeys?: boolean; maxTokens?: number };

function faultAt(offset: number, code: YAMLParseError["code"], message: string): YAMLParseError {
  return new YAMLParseError([offset, offset], code, message);
}

/** As how many tokens it counts, at up to 400 bytes each. The signs that open an item or a collection cost the most. */
function weightOf(lexeme: string): number {
  if (lexeme === CST.SCALAR || lexeme.startsWith(" ")) return 0;
  if (lexeme === "[" || lexeme === "{") return 4;
  return lexeme.length === 1 && "-?:,".includes(lexeme) ? 2 : 1;
}

/**
 * The library bounds none of these. A token costs it hundreds of bytes, nesting kilobytes a level, and each alias a search
 * of all anchors and aliases.
 */
function* boundedTokens(text: string, parser: Parser, maxTokens: number): Generator<CST.Token> {
  const { yamlDepth, yamlReferences } = CATALOG_LIMITS;
  let [tokens, references, previous] = [0, 0, ""];
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === "error") return;
    }
    tokens += previous === CST.SCALAR ? 1 : weightOf(lexeme);
    if (tokens > maxTokens) {
      throw faultAt(
        parser.offset,
        "RESOURCE_EXHAUSTION",
        `This has more than ${maxTokens} tokens, which is too long for YAML. Give it as JSON`,
      );
    }
    if (previous !== CST.SCALAR && /^[&*]/.test(lexeme) && ++references > yamlReferences) {
      throw faultAt(parser.offset, "RESOURCE_EXHAUSTION", `There are more than ${yamlReferences} anchors and aliases`);
    }
    if (parser.stack.length > yamlDepth) {
      throw faultAt(parser.offset, "RESOURCE_EXHAUSTION", `This nests more than ${yamlDepth} levels deep`);
    }
    previous = lexeme;
  }
  yield* parser.end();
}

/** The library's own check compares every pair of keys. */
function findRepeatedKeys(document: Document): void {
  visit(document, {
    Map(_key, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) {
          document.errors.push(faultAt(key.range?.[0] ?? 0, "DUPLICATE_KEY", "This key is given twice"));
          return visit.BREAK;
        }
        seen.add(key.value);
      }
      return undefined;
    },
  });
}

/** Parses one document from a user, in time and memory that grow no faster than its length. */
export function readYaml(
  text: string,
  { uniqueKeys = true, maxTokens = CATALOG_LIMITS.yamlTokens, ...options }: Options,
): Yaml {
  const lines = new LineCounter();
  lines.addNewLine(0);
  const lineAt = (offset: number): number => lines.linePos(offset).line;
  const composer = new Composer({ ...options, uniqueKeys: false });
  // Each fault is an Error, and a stack trace is most of what one costs.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    const tokens = boundedTokens(text, new Parser(lines.addNewLine), maxTokens);
    const [document = new Document(), second] = composer.compose(tokens, true, text.length);
    if (second) document.errors.push(faultAt(second.range[0], "MULTIPLE_DOCS", "A second document starts here"));
    if (uniqueKeys) findRepeatedKeys(document);
    return { document, lineAt };
  } catch (error) {
    if (!(error instanceof YAMLParseError)) throw error;
    return { document: Object.assign(new Document(), { errors: [error] }), lineAt };
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** The document's value, with each alias written out as a copy. Throws if that makes more than `maxChars`. */
export function expandYaml(document: Document, maxChars: number): unknown {
  let room = maxChars;
  const shared: unknown = document.toJS({ maxAliasCount: CATALOG_LIMITS.yamlAliases });
  // A few aliases of one long text pass the parser's count, so the size is also watched while they are written out.
  const json = JSON.stringify(shared ?? null, (key, value: unknown) => {
    room -= key.length + (typeof value === "string" ? value.length : 0) + 1;
    if (room < 0) throw new Error(`Its aliases expand beyond ${maxChars} characters`);
    return value;
  });
  return JSON.parse(json);
}
