import type { ReactNode } from "react";
import { Page, PageHeader } from "@/components/ui/page";
import { LinkTabs } from "@/components/ui/tabs";

const TABS = [
  { href: "/audit", label: "Log" },
  { href: "/audit/changes", label: "Changes" },
  { href: "/audit/reviews", label: "Reviews" },
  { href: "/audit/proofs", label: "Proofs and retention" },
];

export default function AuditLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <Page>
      <PageHeader title="Audit" description="Who did what, what agents changed, and the proof of both." />
      <LinkTabs label="Audit" tabs={TABS} />
      {children}
    </Page>
  );
}
