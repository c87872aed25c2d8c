"use client";

import { RefreshCw, Settings2 } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { refreshConnectionAction } from "@/app/(dashboard)/connections/actions";
import { useRefresh } from "@/components/shell/use-refresh";
import { AddButton, Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useKept } from "@/components/ui/kept";
import { useAction } from "@/components/ui/use-action";
import type { Refreshed } from "@/lib/configure/write/refresh-pins";
import { ConnectionForm, type ConnectionSettings, keptNameOf } from "./connection-form";
import type { RunnerChoice } from "./connection-kinds";

/** Adds a connection, or edits the one given. */
export function ConnectionDialog({
  connection,
  runners,
}: {
  connection?: ConnectionSettings;
  runners: RunnerChoice[];
}): ReactNode {
  const search = useSearchParams();
  const [begun] = useKept<ConnectionSettings | undefined>(connection ? undefined : keptNameOf(search), undefined);
  const [open, setOpen] = useState(Boolean(begun) || (search.has("kind") && !connection));
  const trigger = connection ? (
    <Button>
      <Settings2 /> Settings
    </Button>
  ) : (
    <AddButton>New connection</AddButton>
  );
  return (
    <Dialog
      title={connection ? `Settings of ${connection.name}` : "New connection"}
      side="right"
      trigger={trigger}
      changed={Boolean(begun)}
      open={open}
      onOpenChange={setOpen}
    >
      <ConnectionForm connection={connection} runners={runners} onDone={() => setOpen(false)} />
    </Dialog>
  );
}

function describeRefresh({ held, added, missing, restored }: Refreshed): string {
  const counts = { "held back": held, new: added, gone: missing, "back as accepted": restored };
  const parts = Object.entries(counts)
    .filter(([, names]) => names.length > 0)
    .map(([what, names]) => `${names.length} ${what}`);
  return parts.length > 0 ? `Tools: ${parts.join(", ")}` : "Nothing changed since the last check";
}

export function RefreshButton({ name }: { name: string }): ReactNode {
  const refreshPage = useRefresh();
  const refresh = useAction(refreshConnectionAction, {
    toastError: true,
    onError: refreshPage,
    onSuccess: (found) => toast(describeRefresh(found)),
  });
  return (
    <Button pending={refresh.pending} onClick={() => refresh.run({ name })}>
      {!refresh.pending && <RefreshCw />} Refresh tools
    </Button>
  );
}
