import { type CommandArgument, forEachChild, parse, type Redirection, type SyntaxNode, type WordPart } from "unbash";
import { POLICY_LIMITS } from "@/lib/base/limits/policy";
import type { ShellCommand, ShellRedirect } from "./types";
import { wrappedBy } from "./wrappers";

/** Syntax whose meaning can be read off the page. Anything else, including whatever unbash adds later, is dynamic. */
const STATIC_SYNTAX = new Set<SyntaxNode["type"]>([
  "Script",
  "Statement",
  "Command",
  "Pipeline",
  "AndOr",
  "CompoundList",
  "Subshell",
  "BraceGroup",
  "Redirected",
  "If",
  "Elif",
  "Negation",
  "Time",
  "Word",
  "Literal",
  "Glob",
  "SingleQuoted",
  "DoubleQuoted",
  "Assignment",
  "Redirect",
  "FileDescriptor",
  "HereString",
  "HereDoc",
  "HereDocDelimiter",
  "HereDocBody",
]);

function isFixedPart(part: WordPart): boolean {
  return part.type === "DoubleQuoted"
    ? part.parts.every(isFixedPart)
    : part.type === "Literal" || part.type === "SingleQuoted";
}

/** Whether a word means just what it says: no expansion, and no glob either. */
function isFixed(word: CommandArgument): boolean {
  if (word.type === "Word") return word.parts?.every(isFixedPart) ?? true;
  return word.value.type === "Word" && isFixed(word.value);
}

function textOf(word: CommandArgument): string {
  return word.type === "Word" ? word.value : word.text;
}

function redirectOf(node: Redirection): ShellRedirect {
  const { operator } = node;
  if (node.type !== "Redirect") return { operator, target: "", writes: false };
  const target = node.target?.value ?? "";
  const copiesDescriptor = operator.endsWith("&") && /^(\d+|-)$/.test(target);
  return { operator, target, writes: operator.includes(">") && !copiesDescriptor && target !== "/dev/null" };
}

/** `fixed` is how many of the words, from the first on, mean just what they say. */
function addProgram(command: ShellCommand, words: string[], fixed: number, depth: number): void {
  const [name = "", ...args] = words;
  const program = { name, args, dynamic: fixed === 0 };
  command.programs.push(program);
  const wrapped = wrappedBy(name, args);
  if (wrapped === "unknown" || (wrapped && depth >= POLICY_LIMITS.commandWrappers)) {
    program.dynamic = true;
  } else if (wrapped && "script" in wrapped) {
    program.dynamic ||= fixed < words.length;
    addScript(command, wrapped.script, depth + 1);
  } else if (wrapped) {
    const skipped = words.slice(0, -wrapped.words.length);
    command.assignments.push(...skipped.flatMap((word) => /^\w+(?==)/.exec(word) ?? []));
    addProgram(command, wrapped.words, Math.max(0, fixed - skipped.length), depth + 1);
  }
  command.dynamic ||= program.dynamic;
}

function addScript(command: ShellCommand, source: string, depth: number): void {
  function visit(node: SyntaxNode, scripts: number): void {
    if (scripts > POLICY_LIMITS.commandNesting) {
      command.unparsed = true;
      return;
    }
    if (!STATIC_SYNTAX.has(node.type)) command.dynamic = true;
    if (node.type === "Script" && node.errors?.length) command.unparsed = true;
    if (node.type === "Assignment") command.assignments.push(node.name);
    if (node.type === "Redirect" || node.type === "HereDoc" || node.type === "HereString") {
      command.redirects.push(redirectOf(node));
    }
    if (node.type === "Command" && node.name) {
      const words = [node.name, ...node.args];
      const firstExpanded = words.findIndex((word) => !isFixed(word));
      addProgram(command, words.map(textOf), firstExpanded < 0 ? words.length : firstExpanded, depth);
    }
    forEachChild(node, (child) => visit(child, child.type === "Script" ? scripts + 1 : scripts));
  }
  visit(parse(source), 0);
}

/** Takes a bash command apart without running it. */
export function parseCommand(source: string): ShellCommand {
  const command: ShellCommand = { programs: [], redirects: [], assignments: [], dynamic: false, unparsed: false };
  if (source.length > POLICY_LIMITS.commandChars || source.includes("\0")) return { ...command, unparsed: true };
  try {
    addScript(command, source, 0);
  } catch (error) {
    // Nesting so deep that it overflows the stack.
    if (!(error instanceof RangeError)) throw error;
    command.unparsed = true;
  }
  return command;
}
