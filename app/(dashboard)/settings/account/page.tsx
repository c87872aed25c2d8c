import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireMember } from "@/app/_server/session";
import { ExitButtons, PasswordForm, ProfileForm } from "@/components/access/account-forms";
import { Card, Section } from "@/components/ui/card";
import { hasPassword } from "@/lib/access/account";

export const metadata: Metadata = { title: "Your account" };

export default async function AccountPage(): Promise<ReactNode> {
  const viewer = await requireMember();
  return (
    <>
      <Section title="Your account" description="The same in all of your workspaces.">
        <Card className="max-w-2xl p-4">
          <ProfileForm name={viewer.name} email={viewer.email} />
        </Card>
      </Section>
      {(await hasPassword(viewer)) && (
        <Section title="Password" description="Changing it signs you out everywhere else.">
          <Card className="max-w-2xl p-4">
            <PasswordForm />
          </Card>
        </Section>
      )}
      <Section title="Access">
        <ExitButtons workspace={viewer.workspace.name} />
      </Section>
    </>
  );
}
