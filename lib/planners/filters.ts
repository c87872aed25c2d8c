import type { RE2JS } from "re2js";
import { PATTERN_LIMITS } from "@/lib/base/limits/patterns";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import { orUndefined } from "@/lib/base/or-undefined";
import { compileRe2 } from "@/lib/base/re2";
import { cpuMs, TimeLimit } from "@/lib/base/time-limit";
import type { OutputFilter } from "@/lib/catalog/planner-config";
import type { PlanRequest, ProposedPart } from "./types";

/** Masks stored secrets and an agent's patterns in what a planner says. */
export interface Redactor {
  redact: (text: string) => string;
  /** How many characters at the end of a text may be the start of something to mask. */
  undecided: (text: string) => number;
}

const compiled = new WeakMap<OutputFilter, RE2JS>();

const filtering = new TimeLimit(PATTERN_LIMITS.patternMs, PATTERN_LIMITS.patternsMs);

const WITHHELD =
  "[This text is withheld, because the agent's output filters reached a limit on it (instructions, patternMs or filterGrowthChars).]";

/** At its worst, a filter takes about a second for this many. */
const SMALL_STEPS = 100_000_000;

/** Filtering that takes longer than this is followed by a rest of `REST_TIMES` as long. */
const SLOW_MS = 50;
const REST_TIMES = 10;

function applyFilter(text: string, filter: OutputFilter, room: number): string {
  const pattern = compiled.get(filter) ?? compileRe2(filter.pattern);
  let { length } = text;
  // One that the time limit cuts off is not used again.
  compiled.delete(filter);
  const replace = (): string =>
    pattern.matcher(text).replaceAll((match: string) => {
      length += filter.replacement.length - match.length;
      if (length > room) throw new RangeError("The text has grown too long.");
      return filter.replacement;
    });
  const isSmall = text.length ** 2 * pattern.programSize() <= SMALL_STEPS;
  const filtered = isSmall ? filtering.runSmall(replace) : filtering.run(replace);
  compiled.set(filter, pattern);
  return filtered;
}

/** RE2 finds one match in linear time, but not all of them. What could not be filtered is not shown. */
function applyFilters(text: string, filters: readonly OutputFilter[]): string {
  if (filters.length === 0 || text === "") return text;
  const room = text.length + PATTERN_LIMITS.filterGrowthChars;
  const all = (): string => filters.reduce((sofar, filter) => applyFilter(sofar, filter, room), text);
  return orUndefined(all) ?? WITHHELD;
}

export function redactorFor({ agent, authority }: Pick<PlanRequest, "agent" | "authority">): Redactor {
  const { filters = [] } = agent;
  return {
    redact: (text) => applyFilters(authority.mask(text), filters),
    undecided: (text) => Math.max(authority.mask.holdBack(text), filters.length ? PLANNER_LIMITS.filterHoldChars : 0),
  };
}

/** Arguments stay as they are: a changed call would not be the one that the planner asked for. */
export function redactPart(part: ProposedPart, { redact }: Redactor): ProposedPart {
  if (part.type !== "text" && part.type !== "reasoning") return part;
  const text = redact(part.text);
  if (text === part.text) return part;
  // Claude refuses reasoning that no longer matches its signature, but accepts a turn without it.
  const signed = Object.values(part.provider ?? {}).some((data) => "signature" in data);
  return signed ? { type: part.type, text } : { ...part, text };
}

/** Passes streamed text on, masked, holding back whatever the next piece could turn into a match. */
export function redactStream(
  { redact, undecided }: Redactor,
  emit: (text: string) => void,
): { write: (text: string) => void; end: () => void } {
  let pending = "";
  let nextTry = 0;
  let restsUntil = 0;
  return {
    write(text) {
      pending += text;
      if (pending.length < nextTry || (restsUntil > 0 && performance.now() < restsUntil)) return;
      const start = cpuMs();
      let cut = Math.max(0, pending.length - undecided(pending));
      if (/[\uD800-\uDBFF]/.test(pending.charAt(cut - 1))) cut--;
      const [head, tail] = [redact(pending.slice(0, cut)), pending.slice(cut)];
      if (cut > 0 && (!tail || head + redact(tail) === redact(pending))) {
        emit(head);
        pending = tail;
      }
      // Waiting in proportion to what is held keeps the work linear when one match goes on and on.
      nextTry = pending.length + (pending.length >> 4);
      const ms = cpuMs() - start;
      if (ms > SLOW_MS) restsUntil = performance.now() + REST_TIMES * ms;
    },
    end() {
      if (pending) emit(redact(pending));
      pending = "";
      nextTry = 0;
    },
  };
}
