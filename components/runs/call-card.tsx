"use client";

import { useQueryClient } from "@tanstack/react-query";
import { ChevronRight, GitBranch, ScanSearch } from "lucide-react";
import { memo, type ReactNode, useLayoutEffect, useState } from "react";
import { CallOutcome } from "@/components/calls/call-outcome";
import { FateBadge } from "@/components/calls/fate-badge";
import { Part } from "@/components/calls/part";
import { RuleMatches } from "@/components/calls/rule-matches";
import { Votes } from "@/components/calls/votes";
import { holdDecidingButtons } from "@/components/ui/deciding-button";
import { RequestControls } from "@/components/inbox/request-controls";
import { RequestFacts } from "@/components/inbox/request-facts";
import { RequestNotices } from "@/components/inbox/request-notices";
import { RunnerPreview } from "@/components/calls/runner-preview";
import { TerminalOutput } from "@/components/calls/terminal-output";
import { useLiveQuery } from "@/components/shell/use-live-query";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { cn } from "@/components/ui/cn";
import { CodeBlock } from "@/components/ui/code-block";
import { formatDuration } from "@/components/ui/format";
import { ArgumentsView } from "@/components/ui/json-view";
import { Skeleton } from "@/components/ui/skeleton";
import { StatusBadge } from "@/components/ui/status-badge";
import { Untrusted } from "@/components/ui/untrusted";
import { argumentsOf, awaitsAnswer, awaitsResolution, type Call } from "@/lib/state/call";
import { type Fate, type FateKind, fateOf } from "@/lib/state/fate";
import type { RunState } from "@/lib/state/run-state";
import { headlineOf } from "@/lib/inbox/queries/headline";
import type { InboxItem } from "@/lib/inbox/queries/inbox-item";
import { OmittedResult } from "./omitted-result";
import { useRunScope } from "./run-context";

const ORIGINS: Partial<Record<Call["origin"]["kind"], string>> = {
  edit: "Edited version",
  fact: "Fact",
  precheck: "Precheck",
  preview: "Preview",
  probe: "Completion check",
  changes: "Working copy",
};
const STARTS_CLOSED: ReadonlySet<FateKind> = new Set([
  "queued",
  "running",
  "succeeded",
  "unreported",
  "edited",
  "withdrawn",
]);

export function needsPerson(call: Call): boolean {
  return (
    call.approval?.status === "pending" || awaitsResolution(call) || awaitsAnswer(call) || call.contradicted === true
  );
}

/** The inbox's card, in place. */
function OpenRequest({ call, onDone }: { call: Call; onDone: () => void }): ReactNode {
  const queries = useQueryClient();
  const { data: item, error } = useLiveQuery<InboxItem>(`/inbox/${call.id}`, ["inbox", "configuration"]);
  if (!item) return error ? <Callout tone="danger">{error.message}</Callout> : <Skeleton className="h-40" />;
  return (
    <>
      <RequestNotices item={item} />
      {item.kind === "question" && (
        <p className="text-base">
          <Untrusted text={item.headline} />
        </p>
      )}
      <CallOutcome call={item.call} runId={item.run.id} fate={item.fate} />
      <RequestFacts item={item} withClaim={false} />
      <RequestControls
        item={item}
        onDone={() => {
          onDone();
          return queries.invalidateQueries();
        }}
      />
    </>
  );
}

export function CallArguments({ call }: { call: Call }): ReactNode {
  return (
    <Part title="Arguments">
      {call.frozen ? (
        <ArgumentsView value={call.frozen.arguments} />
      ) : (
        <CodeBlock label="As proposed" code={call.raw ?? ""} />
      )}
    </Part>
  );
}

interface CallRecordProps extends Pick<CallCardProps, "call" | "output" | "omittedBytes"> {
  fate: Fate;
  /** Whether it is open because the reader opened it. */
  asked: boolean;
}

