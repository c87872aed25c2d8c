"use client";

import { Cpu, Pause, Play, Square } from "lucide-react";
import { type ReactNode, useId } from "react";
import { cancelRunAction, pauseRunAction, switchModelAction } from "@/app/(dashboard)/runs/actions";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input, Options } from "@/components/ui/input";
import { useAction } from "@/components/ui/use-action";
import type { RunSurroundings } from "@/lib/runs/queries/run-page";
import { originRules } from "@/lib/state/origins";
import type { RunState } from "@/lib/state/run-state";

export function CancelRun({ runId }: { runId: string }): ReactNode {
  return (
    <Confirm
      trigger={
        <Button size="sm">
          <Square /> Cancel run
        </Button>
      }
      title="Cancel this run?"
      description="Its sub-agents stop too, and waiting calls are withdrawn. A call that has been sent cannot be taken back."
      confirm="Cancel the run"
      cancel="Keep it running"
      danger
      action={() => cancelRunAction({ runId })}
    />
  );
}

export function RunControls({ state, around }: { state: RunState; around: RunSurroundings }): ReactNode {
  const { id: runId, paused, cancelling } = state;
  const modelsId = useId();
  const toggle = useAction(pauseRunAction, { toastError: true });
  const model = state.model ?? around.agent.model;
  if (state.ended) return null;
  if (cancelling)
    return (
      <Button size="sm" pending>
        Stopping
      </Button>
    );
  return (
    <div className="flex gap-1.5">
      {model && around.canBuild && originRules(state).planner === "reins" && (
        <FormDialog
          trigger={
            <Button size="sm" variant="ghost">
              <Cpu className="max-md:hidden" /> Switch model
            </Button>
          }
          title="Switch the model"
          description="The new model takes over at the next step, with the history so far. Calls that have not been sent are withdrawn."
          confirm="Switch the model"
          success="Model switched"
          action={(data) => switchModelAction({ runId, model: textOf(data, "model") })}
        >
          <Field
            label="Model"
            name="model"
            hint={`The provider's name, a slash, then the model's id. It is ${model} now.`}
          >
            <Input required list={modelsId} autoComplete="off" className="font-mono" />
          </Field>
          <datalist id={modelsId}>
            <Options values={around.models} />
          </datalist>
        </FormDialog>
      )}
      <Button size="sm" pending={toggle.pending} onClick={() => toggle.run({ runId, paused: !paused })}>
        {paused ? (
          <>
            <Play /> Resume
          </>
        ) : (
          <>
            <Pause /> Pause
          </>
        )}
      </Button>
      <CancelRun runId={runId} />
    </div>
  );
}
