"use client";

import type { ReactNode } from "react";
import { decideProposalAction } from "@/app/(dashboard)/policies/actions";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { RelativeTime } from "@/components/ui/relative-time";
import { useAction } from "@/components/ui/use-action";
import type { Proposal } from "@/lib/catalog/policies/proposals";
import type { PolicyView } from "@/lib/catalog/policies/read-policies";
import { BacktestOutcome } from "./backtest-panel";
import { Loosenings, PolicyDiff } from "./policy-diff";
import { useBacktest } from "./use-backtest";

interface ProposalCardProps {
  proposal: Proposal;
  published: PolicyView | undefined;
  mayReject: boolean;
}

export function ProposalCard({ proposal, published, mayReject }: ProposalCardProps): ReactNode {
  const { id, policy, proposedBy, createdAt, loosenings, cannotApprove } = proposal;
  const backtest = useBacktest(policy, published?.version ?? 0);
  const approve = useAction(decideProposalAction, { success: "Approved and published", toastError: true });
  const reject = useAction(decideProposalAction, { success: "Rejected", toastError: true });
  return (
    <Card role="group" aria-label="Proposal" className="space-y-3 p-4">
      <div>
        <h2 className="text-base font-semibold">A change is waiting for a second person</h2>
        <p className="text-muted wrap-anywhere">
          Proposed by {proposedBy}, <RelativeTime value={createdAt} />. {cannotApprove}
        </p>
      </div>
      <Loosenings reasons={loosenings} />
      <PolicyDiff before={published?.policy} after={policy} />
      <BacktestOutcome backtest={backtest} />
      <div className="flex flex-wrap gap-2">
        <Button className="mr-auto" pending={backtest.running} onClick={backtest.run}>
          Backtest it
        </Button>
        {mayReject && (
          <Button pending={reject.pending} onClick={() => reject.run({ id, decision: "reject" })}>
            Reject
          </Button>
        )}
        <Button
          variant="primary"
          pending={approve.pending}
          disabledReason={cannotApprove ?? undefined}
          onClick={() => approve.run({ id, decision: "approve" })}
        >
          Approve and publish
        </Button>
      </div>
    </Card>
  );
}