function CallRecord({ call, fate, output, omittedBytes, asked }: CallRecordProps): ReactNode {
  const { runId, open } = useRunScope();
  const venue = call.dispatch?.venue;
  const loaded = omittedBytes ? { ...call, evidence: undefined, lateEvidence: undefined } : call;
  return (
    <>
      {!(call.origin.kind === "apply" && call.preview) && <CallArguments call={call} />}
      {call.preview?.kind === "runner" && (
        <Part title="What approvers were shown">
          <RunnerPreview show={call.preview.show} />
        </Part>
      )}
      {call.judgement && call.judgement.verdict !== "allow" && (
        <Part title="Policy">
          <RuleMatches call={call} />
        </Part>
      )}
      <Votes votes={call.approval?.votes ?? []} />
      {output && call.status === "running" && (
        <Part title="Output so far">
          <TerminalOutput text={output} live />
        </Part>
      )}
      {call.status !== "denied" && <CallOutcome call={loaded} runId={runId} fate={fate} />}
      {omittedBytes !== undefined && <OmittedResult callId={call.id} bytes={omittedBytes} asked={asked} />}
      <div className="flex gap-2">
        <Button size="sm" onClick={() => open({ call: call.id })}>
          <ScanSearch /> Inspect
        </Button>
        {venue?.kind === "child" && (
          <ButtonLink size="sm" href={`/runs/${venue.runId}`}>
            <GitBranch /> Open the sub-agent's run
          </ButtonLink>
        )}
      </div>
    </>
  );
}

interface CallCardProps extends Pick<RunState, "pausedBy"> {
  call: Call;
  /** What the run waits for, while this call is open. */
  runWaiting?: RunState["waiting"];
  nested: boolean;
  /** It stays closed until the requests before it are dealt with. */
  deferred: boolean;
  output: string | undefined;
  /** The size of its result, while that is not loaded. */
  omittedBytes: number | undefined;
}

/** One call, updated in place. It is open while it needs attention, unless the reader has said otherwise. */
export const CallCard = memo(function CallCard(props: CallCardProps): ReactNode {
  const { call, pausedBy, runWaiting, nested, deferred, output, omittedBytes } = props;
  const fate = fateOf(call, { run: { pausedBy, waiting: runWaiting } });
  const { summaries } = useRunScope();
  const [chosen, choose] = useState<boolean>();
  const waiting = needsPerson(call);
  // What was typed into its form stays, even if someone else settles the call.
  const [typed, setTyped] = useState(false);
  const expanded =
    chosen ??
    (typed || (!deferred && !STARTS_CLOSED.has(fate.kind)) || (output !== undefined && call.status === "running"));
  // As it closes or shrinks, the cards below it move up.
  useLayoutEffect(() => (expanded ? holdDecidingButtons : undefined), [expanded, waiting]);
  const { dispatch, evidence } = call;
  const clearance = dispatch?.by.kind === "grant" ? "By grant" : "Approved";
  const note = ORIGINS[call.origin.kind] ?? (fate.approved && clearance);
  return (
    <div
      role="group"
      aria-label={`Call to ${call.tool}`}
      className={cn("rounded-lg border bg-surface", nested && "ml-5", waiting && "border-warning/50 shadow-xs")}
    >
      <button
        type="button"
        aria-expanded={expanded}
        onClick={() => choose(!expanded)}
        // It sticks, so that Approve is never on the screen without what it approves.
        className="sticky top-0 z-10 flex min-h-10 w-full items-center gap-2 rounded-[7px] bg-surface pr-2.5 pl-2 text-left hover:bg-subtle aria-expanded:rounded-b-none aria-expanded:border-b md:min-h-8.5"
      >
        <ChevronRight className={cn("size-3.5 shrink-0 text-muted transition-transform", expanded && "rotate-90")} />
        <span className="min-w-0 flex-1 truncate font-medium">
          <Untrusted
            text={headlineOf(call.tool, argumentsOf(call), summaries[call.tool])}
            className="whitespace-nowrap"
          />
        </span>
        {note && <span className="text-xs text-muted max-md:hidden">{note}</span>}
        {dispatch && evidence && (
          <span className="text-xs text-muted tabular-nums max-md:hidden">
            {formatDuration(evidence.at - dispatch.at)}
          </span>
        )}
        {call.facts && call.facts.effect !== "read" && (
          <StatusBadge
            kind="effect"
            value={call.facts.effect}
            className={cn(!waiting && "bg-transparent px-0 text-muted max-md:hidden")}
          />
        )}
        <FateBadge fate={fate} className={cn(expanded && fate.kind === "needs_approval" && "max-sm:sr-only")} />
      </button>
      {expanded && (
        <div className="space-y-4 p-3" onInput={() => setTyped(waiting || typed)}>
          {waiting || typed ? (
            <OpenRequest key={call.dispatch?.seq} call={call} onDone={() => setTyped(false)} />
          ) : (
            <CallRecord call={call} fate={fate} output={output} omittedBytes={omittedBytes} asked={chosen === true} />
          )}
        </div>
      )}
    </div>
  );
});
