"use client";

import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  adoptKeyAction,
  createProviderAction,
  deleteProviderAction,
  tryProviderAction,
} from "@/app/(dashboard)/providers/actions";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Code } from "@/components/ui/code-block";
import { Confirm } from "@/components/ui/confirm";
import { Dialog } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { Untrusted } from "@/components/ui/untrusted";
import { useAction } from "@/components/ui/use-action";
import type { EnvironmentKey } from "@/lib/catalog/providers/environment-keys";
import type { ProviderView } from "@/lib/catalog/providers/providers";
import { ProviderForm } from "./provider-form";
import { PROVIDER_LABELS } from "./provider-kinds";

/** Adds a provider, or edits the one given. */
export function ProviderDialog({ provider }: { provider?: ProviderView }): ReactNode {
  const [open, setOpen] = useState(false);
  const trigger = provider ? (
    <Button size="sm" aria-label={`Edit ${provider.name}`}>
      Edit
    </Button>
  ) : (
    <Button variant="primary">
      <Plus /> New provider
    </Button>
  );
  return (
    <Dialog
      title={provider ? `Edit ${provider.name}` : "New provider"}
      side="right"
      trigger={trigger}
      open={open}
      onOpenChange={setOpen}
    >
      <ProviderForm provider={provider} onDone={() => setOpen(false)} />
    </Dialog>
  );
}

export function DeleteProvider({ provider: { name, usedBy } }: { provider: ProviderView }): ReactNode {
  const button = { variant: "ghost", size: "icon", "aria-label": `Delete ${name}`, children: <Trash2 /> } as const;
  if (usedBy.length > 0) return <Button {...button} disabledReason={`It is used by ${usedBy.join(", ")}.`} />;
  return (
    <Confirm
      danger
      title={`Delete ${name}?`}
      description="Its stored credentials are deleted with it."
      confirm="Delete provider"
      success="Provider deleted"
      trigger={<Button {...button} />}
      action={() => deleteProviderAction({ name })}
    />
  );
}

export function KeyOffer({ kind, variable }: EnvironmentKey): ReactNode {
  const adopt = useAction(adoptKeyAction, { success: "Provider added", toastError: true });
  return (
    <Callout
      action={
        <Button size="sm" pending={adopt.pending} onClick={() => adopt.run({ variable })}>
          Add {PROVIDER_LABELS[kind]}
        </Button>
      }
    >
      The server's environment has a key in <Code>{variable}</Code>. It is used only if you add it.
    </Callout>
  );
}

const OLLAMA = { name: "ollama", kind: "openai-compatible", baseUrl: "http://127.0.0.1:11434/v1" } as const;

/** Nothing is contacted until the person asks. */
export function OllamaOffer(): ReactNode {
  const look = useAction(tryProviderAction, { toastError: true });
  const add = useAction(createProviderAction, { success: "Provider added", toastError: true });
  const found = look.value;
  if (found?.ok) {
    // A local model costs nothing, and a spending limit needs to be told so.
    const prices = Object.fromEntries(found.models.map((id) => [id, { inputPerMTok: 0, outputPerMTok: 0 }]));
    return (
      <Callout
        tone="success"
        action={
          <Button size="sm" pending={add.pending} onClick={() => add.run({ ...OLLAMA, prices })}>
            Add Ollama
          </Button>
        }
      >
        Ollama answered, with {formatCount(found.models.length, "model")}.
      </Callout>
    );
  }
  return (
    <Callout
      tone={found ? "warning" : "neutral"}
      action={
        <Button size="sm" pending={look.pending} onClick={() => look.run({ provider: OLLAMA })}>
          Look for Ollama
        </Button>
      }
    >
      {found ? (
        <Untrusted text={`Nothing usable answered at ${OLLAMA.baseUrl}. ${found.message}`} />
      ) : (
        "No key at hand? Ollama on this machine needs none."
      )}
    </Callout>
  );
}
