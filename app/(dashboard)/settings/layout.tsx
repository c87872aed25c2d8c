import type { ReactNode } from "react";
import { SETTINGS_TABS } from "@/components/shell/settings-tabs";
import { Page, PageHeader } from "@/components/ui/page";
import { LinkTabs } from "@/components/ui/tabs";

export default function SettingsLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <Page>
      <PageHeader title="Settings" />
      <LinkTabs label="Settings" tabs={SETTINGS_TABS} />
      {children}
    </Page>
  );
}
