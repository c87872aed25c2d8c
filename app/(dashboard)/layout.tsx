import type { ReactNode } from "react";
import { requireMember } from "@/app/_server/session";
import { AccountMenu } from "@/components/access/account-menu";
import { Shell } from "@/components/shell/shell";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { email, workspace, workspaces } = await requireMember();
  return (
    <Shell
      workspaceId={workspace.id}
      account={<AccountMenu email={email} workspace={workspace} workspaces={workspaces} />}
    >
      {children}
    </Shell>
  );
}
