import { Eraser } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { orErrorPage, requireActor } from "@/app/_server/session";
import { RunScreen } from "@/components/runs/run-screen";
import { LiveRefresh } from "@/components/shell/live-refresh";
import { StaffOnly } from "@/components/shell/staff";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, PageHeader } from "@/components/ui/page";
import { WorkflowRun } from "@/components/workflows/workflow-run";
import { currentAuthority } from "@/lib/authority/authority";
import type { JsonObject } from "@/lib/base/json";
import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import { firstItems } from "@/lib/base/page";
import { shorten } from "@/lib/base/text";
import { describeCall } from "@/lib/catalog/describe-call";
import { listApprovals, listApprovalsSchema } from "@/lib/inbox/queries/approvals";
import { getRunSurroundings } from "@/lib/runs/queries/run-page";
import { listStages } from "@/lib/runs/queries/stages";
import { isWorkflowId } from "@/lib/state/origins";

export const metadata: Metadata = { title: "Run" };

export default async function RunPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const actor = await requireActor("readOwn");
  const around = await orErrorPage(getRunSurroundings(actor, await params));
  if (around.erased) {
    return (
      <Page width="narrow">
        <PageHeader title={`A run of ${around.agent.name}`} back={{ href: "/runs", label: "Runs" }} />
        <EmptyState
          icon={Eraser}
          title="This session's content has been erased"
          description="Its events and their hashes remain, so the record still verifies."
          action={
            <StaffOnly>
              <ButtonLink href={`/runs/${around.run.id}/report`}>See what remains</ButtonLink>
            </StaffOnly>
          }
        />
      </Page>
    );
  }
  const runId = around.run.id;
  if (isWorkflowId(around.run.agentId)) {
    const [stages, { tools }] = await Promise.all([listStages(actor, { runId }), currentAuthority(actor.workspaceId)]);
    const pending = listApprovalsSchema.parse({ runId, status: "pending" });
    const requests = await Array.fromAsync(
      firstItems(pending, (query) => listApprovals(actor, { ...pending, ...query })),
      ({ id, runId: of, tool, arguments: args }) => ({
        id,
        runId: of,
        headline: shorten(
          describeCall(tools.get(tool) ?? { id: tool }, (args ?? {}) as JsonObject),
          DASHBOARD_LIMITS.headlineChars,
        ),
      }),
    );
    return (
      <>
        <LiveRefresh on={["runs", "inbox"]} />
        <WorkflowRun key={runId} around={around} stages={stages} requests={requests} />
      </>
    );
  }
  return (
    <>
      <LiveRefresh on={["runs", "configuration"]} />
      <RunScreen key={around.run.id} around={around} />
    </>
  );
}
