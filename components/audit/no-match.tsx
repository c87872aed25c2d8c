import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export function NoMatch({ href, description }: { href: string; description?: string }): ReactNode {
  const action = <ButtonLink href={href}>Clear the filters</ButtonLink>;
  return <EmptyState icon={SearchX} title="Nothing matches" description={description} action={action} />;
}

export const BAD_FILTERS = "These filters cannot be read, or the period ends before it begins.";
