"use client";

import { type ReactNode, useState } from "react";
import { editApprovalAction } from "@/app/(dashboard)/inbox/actions";
import { Part } from "@/components/calls/part";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { DiffView } from "@/components/ui/diff-view";
import { Field } from "@/components/ui/field";
import { Form, SubmitButton, textOf } from "@/components/ui/form";
import { Input, Switch, Textarea } from "@/components/ui/input";
import { useAction } from "@/components/ui/use-action";
import { argumentsOf } from "@/lib/gate/call";
import { draftsOf, jsonOf, problemOf } from "./argument-drafts";
import { DraftField } from "./draft-field";
import type { CardDialogProps } from "./grant-dialog";

function pretty(json: string): string {
  return JSON.stringify(JSON.parse(json), null, 2);
}

export function EditDialog({ item, subject, onClose, onDone }: CardDialogProps): ReactNode {
  const args = argumentsOf(item.call);
  const before = JSON.stringify(args, null, 2);
  const [drafts, setDrafts] = useState(() => draftsOf(args, item.input));
  const [source, setSource] = useState<string>();
  const save = useAction(editApprovalAction, {
    success: "Edited and approved",
    onSuccess: () => {
      onClose();
      return onDone();
    },
  });

  const sourceProblem = problemOf({ path: [], type: "json", text: source, removable: false });
  const valid = source === undefined ? !drafts.some(problemOf) : !sourceProblem;
  const json = source ?? jsonOf(drafts);
  const after = valid ? pretty(json) : before;
  const blocked = valid ? after === before && "Nothing has changed yet." : "Fix the marked fields first.";

  return (
    <Dialog
      open
      wide
      onOpenChange={onClose}
      title="Edit the call"
      description="The edit is judged again, with your approval and nobody else's. The agent is told what you changed."
    >
      <Form
        status={save}
        onSubmit={(data) =>
          !blocked &&
          save.run({ ...subject, arguments: JSON.parse(json) as typeof args, note: textOf(data, "note") || undefined })
        }
      >
        {source === undefined ? (
          drafts.map((draft, index) => (
            <DraftField
              key={index}
              draft={draft}
              onChange={(text) => setDrafts(drafts.with(index, { ...draft, text }))}
            />
          ))
        ) : (
          <Field label="Arguments" error={sourceProblem}>
            <Textarea
              value={source}
              onChange={(event) => setSource(event.target.value)}
              spellCheck={false}
              className="font-mono"
            />
          </Field>
        )}
        <Switch
          label="Edit as JSON"
          checked={source !== undefined}
          disabled={!valid || !after.startsWith("{")}
          onChange={() => {
            setDrafts(draftsOf(JSON.parse(after) as typeof args, item.input));
            setSource(source === undefined ? after : undefined);
          }}
        />
        {after !== before && (
          <Part title="Your changes">
            <DiffView before={before} after={after} />
          </Part>
        )}
        <Field name="note" label="Note to the agent" optional>
          <Input autoComplete="off" />
        </Field>
        <DialogFooter>
          <SubmitButton disabledReason={blocked}>Approve with changes</SubmitButton>
        </DialogFooter>
      </Form>
    </Dialog>
  );
}
