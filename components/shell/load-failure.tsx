"use client";

import { CloudAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";

export function LoadFailure({ error }: { error: Error & { digest?: string } }): ReactNode {
  return (
    <Page width="narrow">
      <h1 className="sr-only">Error</h1>
      <EmptyState
        icon={CloudAlert}
        title="This page could not be loaded"
        description={`Runs carry on regardless.${error.digest ? ` The server's log has the cause under ${error.digest}.` : ""}`}
        action={<Button onClick={() => location.reload()}>Try again</Button>}
      />
    </Page>
  );
}
