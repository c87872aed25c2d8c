import { TextLink } from "@/components/ui/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { RelativeTime } from "@/components/ui/relative-time";
import { Untrusted } from "@/components/ui/untrusted";
import type { RunnerView } from "@/lib/runners/runner-view";
import { CodingAgentDialog, RevokeRunner } from "./runner-actions";
import { RunnerOffer } from "./runner-offer";

const STATUSES: Record<RunnerView["status"], ReactNode> = {
  online: <Badge tone="success">Online</Badge>,
  offline: <Badge tone="warning">Offline</Badge>,
  new: <Badge>Never connected</Badge>,
  revoked: <Badge tone="danger">Revoked</Badge>,
};

function Advice({ status, finishing, lastSeenAt, pairingExpiresAt }: RunnerView): ReactNode {
  if (status === "online") return null;
  if (finishing)
    return <p className="text-muted">It is finishing its calls. New ones wait until it is started again.</p>;
  return (
    <p className="text-muted">
      {status === "revoked" && "Add a runner of the same name to bring its connections back."}
      {status === "offline" && lastSeenAt && (
        <>
          Last seen <RelativeTime value={lastSeenAt} />.{" "}
        </>
      )}
      {status === "offline" && "Runs that need it wait, and carry on when it is started again."}
      {status === "new" && pairingExpiresAt && (
        <>
          Pairing code expiry: <RelativeTime value={pairingExpiresAt} />.{" "}
        </>
      )}
      {status === "new" && "For another code or token, add a runner of the same name."}
    </p>
  );
}

export function RunnerCard({ runner, mayConfigure }: { runner: RunnerView; mayConfigure: boolean }): ReactNode {
  const { name, status, local, connections } = runner;
  const offer = status === "revoked" ? null : runner.offer;
  return (
    <Card role="group" aria-label={name} className="space-y-3 p-4">
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="text-base font-semibold wrap-anywhere">{name}</h2>
        {runner.finishing ? <Badge tone="warning">Stopping</Badge> : STATUSES[status]}
        {offer && <Untrusted text={`${offer.platform}${local ? ", started with Reins" : ""}`} className="text-muted" />}
        {mayConfigure && status !== "revoked" && (
          <div className="ml-auto flex gap-2">
            {offer?.folder && (
              <CodingAgentDialog runner={name} trigger={<Button size="sm">Make a coding agent</Button>} />
            )}
            <RevokeRunner name={name} local={local} />
          </div>
        )}
      </div>
      <Advice {...runner} />
      {offer && <RunnerOffer runner={runner} offer={offer} mayConfigure={mayConfigure} />}
      {connections.length > 0 && (
        <p className="flex flex-wrap gap-x-3 border-t pt-3">
          <span className="text-muted">Used by</span>
          {connections.map((connection) => (
            <TextLink key={connection.name} href={`/connections/${connection.name}`}>
              {connection.name}
            </TextLink>
          ))}
        </p>
      )}
    </Card>
  );
}
