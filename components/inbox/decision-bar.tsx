"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Check, KeyRound, Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { decideApprovalAction } from "@/app/(dashboard)/inbox/actions";
import { useKey } from "@/components/shell/use-keys";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Textarea } from "@/components/ui/input";
import { Kbd } from "@/components/ui/kbd";
import { Untrusted } from "@/components/ui/untrusted";
import { useAction } from "@/components/ui/use-action";
import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import { shorten } from "@/lib/base/text";
import { type Approval, type Call, signOffTermsOf } from "@/lib/gate/call";
import { quorumOf } from "@/lib/policy/terms";
import type { InboxItem } from "@/lib/runs/queries/inbox-item";
import { EditDialog } from "./edit-dialog";
import { GrantDialog } from "./grant-dialog";

interface DecisionBarProps {
  item: InboxItem;
  approval: Approval;
  /** Only where one request is on the screen. */
  keys: boolean;
  onDone: () => unknown;
}

function whyNoGrant(call: Call, { terms }: Approval): string | undefined {
  if (quorumOf(terms) > 1) return "A grant never stands in for several people.";
  if (signOffTermsOf(call)) return "A sign-off is given each time.";
  return call.origin.kind === "edit" ? "A grant cannot be made from an edited call." : undefined;
}

export function DecisionBar({ item, approval, keys, onDone }: DecisionBarProps): ReactNode {
  const queries = useQueryClient();
  const [asking, setAsking] = useState<"approve" | "reject" | "edit" | "grant">();
  const subject = { approvalId: approval.id, inputHash: item.call.inputHash ?? "" };
  const approve = useAction(decideApprovalAction, {
    success: "Approved",
    toastError: true,
    onSuccess: onDone,
    onError: () => queries.invalidateQueries(),
  });
  const fixed = item.call.origin.kind === "probe" && "A completion check was fixed when the run started.";
  const close = (): void => setAsking(undefined);
  useKey("a", () => setAsking("approve"), keys);
  useKey("r", () => setAsking("reject"), keys);
  useKey("e", () => setAsking("edit"), keys && !fixed);

  return (
    <div className="grid grid-cols-2 gap-x-6 gap-y-1 md:flex md:flex-wrap md:gap-2">
      <Button size="lg" className="max-md:order-1" onClick={() => setAsking("reject")}>
        Reject {keys && <Kbd>R</Kbd>}
      </Button>
      <Button size="lg" variant="ghost" disabledReason={fixed} onClick={() => setAsking("edit")}>
        <Pencil /> Edit {keys && <Kbd>E</Kbd>}
      </Button>
      <Button
        size="lg"
        variant="ghost"
        disabledReason={whyNoGrant(item.call, approval)}
        onClick={() => setAsking("grant")}
      >
        <KeyRound /> Allow similar
      </Button>
      <Button
        size="lg"
        variant="primary"
        className="max-md:order-2 md:ml-auto"
        pending={approve.pending}
        onClick={(event) => {
          // The second half of a double click could land on the next request.
          if (event.detail <= 1) approve.run({ ...subject, decision: "approve" });
        }}
      >
        {!approve.pending && <Check />} Approve {keys && <Kbd>A</Kbd>}
      </Button>
      {(asking === "approve" || asking === "reject") && (
        <Confirm
          open
          onOpenChange={close}
          title={asking === "approve" ? "Approve this call?" : "Reject this call?"}
          description={<Untrusted text={shorten(item.headline, DASHBOARD_LIMITS.headlineChars)} />}
          confirm={asking === "approve" ? "Approve the call" : "Reject the call"}
          danger={asking === "reject"}
          action={(data) =>
            decideApprovalAction({ ...subject, decision: asking, note: textOf(data, "note") || undefined })
          }
          success={asking === "approve" ? "Approved" : "Rejected"}
          onSuccess={onDone}
        >
          <Field
            name="note"
            optional
            label={asking === "approve" ? "Note for the record" : "Note to the agent"}
            hint={asking === "reject" && "The agent reads this and carries on. Say what it should do instead."}
          >
            <Textarea />
          </Field>
        </Confirm>
      )}
      {asking === "edit" && <EditDialog item={item} subject={subject} onClose={close} onDone={onDone} />}
      {asking === "grant" && <GrantDialog item={item} subject={subject} onClose={close} onDone={onDone} />}
    </div>
  );
}
