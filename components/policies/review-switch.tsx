"use client";

import type { ReactNode } from "react";
import { setReviewLooseningAction } from "@/app/(dashboard)/policies/actions";
import { Switch } from "@/components/ui/input";
import { useAction } from "@/components/ui/use-action";

export function ReviewSwitch({ on, editable }: { on: boolean; editable: boolean }): ReactNode {
  const save = useAction(setReviewLooseningAction, { success: "Saved", toastError: true });
  return (
    <Switch
      label="Loosening a policy needs a second person"
      hint={`A change that might let more through waits until another builder or owner approves it. This holds for manifests too. Taking a guard off an agent or a tool then needs an owner.${editable ? "" : " Only an owner can change this."}`}
      checked={on}
      disabled={!editable || save.pending}
      onChange={({ target }) => save.run({ on: target.checked })}
    />
  );
}
