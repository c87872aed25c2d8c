import type { Metadata } from "next";
import type { ReactNode } from "react";
import { comparedVersions } from "@/app/_server/compared-versions";
import { searchPage, type SearchProps } from "@/app/_server/search";
import { orErrorPage, requireActor } from "@/app/_server/session";
import { RollBack } from "@/components/agents/agent-buttons";
import { AgentHeader } from "@/components/agents/agent-header";
import { CompareVersions } from "@/components/changes/compare-versions";
import { ConfigDiff } from "@/components/changes/config-diff";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { Page } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { RelativeTime } from "@/components/ui/relative-time";
import { can } from "@/lib/access/actor";
import { firstItems, type PageQuery } from "@/lib/base/page";
import { type AgentVersionView, getAgent, listAgentVersions } from "@/lib/catalog/agents/read-agents";

export const metadata: Metadata = { title: "Versions" };

const SHOWN_VERSIONS = 20;

const comparable = (version: AgentVersionView | undefined): object | undefined =>
  version && { ...version.config, exposed: version.exposed };

export default async function AgentVersionsPage(
  props: SearchProps & { params: Promise<{ name: string }> },
): Promise<ReactNode> {
  const actor = await requireActor();
  const agent = await orErrorPage(getAgent(actor, await props.params));
  const list = (query: PageQuery): ReturnType<typeof listAgentVersions> =>
    listAgentVersions(actor, { ...query, name: agent.name });
  // One more, for the last one shown to be compared with.
  const data = await Array.fromAsync(firstItems({ ...(await searchPage(props)), limit: SHOWN_VERSIONS + 1 }, list));
  const compared = await comparedVersions(props, list);
  const shown = data.slice(0, SHOWN_VERSIONS);
  return (
    <Page>
      <AgentHeader actor={actor} agent={agent} />
      <CompareVersions latest={agent.current?.version ?? 0}>
        {compared && <ConfigDiff before={comparable(compared[0])} after={comparable(compared[1])} />}
      </CompareVersions>
      <Card className="divide-y">
        {shown.map(({ id, version, createdBy, createdAt }, index) => (
          <div key={id} id={`v${version}`} className="space-y-1 px-4 py-3">
            <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
              <h2 className="font-medium max-sm:flex-1">Version {version}</h2>
              <p className="min-w-0 flex-1 text-muted wrap-anywhere max-sm:order-last max-sm:basis-full">
                by {createdBy}, <RelativeTime value={createdAt} />
              </p>
              {id === agent.current?.id ? (
                <Badge tone="success">Current</Badge>
              ) : (
                can(actor, "configure") && <RollBack name={agent.name} version={version} />
              )}
            </div>
            <Disclosure summary={version === 1 ? "Its settings" : "What changed"} open={index === 0 && !compared}>
              <ConfigDiff before={comparable(data[index + 1])} after={comparable(data[index])} />
            </Disclosure>
          </div>
        ))}
        {shown.length === 0 && <p className="px-4 py-3 text-muted">No version is published yet.</p>}
      </Card>
      <Pager nextCursor={data.length > SHOWN_VERSIONS ? String(shown.at(-1)?.version) : null} />
    </Page>
  );
}
