"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowDown, LoaderCircle } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useStickToBottom } from "use-stick-to-bottom";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Skeleton } from "@/components/ui/skeleton";
import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import type { Delegated } from "@/lib/runs/queries/delegated";
import type { Fork } from "@/lib/runs/queries/forks";
import { isFromEndUser } from "@/lib/state/conversation";
import { originRules } from "@/lib/state/origins";
import { callsById, type Message, messageStatus, type RunState, statusOf } from "@/lib/state/run-state";
import { CallCard, needsPerson } from "./call-card";
import { DelegatedRow } from "./delegated-row";
import { EndUserName } from "@/components/calls/end-user-name";
import { ControlRow, EntryRow, ModelText } from "./entry-row";
import type { RunJournal } from "./journal";
import { forkPointOf } from "./forks";
import { MessageBubble } from "./message-bubble";
import { useRunScope } from "./run-context";
import { RunEnding } from "./run-ending";
import { isProblem, type Row, rowsFrom } from "./transcript-rows";
import { TextLink } from "@/components/ui/link";

const MODES = {
  note: "Note",
  interrupt: "Interruption",
  answer: "Answer",
  followup: "Follow-up",
  reply: "Reply to the end user",
};
const WINDOW = DASHBOARD_LIMITS.transcriptEntries;

function sourceOf({ origin, partOf }: RunState["created"], fork?: Fork): { runId: string; words: string } | undefined {
  if (origin.kind === "handoff") return { runId: origin.runId, words: `handed off by ${origin.from}` };
  if (!("head" in origin)) return undefined;
  const { runId } = origin.head;
  if (origin.kind === "stage") return { runId, words: `the stage ${origin.stage} of ${partOf?.name}` };
  if (origin.kind === "fork") return { runId, words: `forked from another run ${fork ? forkPointOf(fork) : ""}` };
  return { runId, words: "from its parent run" };
}

function Goal({ created, fork }: Pick<RunState, "created"> & { fork: Fork | undefined }): ReactNode {
  const { origin, requester, input, at, attachments } = created;
  const from = sourceOf(created, fork);
  const source = from && <TextLink href={`/runs/${from.runId}`}>{from.words}</TextLink>;
  if (isFromEndUser({ by: requester }) && !source)
    return <MessageBubble kind="End user" author={<EndUserName endUser={created.endUser} />} at={at} text={input} />;
  const author = origin.kind === "trigger" ? `from the trigger ${origin.name}` : source || requester.email;
  return (
    <MessageBubble
      kind={originRules({ origin: origin.kind }).planner === "client" ? "Outside agent" : "Goal"}
      author={author}
      at={at}
      text={input}
      attachments={attachments}
    />
  );
}

function Steering({ message, ended }: { message: Message; ended: boolean }): ReactNode {
  const { mode, by, at, text, attachments, pinned } = message;
  return (
    <MessageBubble
      kind={isFromEndUser(message) ? "End user" : MODES[mode]}
      author={!isFromEndUser(message) && by.email}
      at={at}
      text={text}
      attachments={attachments}
      pinned={pinned}
      receipt={mode === "reply" ? undefined : messageStatus(message, ended)}
    />
  );
}

interface TranscriptProps {
  journal: RunJournal;
  state: RunState;
  delegated: Delegated;
  forkedFrom: Fork | undefined;
  problemsOnly: boolean;
}

