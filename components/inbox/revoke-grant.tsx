"use client";

import type { ReactNode } from "react";
import { revokeGrantAction } from "@/app/(dashboard)/inbox/actions";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";

export function RevokeGrant({
  grantId,
  tool,
  permitted,
}: {
  grantId: string;
  tool: string;
  permitted: boolean;
}): ReactNode {
  if (!permitted)
    return (
      <Button size="sm" disabledReason="Auditors cannot revoke a grant.">
        Revoke
      </Button>
    );
  return (
    <Confirm
      trigger={<Button size="sm">Revoke</Button>}
      title={`Revoke the grant for ${tool}?`}
      description="Calls that have not been sent will need approval again."
      confirm="Revoke the grant"
      success="Revoked"
      danger
      action={() => revokeGrantAction({ grantId })}
    />
  );
}
