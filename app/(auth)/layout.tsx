import { connection } from "next/server";
import type { ReactNode } from "react";
import { Logo } from "@/components/ui/logo";

export default async function AuthLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  await connection();
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-sm flex-col items-center gap-5 px-4 py-10 md:pt-[14dvh]">
      <Logo />
      {children}
    </main>
  );
}
