"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { createGrantAction } from "@/app/(dashboard)/inbox/actions";
import { Confirm } from "@/components/ui/confirm";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Checkbox, Input, Radio, Select } from "@/components/ui/input";
import { Untrusted } from "@/components/ui/untrusted";
import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import { shorten } from "@/lib/base/text";
import { argumentsOf } from "@/lib/gate/call";
import type { InboxItem } from "@/lib/runs/queries/inbox-item";

const HOUR = 3600;
const DURATIONS = {
  "15 minutes": HOUR / 4,
  "1 hour": HOUR,
  "8 hours": 8 * HOUR,
  "1 day": 24 * HOUR,
  "7 days": 7 * 24 * HOUR,
  "30 days": 30 * 24 * HOUR,
};

export interface CardDialogProps {
  item: InboxItem;
  subject: { approvalId: string; inputHash: string };
  onClose: () => void;
  onDone: () => unknown;
}

/** It starts as narrow as a grant can be. Each widening is a person's own choice. */
export function GrantDialog({ item: { call, run }, subject, onClose, onDone }: CardDialogProps): ReactNode {
  const args = Object.entries(argumentsOf(call));
  const policy = call.judgement?.matches[0]?.policy;
  return (
    <Confirm
      open
      onOpenChange={onClose}
      title={`Allow similar calls to ${call.tool}`}
      description="This call goes ahead, and others like it need no approval for a while. A grant never overrides a denial, a limit or a quorum."
      confirm="Approve and grant"
      success="Granted"
      onSuccess={onDone}
      action={(data) =>
        createGrantAction({
          ...subject,
          scope: textOf(data, "scope") === "agent" ? "agent" : "run",
          seconds: Number(textOf(data, "seconds")),
          sameArguments: args.filter((_, index) => data.has(`same-${index}`)).map(([name]) => name),
          maxUses: textOf(data, "maxUses") ? Number(textOf(data, "maxUses")) : undefined,
        })
      }
    >
      <fieldset className="space-y-2">
        <legend className="font-medium">Where it applies</legend>
        <Radio name="scope" value="run" label="This run only" defaultChecked />
        <Radio name="scope" value="agent" label={`Any run of ${run.agent}`} />
      </fieldset>
      {args.length > 0 && (
        <fieldset className="min-w-0 space-y-2">
          <legend className="font-medium">Only when these stay the same</legend>
          {args.map(([name, value], index) => (
            <Checkbox
              key={name}
              name={`same-${index}`}
              defaultChecked
              label={
                <Untrusted
                  className="font-mono text-xs"
                  text={shorten(`${name} = ${JSON.stringify(value)}`, DASHBOARD_LIMITS.headlineChars)}
                />
              }
            />
          ))}
          <p className="text-xs text-muted">Any other argument can have any value.</p>
        </fieldset>
      )}
      <div className="grid grid-cols-2 gap-3">
        <Field label="Lasts" name="seconds">
          <Select defaultValue={HOUR}>
            {Object.entries(DURATIONS).map(([label, seconds]) => (
              <option key={label} value={seconds}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Calls at most" name="maxUses" optional hint="This one included.">
          <Input type="number" min={1} defaultValue={10} />
        </Field>
      </div>
      <p className="text-xs text-muted">
        To stop being asked for good,{" "}
        <Link prefetch={false} href={policy ? `/policies/${policy}` : "/policies"} className="link">
          change the policy
        </Link>
        .
      </p>
    </Confirm>
  );
}
