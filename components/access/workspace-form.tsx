"use client";

import type { ReactNode } from "react";
import { updateWorkspaceAction } from "@/app/(dashboard)/settings/actions";
import { Field } from "@/components/ui/field";
import { Form, SubmitButton, textOf } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { useAction } from "@/components/ui/use-action";
import type { WorkspaceView } from "@/lib/access/workspaces";

export function WorkspaceForm({
  name,
  settings,
  readOnly,
}: Pick<WorkspaceView, "name" | "settings"> & { readOnly: boolean }): ReactNode {
  const save = useAction(updateWorkspaceAction, { success: "Workspace saved" });

  function submit(data: FormData): void {
    const budget = textOf(data, "settings.monthlyBudgetUsd");
    save.run({ name: textOf(data, "name"), settings: { monthlyBudgetUsd: budget ? Number(budget) : null } });
  }

  return (
    <Form status={save} onSubmit={submit}>
      <fieldset disabled={readOnly} className="space-y-4">
        <Field label="Name" name="name">
          <Input required defaultValue={name} className="max-w-sm" />
        </Field>
        <Field
          label="Monthly model budget (USD)"
          name="settings.monthlyBudgetUsd"
          optional
          hint="For all runs together in a calendar month (UTC). When it is spent, runs wait until you raise it."
        >
          <Input
            type="number"
            min={0}
            step="any"
            placeholder="No limit"
            defaultValue={settings.monthlyBudgetUsd}
            className="max-w-40"
          />
        </Field>
      </fieldset>
      {!readOnly && <SubmitButton>Save workspace</SubmitButton>}
    </Form>
  );
}
