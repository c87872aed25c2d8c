import { Bot } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireActor } from "@/app/_server/session";
import { NewRunForm } from "@/components/runs/new-run-form";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, PageHeader } from "@/components/ui/page";
import { listStartableAgents } from "@/lib/runs/queries/run-page";

export const metadata: Metadata = { title: "New run" };

export default async function NewRunPage(): Promise<ReactNode> {
  const agents = await listStartableAgents(await requireActor("run"));
  return (
    <Page width="narrow">
      <PageHeader title="New run" back={{ href: "/runs", label: "Runs" }} />
      {agents.length > 0 ? (
        <NewRunForm agents={agents} />
      ) : (
        <EmptyState
          icon={Bot}
          title="No agent to run yet"
          description="Publish an agent that has a model or a playbook first."
          action={
            <ButtonLink href="/agents" variant="primary">
              Go to agents
            </ButtonLink>
          }
        />
      )}
    </Page>
  );
}
