import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/session";
import { AuthCard } from "@/components/access/auth-card";
import { SignOutButton, SsoButton } from "@/components/access/sign-in-forms";
import { CreateWorkspaceForm, WorkspaceList } from "@/components/access/workspace-chooser";
import { accessSettings } from "@/lib/access/access-settings";

export const metadata: Metadata = { title: "Workspaces" };

export default async function WorkspacesPage(): Promise<ReactNode> {
  const { email, workspaces } = await requireViewer();
  const { sso, openSignUp } = accessSettings();
  return (
    <AuthCard
      title="Your workspaces"
      description={workspaces.length === 0 && "You are in none. Ask a workspace's owner for an invitation link."}
      footer={
        <>
          <span className="wrap-anywhere">{email}</span>
          <SignOutButton />
        </>
      }
    >
      {workspaces.length > 0 && <WorkspaceList workspaces={workspaces} />}
      {sso && workspaces.some(({ needsSso }) => needsSso) && <SsoButton name={sso.name} next="/workspaces" />}
      {(openSignUp || workspaces.some(({ roles }) => roles.includes("owner"))) && <CreateWorkspaceForm />}
    </AuthCard>
  );
}
