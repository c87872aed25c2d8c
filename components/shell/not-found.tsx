import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";

export function NotFound(): ReactNode {
  return (
    <Page width="narrow">
      <h1 className="sr-only">Not found</h1>
      <EmptyState
        icon={SearchX}
        title="There is nothing at this address"
        description="It may have been removed, or it may belong to another workspace."
        action={<ButtonLink href="/">Go to the overview</ButtonLink>}
      />
    </Page>
  );
}
