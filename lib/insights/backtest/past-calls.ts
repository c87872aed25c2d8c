import { agentVersion } from "@/lib/authority/authority";
import { ignoreAppError } from "@/lib/base/errors";
import { loadRunAt } from "@/lib/engine/load";
import type { RunEvent } from "@/lib/journal/events";
import type { JournalHead } from "@/lib/journal/events/run";
import { eventsOfStubs } from "@/lib/journal/large-payloads";
import type { Subject } from "@/lib/policy/types";
import { type Call, type FrozenCall, isFrozen, isPreflight } from "@/lib/state/call";
import { applyEvent, foldJournal } from "@/lib/state/fold";
import { addRelated, headsNamedBy, type Related } from "@/lib/state/related";
import { agentOf, type RunState } from "@/lib/state/run-state";
import { asJudged, subjectOf } from "@/lib/state/subject";
import type { EventRow } from "./sessions";

/** A call at the moment that it was last judged. Use `subject` before asking for the next one. */
export interface PastCall {
  call: FrozenCall;
  /** What became of it. */
  fate: Call;
  run: RunState;
  subject: Subject;
}

interface Journal {
  events: RunEvent[];
  final: RunState;
}

async function parseJournal(workspaceId: string, rows: EventRow[]): Promise<Journal | undefined> {
  const [first] = rows;
  const events = first && (await eventsOfStubs(workspaceId, first.runId, rows));
  return events && { events, final: foldJournal(first.runId, events) };
}

/** A run as it stood at one event, unless it was erased. A fork names a run that is not among its session's journals. */
async function runAt(workspaceId: string, head: JournalHead, journal?: Journal): Promise<RunState | undefined> {
  if (journal && journal.final.seq <= head.seq) return journal.final;
  // By number and not by position, because a backtest does not read every type of event.
  const events = journal?.events.filter(({ seq }) => seq <= head.seq);
  if (events) return foldJournal(head.runId, events);
  return loadRunAt(workspaceId, head).catch(ignoreAppError);
}

/** The gate judges a call again just before dispatch, and records that only if the verdict changes. */
function isLastJudgement(event: RunEvent<"call.judged" | "call.dispatched">, fate: Call): boolean {
  if (event.type === "call.dispatched") return event.data.attempt === 1;
  return !fate.dispatch && fate.judgement?.seq === event.seq;
}

function* callsIn({ events, final }: Journal, related: Related, instructions: string): Generator<PastCall> {
  const run = foldJournal(final.id, events.slice(0, 1));
  for (const event of events.slice(1)) {
    if (event.type === "call.judged" || event.type === "call.dispatched") {
      const call = run.calls.get(event.data.id);
      const fate = final.calls.get(event.data.id);
      if (call && fate && isFrozen(call) && !isPreflight(call) && isLastJudgement(event, fate)) {
        const subject = subjectOf(asJudged(call, fate.judgement), run, related, event.at);
        subject.instructions = [instructions];
        yield { call, fate, run, subject };
      }
    }
    applyEvent(run, event);
  }
}

/** Each judged call in these journals, with the history that it had. Reins' own reads are left out. */
export async function* pastCalls(
  workspaceId: string,
  batch: EventRow[][],
  onSkipped: (calls: number) => void,
): AsyncGenerator<PastCall> {
  const journals = new Map<string, Journal>();
  for (const rows of batch) {
    const journal = await parseJournal(workspaceId, rows);
    if (journal) journals.set(journal.final.id, journal);
    else onSkipped(rows.filter(({ type }) => type === "call.frozen").length);
  }
  const related = new Map<string, RunState>();
  for (const journal of journals.values()) {
    const whole = await addRelated(related, headsNamedBy(journal.final), (head) =>
      runAt(workspaceId, head, journals.get(head.runId)),
    );
    const { config } = await agentVersion(agentOf(journal.final).versionId);
    if (whole) yield* callsIn(journal, related, config.instructions);
    else onSkipped(journal.final.calls.size);
  }
}
