"use client";

import { TextLink } from "@/components/ui/link";
import { type ReactNode, use } from "react";
import { SaveCase } from "@/components/regression/case-buttons";
import { IsStaff, StaffLink, StaffOnly } from "@/components/shell/staff";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { formatCount, formatDuration, formatUsd } from "@/components/ui/format";
import { BackLink } from "@/components/ui/page";
import { StatusBadge } from "@/components/ui/status-badge";
import { Untrusted } from "@/components/ui/untrusted";
import { useNow } from "@/components/ui/use-now";
import type { RunSurroundings } from "@/lib/runs/queries/run-page";
import { isWorkflowId, originRules } from "@/lib/state/origins";
import { type RunState, statusOf } from "@/lib/state/run-state";
import { isStuck } from "@/lib/state/stuck";
import { remediesFor, type Remedy, WAITS } from "./causes";
import { Cost } from "./cost";
import { CancelRun, RunControls } from "./run-controls";
import { TakeoverButton } from "./takeover-button";
import type { StreamStatus } from "./use-run-journal";

const CONNECTIONS = { connecting: "Connecting", live: "Live", reconnecting: "Reconnecting", finished: "Finished" };

function Waiting({ waiting, remedies }: { waiting: NonNullable<RunState["waiting"]>; remedies: Remedy[] }): ReactNode {
  const [now, staff] = [useNow(), use(IsStaff)];
  return (
    <p role="status" className="border-b bg-warning-soft px-4 py-1.5 wrap-anywhere md:px-6">
      <span className="font-medium text-warning">{WAITS[waiting.on].sentence}</span>
      {now !== undefined && now - waiting.at >= 60_000 && (
        <span aria-hidden className="text-warning">
          {" "}
          · {formatDuration(now - waiting.at)}
        </span>
      )}
      {waiting.reason && (
        <>
          {" "}
          · <Untrusted text={waiting.reason} />
        </>
      )}
      {remedies
        .filter(({ href }) => staff || href.startsWith("/runs/"))
        .map(({ href, label }) => (
          <TextLink key={href} href={href} className="ml-3 inline-block">
            {label}
          </TextLink>
        ))}
    </p>
  );
}

interface RunHeaderProps {
  around: RunSurroundings;
  /** Until the journal has arrived, the row stands in. */
  state: RunState | undefined;
  connection: StreamStatus;
}

export function RunHeader({ around, state, connection }: RunHeaderProps): ReactNode {
  const { run, agent } = around;
  const { steps, costUsd, unpriced } = state ?? run;
  const isWorkflow = isWorkflowId(run.agentId);
  const stuck = isStuck(run);
  const status = state && !stuck ? statusOf(state) : run.status;
  const verification = state?.ended?.verification ?? run.verification;
  const budget = Math.min(agent.limits.usd ?? Infinity, state?.created.lineage.at(-1)?.usd ?? Infinity);
  return (
    <div>
      <div className="space-y-1 border-b px-4 pt-2 pb-3 md:px-6">
        <div className="flex min-h-8 flex-wrap items-center justify-between gap-x-1.5">
          <BackLink
            {...(run.parentId
              ? { href: `/runs/${run.parentId}`, label: run.origin === "stage" ? "Workflow" : "Parent run" }
              : { href: "/runs", label: "Runs" })}
          />
          {state && around.canBuild && <TakeoverButton state={state} />}
          {stuck && around.canSteer && <CancelRun runId={run.id} />}
          {!stuck && state && around.canSteer && <RunControls state={state} around={around} />}
          {state?.ended && around.canBuild && originRules(run).replayable && <SaveCase runId={run.id} />}
        </div>
        <h1 className="truncate text-lg font-semibold tracking-tight">
          <Untrusted text={run.title || "Untitled"} className="whitespace-nowrap" />
        </h1>
        <div className="flex flex-wrap items-center gap-x-3.5 gap-y-1 text-muted">
          <span role="status" aria-label="Run status" className="flex gap-1.5">
            {state?.cancelling && !state.ended ? (
              <Badge tone="warning">Stopping</Badge>
            ) : (
              <StatusBadge kind="run" value={status} />
            )}
            {state?.pausedBy && !state.ended && <Badge title={`By ${state.pausedBy.email}`}>Paused</Badge>}
            {status === "completed" && verification && verification !== "none" && (
              <StatusBadge kind="verification" value={verification} />
            )}
          </span>
          <StaffLink
            href={`/${isWorkflow ? "workflows" : "agents"}/${agent.name}`}
            className="hover:text-fg hover:underline"
          >
            {agent.name} v{agent.version}
          </StaffLink>
          <span className="max-md:hidden empty:hidden">{state?.model ?? agent.model}</span>
          {!isWorkflow && <span className="tabular-nums max-md:hidden">{formatCount(steps, "step")}</span>}
          <span className="tabular-nums max-sm:hidden">
            <Cost costUsd={costUsd} unpriced={unpriced} />
            {budget < Infinity && ` of ${formatUsd(budget)}`}
          </span>
          <StaffOnly>
            <TextLink href={`/runs/${run.id}/report`}>Report</TextLink>
          </StaffOnly>
          <span
            role="status"
            aria-label="Connection"
            className={cn(
              "ml-auto flex items-center gap-1.5 text-xs",
              connection === "reconnecting" && "text-warning",
              connection === "finished" && "max-md:hidden",
            )}
          >
            <span className={cn("size-1.5 rounded-full", connection === "live" ? "bg-success" : "bg-current")} />
            {CONNECTIONS[connection]}
          </span>
        </div>
      </div>
      {stuck && (
        <p role="alert" className="border-b bg-danger-soft px-4 py-1.5 md:px-6">
          {run.reason}
        </p>
      )}
      {!stuck && state?.waiting && <Waiting waiting={state.waiting} remedies={remediesFor(state, around.family)} />}
      {state && status === "queued" && (
        <p role="status" className="border-b bg-subtle px-4 py-1.5 text-muted md:px-6">
          It starts when a worker is free and the session's earlier runs have ended.
        </p>
      )}
    </div>
  );
}
