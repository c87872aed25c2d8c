"use client";

import { parseAsBoolean, parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { toast } from "sonner";
import { DecisionDialogs } from "@/components/inbox/decision-dialogs";
import { cn } from "@/components/ui/cn";
import { Switch } from "@/components/ui/input";
import { Segments } from "@/components/ui/segments";
import { Skeleton } from "@/components/ui/skeleton";
import { messageOf } from "@/lib/base/errors";
import type { RunSurroundings } from "@/lib/runs/queries/run-page";
import { fateOf } from "@/lib/state/fate";
import { originRules } from "@/lib/state/origins";
import { CallInspector } from "./call-inspector";
import { Composer } from "./composer";
import { ForkDialog } from "./fork-dialog";
import { PromptSheet } from "./prompt-sheet";
import { RunContext, type RunScope } from "./run-context";
import { RunDetails } from "./run-details";
import { RunHeader } from "./run-header";
import { Transcript } from "./transcript";
import { useRunJournal } from "./use-run-journal";

const VIEW = {
  call: parseAsString,
  tab: parseAsString,
  prompt: parseAsInteger,
  fork: parseAsInteger,
  problems: parseAsBoolean.withDefault(false),
  view: parseAsStringLiteral(["transcript", "details"]).withDefault("transcript"),
};

const NO_PANEL = { call: null, tab: null, prompt: null, fork: null };

export function RunScreen({ around }: { around: RunSurroundings }): ReactNode {
  const { run, canSteer } = around;
  const { journal, connection, load } = useRunJournal(run.id, run.stopReason ? run.seq : undefined);
  const [{ call, prompt, fork, problems, view }, setView] = useQueryStates(VIEW);
  // As first rendered: `around` is replaced whenever any run changes.
  const [{ summaries }] = useState(around);
  const canFork = canSteer && originRules(run).forkable;
  const scope = useMemo(
    (): RunScope => ({
      runId: run.id,
      canFork,
      summaries,
      load,
      open: (panel) => void setView({ ...NO_PANEL, ...panel }),
    }),
    [run.id, canFork, summaries, load, setView],
  );
  const { state, omitted } = journal;
  const inspected = call && !omitted[call] ? state?.calls.get(call) : undefined;
  // A link may name a call from before the loaded steps.
  const missing = state && !inspected ? call : null;
  useEffect(() => {
    if (missing) load({ call: missing }).catch((error: unknown) => toast.error(messageOf(error)));
  }, [missing, load]);
  const close = (): void => void setView(NO_PANEL);
  const problemsSwitch = (
    <Switch label="Problems only" checked={problems} onChecked={(on) => void setView({ problems: on })} />
  );

  return (
    <RunContext value={scope}>
      <div className="flex h-full flex-col">
        <RunHeader around={around} state={state} connection={connection} />
        <div className="flex items-center justify-between gap-3 border-b px-4 py-1.5 md:px-6 xl:hidden">
          <Segments
            label="View"
            value={view}
            onChange={(value) => void setView({ view: value })}
            options={[
              { value: "transcript", label: "Transcript" },
              { value: "details", label: "Details" },
            ]}
          />
          {view === "transcript" && problemsSwitch}
        </div>
        <div className="flex min-h-0 flex-1">
          <div className={cn("flex min-w-0 flex-1 flex-col", view === "details" && "max-xl:hidden")}>
            {state ? (
              <DecisionDialogs>
                <Transcript
                  journal={journal}
                  state={state}
                  delegated={around.delegated}
                  forkedFrom={around.forks.from}
                  problemsOnly={problems}
                />
                {canSteer && <Composer state={state} />}
              </DecisionDialogs>
            ) : (
              <div
                role="status"
                aria-label="Loading"
                className="mx-auto w-full max-w-3xl space-y-3 py-5 pr-4 pl-8 md:px-12"
              >
                <Skeleton className="h-18" />
                <Skeleton className="w-2/3" />
                <Skeleton className="h-8" />
              </div>
            )}
          </div>
          <div
            role="region"
            aria-label="Details"
            className={cn(
              "relative w-full space-y-6 overflow-y-auto p-4 md:px-6 xl:w-80 xl:border-l xl:p-5",
              view !== "details" && "max-xl:hidden",
            )}
          >
            {state && (
              <RunDetails
                around={around}
                state={state}
                isWhole={journal.from === 1 && Object.keys(omitted).length === 0}
              />
            )}
            <div className="max-xl:hidden">{state && problemsSwitch}</div>
          </div>
        </div>
      </div>
      {/* The address can name several, and two dialogs would hide each other from a screen reader. */}
      {inspected && prompt === null && fork === null && (
        <CallInspector
          call={inspected}
          fate={fateOf(inspected, { run: state })}
          events={journal.events}
          onClose={close}
        />
      )}
      {prompt !== null && fork === null && <PromptSheet runId={run.id} step={prompt} onClose={close} />}
      {fork !== null && <ForkDialog runId={run.id} step={fork} onClose={close} />}
    </RunContext>
  );
}