/** Draws only the latest entries, and those that still wait for someone, so its cost does not grow with the run. */
export function Transcript({ journal, state, delegated, forkedFrom, problemsOnly }: TranscriptProps): ReactNode {
  const { draft, outputs, omitted } = journal;
  const { scrollRef, contentRef, isAtBottom, scrollToBottom, stopScroll } = useStickToBottom({
    initial: "instant",
    resize: "instant",
  });
  const { load } = useRunScope();
  const { timeline } = state;
  const [trimmedAt, trimAt] = useState(0);
  const [asked, setAsked] = useState(false);
  const start = Math.max(trimmedAt, journal.from);
  const shown = timeline.filter(({ seq }) => seq >= start).length;
  const seqFromEnd = (entries: number): number => timeline.at(-entries)?.seq ?? 0;
  // Old rows go only while the reader follows the tail, and never once they have asked for more.
  if (isAtBottom && !asked && shown > 1.5 * WINDOW) trimAt(seqFromEnd(WINDOW));

  const earlier = useMutation({ mutationFn: load });
  function showEarlier(): void {
    stopScroll();
    setAsked(true);
    trimAt(start > journal.from ? seqFromEnd(shown + WINDOW) : 0);
    if (start === journal.from) earlier.mutate({ before: start });
  }
  const problems = useQuery({
    queryKey: ["problems", state.id],
    queryFn: () => load({ problems: true, before: journal.from }).then(() => true),
    enabled: problemsOnly && journal.from > 1,
    staleTime: Infinity,
    gcTime: 0,
  });
  const failure = problemsOnly ? problems.error : earlier.error;

  const ended = state.ended !== undefined;
  const all = rowsFrom(state, problemsOnly ? 0 : start, delegated.calls);
  const rows = problemsOnly ? all.filter((row) => isProblem(row, state)).slice(-WINDOW) : all;
  const drawn = new Set(rows.map(({ key }) => key));
  const requests = callsById(state, state.open).filter(needsPerson);
  const deferred = new Set(requests.slice(DASHBOARD_LIMITS.openRequests));
  const overdue = requests
    .filter(({ id }) => !drawn.has(id))
    .map((call): Row => ({ key: call.id, step: 0, call, nested: false }));
  const unplaced = [...state.messages.values()].filter(({ delivered, mode }) => !delivered || mode === "followup");

  function draw(row: Row): ReactNode {
    if ("delegated" in row) return <DelegatedRow key={row.key} call={row.delegated} />;
    if ("control" in row) return <ControlRow key={row.key} control={row.control} />;
    if ("call" in row) {
      const { call, nested } = row;
      // A settled call is not drawn again when the run's state changes.
      const run = call.settled ? undefined : state;
      return (
        <CallCard
          key={row.key}
          call={call}
          nested={nested}
          pausedBy={run?.pausedBy}
          runWaiting={run?.waiting}
          deferred={deferred.has(call)}
          output={outputs[call.id]}
          omittedBytes={omitted[call.id]}
        />
      );
    }
    const message = row.entry.kind === "message" && state.messages.get(row.entry.id);
    return message ? (
      <Steering key={row.key} message={message} ended={ended} />
    ) : (
      <EntryRow key={row.key} entry={row.entry} step={row.step} />
    );
  }

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scrollRef}
        role="region"
        aria-label="Transcript"
        tabIndex={0}
        className="relative h-full overflow-y-auto -outline-offset-2"
      >
        <div ref={contentRef} className="mx-auto flex max-w-3xl flex-col gap-1.5 py-5 pr-4 pl-8 md:px-12">
          <Goal created={state.created} fork={forkedFrom} />
          {start > 1 && !problemsOnly && (
            <Button variant="ghost" pending={earlier.isPending} onClick={showEarlier}>
              Show earlier steps
            </Button>
          )}
          {failure && <Callout tone="danger">Earlier steps could not be loaded. {failure.message}</Callout>}
          {problemsOnly && problems.isLoading && <Skeleton className="h-8" />}
          {[...rows, ...overdue].map(draw)}
          {delegated.unlisted > 0 && (
            <p className="py-1 text-muted">
              Sub-agents made {delegated.unlisted.toLocaleString("en-US")} more calls that changed something or went
              wrong. Their own runs list them.
            </p>
          )}
          {problemsOnly && rows.length === 0 && !problems.isLoading && !failure && (
            <p className="py-4 text-center text-muted">No call has failed, been refused or is waiting.</p>
          )}
          {!problemsOnly && <ModelText {...draft} streaming />}
          {statusOf(state) === "running" && state.open.length === 0 && originRules(state).planner === "reins" && (
            <p className="flex items-center gap-2 py-1 text-muted">
              <LoaderCircle className="size-3.5 animate-spin" /> {draft.text ? "Writing" : "Thinking"}
            </p>
          )}
          <RunEnding state={state} />
          {unplaced.map((message) => (
            <Steering key={message.id} message={message} ended={ended} />
          ))}
        </div>
      </div>
      {!isAtBottom && (
        <Button
          size="sm"
          className="absolute bottom-3 left-1/2 z-10 -translate-x-1/2 rounded-full shadow-overlay"
          onClick={() => void scrollToBottom("instant")}
        >
          <ArrowDown /> Latest
        </Button>
      )}
    </div>
  );
}
