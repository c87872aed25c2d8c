import { RE2JS } from "re2js";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import type { OutputFilter } from "@/lib/catalog/planner-config";
import type { PlanRequest, ProposedPart } from "./types";

/** Masks stored secrets and an agent's patterns in what a planner says. */
export interface Redactor {
  redact: (text: string) => string;
  /** How many characters at the end of a text may be the start of something to mask. */
  undecided: (text: string) => number;
}

const compiled = new WeakMap<OutputFilter, RE2JS>();

function applyFilter(text: string, filter: OutputFilter): string {
  const pattern = compiled.get(filter) ?? RE2JS.compile(filter.pattern);
  compiled.set(filter, pattern);
  return pattern.matcher(text).replaceAll(() => filter.replacement);
}

export function redactorFor({ agent, authority }: Pick<PlanRequest, "agent" | "authority">): Redactor {
  const { filters = [] } = agent;
  return {
    redact: (text) => filters.reduce(applyFilter, authority.mask(text)),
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
  return {
    write(text) {
      pending += text;
      if (pending.length < nextTry) return;
      let cut = Math.max(0, pending.length - undecided(pending));
      if (/[\uD800-\uDBFF]/.test(pending.charAt(cut - 1))) cut--;
      const [head, tail] = [redact(pending.slice(0, cut)), pending.slice(cut)];
      if (cut > 0 && (!tail || head + redact(tail) === redact(pending))) {
        emit(head);
        pending = tail;
      }
      // Waiting in proportion to what is held keeps the work linear when one match goes on and on.
      nextTry = pending.length + (pending.length >> 4);
    },
    end() {
      if (pending) emit(redact(pending));
      pending = "";
      nextTry = 0;
    },
  };
}
