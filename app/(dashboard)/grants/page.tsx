import { KeyRound } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { revokeGrantAction } from "@/app/(dashboard)/inbox/actions";
import { type SearchProps, searchPage, searchValue } from "@/app/_server/search";
import { requireActor } from "@/app/_server/session";
import { FreeArguments } from "@/components/inbox/free-arguments";
import { LiveRefresh } from "@/components/shell/live-refresh";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { DeleteButton } from "@/components/ui/confirm";
import { EmptyState } from "@/components/ui/empty-state";
import { ArgumentsView } from "@/components/ui/json-view";
import { TextLink } from "@/components/ui/link";
import { Page, PageHeader } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { RelativeTime } from "@/components/ui/relative-time";
import { can } from "@/lib/access/actor";
import type { JsonObject } from "@/lib/base/json";
import { type GrantView, listGrants } from "@/lib/inbox/queries/grants";

export const metadata: Metadata = { title: "Grants" };

const ENDINGS = { revoked: "Revoked", used_up: "Used up", expired: "Expired" };

function GrantCard({ grant, revocable }: { grant: GrantView; revocable: boolean }): ReactNode {
  const { id, tool, agent, runId, status, usesLeft, maxUses } = grant;
  const narrowed = Object.keys(grant.arguments).length > 0;
  return (
    <Card className="space-y-2 p-4">
      <div className="flex items-start justify-between gap-3">
        <p className="wrap-anywhere">
          <span className="font-mono font-medium">{tool}</span> in{" "}
          {runId ? <TextLink href={`/runs/${runId}`}>one run</TextLink> : "any run"} of {agent ?? "a deleted agent"}
          {narrowed ? ", with these arguments:" : !grant.freeArguments && ", with any arguments"}
        </p>
        {status === "active" || status === "outdated" ? (
          <DeleteButton
            verb="Revoke"
            what={`the grant for ${tool}`}
            description="Calls that have not been sent will need approval again."
            confirm="Revoke the grant"
            success="Revoked"
            disabledReason={!revocable && "Auditors cannot revoke a grant."}
            action={revokeGrantAction}
            input={{ grantId: id }}
          />
        ) : (
          <Badge>{grant.runEnded ? "Run ended" : ENDINGS[status]}</Badge>
        )}
      </div>
      {status === "outdated" && (
        <p className="text-muted">
          <Badge>Outdated</Badge> Its tool has changed or is unavailable. It covers no calls unless that is undone.
        </p>
      )}
      {narrowed && <ArgumentsView value={grant.arguments as JsonObject} />}
      {(narrowed || grant.freeArguments) && <FreeArguments names={grant.freeArguments} />}
      <p className="text-xs text-muted">
        Granted by {grant.grantedBy ?? "a former member"}, <RelativeTime value={grant.createdAt} />
        {maxUses !== null && status === "active" && ` · ${usesLeft} of ${maxUses} calls left`}
        {status === "active" && (
          <>
            {" "}
            · expires <RelativeTime value={grant.expiresAt} />
          </>
        )}
      </p>
    </Card>
  );
}

export default async function GrantsPage(props: SearchProps): Promise<ReactNode> {
  const actor = await requireActor();
  const all = (await searchValue(props, "show")) === "all";
  const { data, nextCursor } = await listGrants(actor, {
    ...(await searchPage(props)),
    status: all ? undefined : "active",
  });
  return (
    <Page width="narrow">
      <LiveRefresh on={["configuration", "runs"]} />
      <PageHeader
        title="Grants"
        description="A grant lets similar calls go ahead without approval, for a limited time."
        back={{ href: "/inbox", label: "Inbox" }}
        actions={
          <ButtonLink href={all ? "/grants" : "/grants?show=all"}>
            {all ? "Hide past grants" : "Show past grants"}
          </ButtonLink>
        }
      />
      <div className="space-y-3">
        {data.map((grant) => (
          <GrantCard key={grant.id} grant={grant} revocable={can(actor, "stop")} />
        ))}
        {data.length === 0 && (
          <EmptyState
            icon={KeyRound}
            title={all ? "No grants yet" : "No active grants"}
            description="Choose “Allow similar” on a request to make one."
          />
        )}
        <Pager nextCursor={nextCursor} />
      </div>
    </Page>
  );
}
