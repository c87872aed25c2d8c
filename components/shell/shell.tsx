"use client";

import { MenuIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Logo } from "@/components/ui/logo";
import { useChangeStream } from "./changes";
import { NavigationLinks } from "./navigation-links";
import { ThemeToggle } from "./theme-toggle";

interface ShellProps {
  /** The workspace switcher, with sign-out. */
  account?: ReactNode;
  workspaceId: string;
  children: ReactNode;
}

export function Shell({ account = <Logo />, workspaceId, children }: ShellProps): ReactNode {
  useChangeStream(workspaceId);
  const [menuOpen, setMenuOpen] = useState(false);
  return (
    <div className="flex h-dvh flex-col md:flex-row">
      <a href="#content" className="fixed -top-20 left-2 z-50 rounded-md border bg-raised px-3 py-2 focus:top-2">
        Skip to content
      </a>
      <header className="flex shrink-0 items-center gap-1 border-b px-2 max-md:h-12 md:w-56 md:flex-col md:items-stretch md:border-0 md:p-0">
        <Dialog
          side="left"
          title="Reins"
          open={menuOpen}
          onOpenChange={setMenuOpen}
          trigger={
            <Button variant="ghost" size="icon" aria-label="Open the navigation" className="md:hidden">
              <MenuIcon />
            </Button>
          }
        >
          <NavigationLinks onNavigate={() => setMenuOpen(false)} />
        </Dialog>
        <div className="min-w-0 max-md:flex-1 md:px-2 md:pt-3">{account}</div>
        <div className="hidden min-h-0 flex-1 flex-col md:flex">
          <NavigationLinks />
        </div>
        <div className="flex items-center gap-1 md:p-2">
          <ThemeToggle />
        </div>
      </header>
      <main
        id="content"
        className="relative min-h-0 min-w-0 flex-1 overflow-y-auto bg-surface md:my-2 md:mr-2 md:rounded-lg md:border"
      >
        {children}
      </main>
    </div>
  );
}
