import type { ReactNode } from "react";
import { stringify } from "yaml";
import { Callout } from "@/components/ui/callout";
import { DiffView } from "@/components/ui/diff-view";
import type { PolicyDocument } from "@/lib/policy/types";

/** A policy as it is written in a manifest. */
export function policyYaml(policy: PolicyDocument | undefined): string {
  return policy ? stringify(policy, { lineWidth: 0, aliasDuplicateObjects: false }) : "";
}

export function PolicyDiff({
  before,
  after,
}: {
  before: PolicyDocument | undefined;
  after: PolicyDocument;
}): ReactNode {
  return <DiffView before={policyYaml(before)} after={policyYaml(after)} />;
}

export function Loosenings({ reasons }: { reasons: string[] }): ReactNode {
  return (
    reasons.length > 0 && (
      <Callout tone="warning" title="This loosens the policy">
        <ul>
          {reasons.map((reason) => (
            <li key={reason}>{reason}</li>
          ))}
        </ul>
      </Callout>
    )
  );
}
