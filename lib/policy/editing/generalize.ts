import type { JsonObject } from "@/lib/base/json";
import { POLICY_LIMITS } from "@/lib/base/limits/policy";
import { parseCommand } from "../shell/parse-command";
import { runsOnly } from "../shell/questions";
import type { ToolFacts } from "../types";
import { type Comparison, fieldSource, type Scalar } from "./comparisons";

/** What people decided about one call. */
export interface Decision {
  args: JsonObject;
  approved: boolean;
}

/** A condition that only approved calls meet, and how many of them do. */
export interface Generalization {
  comparisons: Comparison[];
  approved: number;
}

/** A number that names something says nothing of size. */
const IDENTIFIER = /(^|[_-])(id|number|no)$|[a-z]Id$|^ID$/;

function argumentNames(decisions: readonly Decision[]): string[] {
  return [...new Set(decisions.flatMap(({ args }) => Object.keys(args)))].sort();
}

/** From zero up to the largest amount that was approved below every refusal. */
function byRange(decisions: readonly Decision[], name: string): Generalization[] {
  const amounts = (approved: boolean): number[] =>
    decisions.flatMap(({ args, approved: was }) => {
      const value = args[name];
      return was === approved && typeof value === "number" && value >= 0 ? [value] : [];
    });
  const lowestRefused = Math.min(...amounts(false));
  const safe = amounts(true).filter((amount) => amount < lowestRefused);
  if (IDENTIFIER.test(name) || safe.length === 0) return [];
  const field = fieldSource(["args", name]);
  const comparisons: Comparison[] = [
    { field, test: ">=", value: 0 },
    { field, test: "<=", value: Math.max(...safe) },
  ];
  return [{ comparisons, approved: safe.length }];
}

function byValue(decisions: readonly Decision[], name: string): Generalization[] {
  return [...Map.groupBy(decisions, ({ args }) => args[name])].flatMap(([value, group]) => {
    const isShort =
      typeof value === "boolean" || (typeof value === "string" && value.length <= POLICY_LIMITS.shortTextChars);
    if (!isShort || group.some(({ approved }) => !approved)) return [];
    return [
      {
        comparisons: [{ field: fieldSource(["args", name]), test: "==", value: value as Scalar }],
        approved: group.length,
      },
    ];
  });
}

/** By program and subcommand, as in `git status`. */
function byCommand(decisions: readonly Decision[]): Generalization[] {
  const commands = decisions.map(({ args, approved }) => ({
    approved,
    command: parseCommand(typeof args.command === "string" ? args.command : ""),
  }));
  const groups = Map.groupBy(commands, ({ command: { programs } }) =>
    [programs[0]?.name, programs[0]?.args[0]].join(" "),
  );
  return [...groups].flatMap(([entry, group]) => {
    const covered = group.filter(({ command }) => runsOnly(command, [entry]));
    if (!/^\S+ \w[\w:-]*$/.test(entry) || covered.some(({ approved }) => !approved)) return [];
    return [{ comparisons: [{ field: "command", test: "only", value: [entry] }], approved: covered.length }];
  });
}

function candidates(tool: ToolFacts, decisions: readonly Decision[]): Generalization[] {
  if (tool.kind === "shell") return byCommand(decisions);
  if (tool.effect === "read" && decisions.every(({ approved }) => approved))
    return [{ comparisons: [], approved: decisions.length }];
  const names = argumentNames(decisions);
  const ranges = names.flatMap((name) => byRange(decisions, name));
  const values = names.flatMap((name) => byValue(decisions, name));
  // Where a call has an amount, a rule on some other argument would allow any amount.
  return ranges.length > 0 ? ranges : values;
}

/** The simple condition that covers the most approvals of one tool and no refusal, if enough approvals back one. */
export function generalize(tool: ToolFacts, decisions: readonly Decision[]): Generalization | undefined {
  const all = candidates(tool, decisions).filter(({ approved }) => approved >= POLICY_LIMITS.approvalsForSuggestion);
  const keyOf = ({ comparisons }: Generalization): string => JSON.stringify(comparisons);
  return all.sort((a, b) => b.approved - a.approved || (keyOf(a) < keyOf(b) ? -1 : 1))[0];
}
