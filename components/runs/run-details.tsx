import type { ReactNode } from "react";
import { Part } from "@/components/calls/part";
import { RunFiles } from "@/components/runners/run-files";
import { Fact, Facts } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { CopyButton } from "@/components/ui/copy-button";
import { formatDuration, formatUsd } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { RelativeTime } from "@/components/ui/relative-time";
import { StatusBadge } from "@/components/ui/status-badge";
import { Untrusted } from "@/components/ui/untrusted";
import { EndUserName } from "@/components/calls/end-user-name";
import type { RunLine } from "@/lib/runs/queries/run-list";
import type { RunSurroundings } from "@/lib/runs/queries/run-page";
import type { RunState } from "@/lib/state/run-state";
import { Cost } from "./cost";
import { CriteriaList } from "./criteria-list";
import { Callout } from "@/components/ui/callout";
import { Forks } from "./forks";
import { HarnessSessions } from "./harness-sessions";
import { latestResults } from "./run-ending";
import { useFileChanges } from "./use-file-changes";

function count(value: number): string {
  return value.toLocaleString("en-US");
}

function Limit({ text }: { text: string | false }): ReactNode {
  return text && <span className="text-muted"> of {text}</span>;
}

function RunLinks({ runs, all = [], current }: { runs: RunLine[]; all?: RunLine[]; current: string }): ReactNode {
  return (
    <ul className="space-y-px [&_ul]:ml-2.5 [&_ul]:border-l [&_ul]:pl-3">
      {runs.map((run) => {
        const children = all.filter(({ parentId }) => parentId === run.id);
        return (
          <li key={run.id}>
            <Link
              href={`/runs/${run.id}`}
              aria-current={run.id === current ? "page" : undefined}
              className={cn(
                "-mx-1.5 flex min-h-8 items-center gap-2 rounded-md px-1.5 hover:bg-hover",
                run.id === current && "bg-subtle font-medium",
              )}
            >
              <span className="min-w-0 flex-1 truncate">
                {run.parentId && <span className="text-muted">{run.agentName} · </span>}
                <Untrusted text={run.title || "Untitled"} className="whitespace-nowrap" />
              </span>
              <StatusBadge kind="run" value={run.status} />
            </Link>
            {children.length > 0 && <RunLinks runs={children} all={all} current={current} />}
          </li>
        );
      })}
    </ul>
  );
}

interface RunDetailsProps {
  around: RunSurroundings;
  state: RunState;
  /** Whether the page holds all of the journal. */
  isWhole: boolean;
}

export function RunDetails({ around, state, isWhole }: RunDetailsProps): ReactNode {
  const files = useFileChanges(state, isWhole);
  const {
    run,
    agent: { limits, model },
    session,
    family,
    delegated,
  } = around;
  const delegatedTokens = delegated.inputTokens + delegated.outputTokens;
  const { created, started, waiting } = state;
  const checkout = created.origin.kind === "gateway" ? created.origin : undefined;
  const workedMs = started ? (waiting?.at ?? state.at) - started.at - state.waitedMs : 0;
  return (
    <>
      <Facts className="tabular-nums">
        {state.endUser && (
          <Fact label="End user">
            <EndUserName endUser={state.endUser} />
          </Fact>
        )}
        <Fact label="Started by">{run.requesterEmail}</Fact>
        {checkout?.repository && (
          <Fact label="Repository">
            <Untrusted text={checkout.repository} />
          </Fact>
        )}
        {checkout?.branch && (
          <Fact label="Branch">
            <Untrusted text={checkout.branch} />
          </Fact>
        )}
        <Fact label="Started">
          <RelativeTime value={created.at} />
        </Fact>
        {model && <Fact label="Model">{state.model ?? model}</Fact>}
        <Fact label="Active time">
          {formatDuration(Math.max(0, workedMs))}
          <Limit text={limits.seconds !== undefined && formatDuration(limits.seconds * 1000)} />
        </Fact>
        <Fact label="Steps">
          {count(state.steps)}
          <Limit text={!state.relayed && count(limits.steps)} />
        </Fact>
        <Fact label="Tokens">
          {count(state.inputTokens + state.outputTokens + delegatedTokens)}
          <Limit text={limits.tokens !== undefined && count(limits.tokens)} />
          {delegatedTokens > 0 && <p className="text-xs text-muted">{count(delegatedTokens)} by sub-agents</p>}
        </Fact>
        <Fact label="Cost">
          <Cost costUsd={state.costUsd} unpriced={state.unpriced} />
          <Limit text={limits.usd !== undefined && formatUsd(limits.usd)} />
        </Fact>
        <Fact label="Id">
          <span className="-my-1 flex items-center">
            <span className="truncate font-mono text-xs">{run.id}</span>
            <CopyButton value={run.id} label="Copy the id" />
          </span>
        </Fact>
      </Facts>
      {created.criteria.length > 0 && (
        <Part title="Criteria">
          <CriteriaList criteria={created.criteria} results={latestResults(state)} />
        </Part>
      )}
      {files.error && (
        <Callout tone="danger">Earlier changes to files could not be loaded: {files.error.message}</Callout>
      )}
      <RunFiles runId={run.id} changes={[...files.changes, ...delegated.fileChanges]} />
      <HarnessSessions state={state} rendered={around.harness} />
      {family.length > 1 && (
        <Part title={created.partOf ? "Workflow" : "Sub-agents"}>
          <RunLinks runs={family.filter(({ parentId }) => !parentId)} all={family} current={run.id} />
        </Part>
      )}
      <Forks forks={around.forks.made} />
      {session.length > 1 && (
        <Part title="Runs in this session">
          <RunLinks runs={session} current={run.id} />
        </Part>
      )}
    </>
  );
}
