import type { ReactNode } from "react";
import type { InboxItem } from "@/lib/runs/queries/inbox-item";
import { AnswerForm } from "./answer-form";
import { DecisionBar } from "./decision-bar";
import { ResolutionForm } from "./resolution-form";

/** What this person can do about an open request, or why they can do nothing. */
export function RequestControls({
  item,
  keys = false,
  onDone,
}: {
  item: InboxItem;
  keys?: boolean;
  onDone: () => unknown;
}): ReactNode {
  const { call } = item;
  if (!item.open) return null;
  if (item.refusal)
    return (
      <p role="status" className="py-2 text-muted">
        {item.refusal}
      </p>
    );
  if (item.kind === "unknown") return <ResolutionForm invocationId={call.id} onDone={onDone} />;
  if (item.kind === "question") return <AnswerForm runId={item.run.id} invocationId={call.id} onDone={onDone} />;
  return call.approval && <DecisionBar item={item} approval={call.approval} keys={keys} onDone={onDone} />;
}
