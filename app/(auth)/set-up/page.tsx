import type { Metadata } from "next";
import { headers } from "next/headers";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { type SearchProps, searchValue } from "@/app/_server/search";
import { AuthCard } from "@/components/access/auth-card";
import { RegistrationForm } from "@/components/access/registration-forms";
import { Callout } from "@/components/ui/callout";
import { Code } from "@/components/ui/code-block";
import { maySetUp, needsSetUp } from "@/lib/access/registration";

export const metadata: Metadata = { title: "Set up" };

export default async function SetUpPage(props: SearchProps): Promise<ReactNode> {
  const token = await searchValue(props, "token");
  if (!(await needsSetUp())) redirect("/");
  if (!maySetUp(token, (await headers()).get("host"))) {
    return (
      <AuthCard title="Set up Reins" description="Other machines can reach this install, so it must be claimed.">
        <Callout>
          Open the set-up link that <Code>reins start</Code> printed.
        </Callout>
      </AuthCard>
    );
  }
  return (
    <AuthCard
      title="Set up Reins"
      description="Create the first account. It owns the workspace, and can invite others."
    >
      <RegistrationForm first={{ token }} />
    </AuthCard>
  );
}
