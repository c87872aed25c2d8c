import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { formatCount } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import type { Integrity } from "@/lib/audit/reports/integrity";

export function IntegrityStatus({ integrity, action }: { integrity: Integrity; action?: ReactNode }): ReactNode {
  const { checkpoint, holds, unsealedRuns } = integrity;
  if (!checkpoint) {
    return (
      <Callout tone="neutral" title="Nothing is sealed yet" action={action}>
        A worker signs the first checkpoint within a minute.
      </Callout>
    );
  }
  if (!holds) {
    return (
      <Callout tone="danger" title="The log does not match its latest checkpoint" action={action}>
        The database has been damaged or altered. Tell whoever runs this install.
      </Callout>
    );
  }
  return (
    <Callout tone="success" title="The latest checkpoint holds" action={action}>
      It was signed <RelativeTime value={checkpoint.at} />.
      {unsealedRuns > 0 && ` The next one will cover newer events of ${formatCount(unsealedRuns, "run")}.`}
    </Callout>
  );
}
