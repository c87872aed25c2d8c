"use client";

import { Upload } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { applyManifestAction } from "@/app/(dashboard)/settings/manifest/actions";
import { ChangeList } from "@/components/changes/change-list";
import { Loosenings } from "@/components/proposals/loosenings";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Confirm } from "@/components/ui/confirm";
import { formatCount } from "@/components/ui/format";
import { Untrusted } from "@/components/ui/untrusted";
import { type ActionOutcome, useAction } from "@/components/ui/use-action";
import { type FieldIssue, isAppError } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import type { Applied } from "@/lib/configure/apply";
import { readManifestFile } from "@/lib/manifest/manifest-file";
import { fillSecretVariables } from "@/lib/manifest/secret-variables";

interface Preview extends Applied {
  file: File;
  manifest: JsonObject;
  /** Whether it takes the place of one that the workspace has moved away from. */
  renewed: boolean;
}

async function dryRun(file: File, renewed: boolean): Promise<ActionOutcome<Preview>> {
  try {
    const { manifest, describe } = readManifestFile(file.name, new Uint8Array(await file.arrayBuffer()));
    const refusal = (issues: FieldIssue[]): ActionOutcome<never> => ({
      ok: false,
      message: issues.map(describe).join("\n"),
      issues,
    });
    const unset = fillSecretVariables(manifest, new Map());
    if (unset.length > 0)
      return refusal(
        unset.map(({ path }) => ({ path, message: "Only reins apply can read a secret from a variable." })),
      );
    const result = await applyManifestAction({ manifest, dryRun: true });
    if (!result.ok) return result.issues.length > 0 ? refusal(result.issues) : result;
    const changes = result.value.changes.filter(({ action }) => action !== "unchanged");
    return { ok: true, value: { ...result.value, changes, file, manifest, renewed } };
  } catch (error) {
    if (!isAppError(error)) throw error;
    return { ok: false, message: error.message, issues: [] };
  }
}

function HeldTools({ ids }: { ids: string[] }): ReactNode {
  return (
    ids.length > 0 && (
      <Callout
        tone="warning"
        title="These tools are new or changed. Once checked, they are held back until someone accepts them on their connection's page"
      >
        <Untrusted text={ids.join(", ")} />
      </Callout>
    )
  );
}

function Unchecked({ unchecked = [] }: Pick<Applied, "unchecked">): ReactNode {
  return (
    unchecked.length > 0 && (
      <Callout tone="warning" title="These connections could not be checked, and keep the tools that they have">
        <Untrusted text={unchecked.map(({ connection, reason }) => `${connection}: ${reason}`).join("\n")} />
      </Callout>
    )
  );
}

function Unlisted({ unlisted = [] }: Pick<Applied, "unlisted">): ReactNode {
  return (
    unlisted.length > 0 && (
      <Callout tone="neutral" title="In the workspace, but not in this file">
        {unlisted.map(({ kind, name }) => `${kind} ${name}`).join(", ")}. Applying a file never deletes anything.
      </Callout>
    )
  );
}

export function ApplyManifest(): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const preview = useAction(dryRun);
  const planned = preview.value;

  async function apply({ file, manifest, hash }: Preview): Promise<ActionOutcome<Applied>> {
    const result = await applyManifestAction({ manifest, dryRun: false, hash });
    if (!result.ok && result.code === "conflict") preview.run(file, true);
    return result;
  }

  return (
    <div className="space-y-3">
      <input
        ref={picker}
        type="file"
        hidden
        accept=".yaml,.yml,.json"
        aria-label="Manifest file"
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) preview.run(file, false);
          // So that the same file can be chosen again once it is corrected.
          target.value = "";
        }}
      />
      <Button pending={preview.pending} onClick={() => picker.current?.click()}>
        <Upload /> Choose a file
      </Button>
      {preview.error && (
        <Callout tone="danger" title="Nothing was applied">
          <Untrusted text={preview.error} />
        </Callout>
      )}
      {planned?.changes.length === 0 && (
        <>
          <Callout tone="success">
            {planned.unlisted?.length ? "This file would change nothing." : "The workspace already matches this file."}
          </Callout>
          <Unlisted unlisted={planned.unlisted} />
          <HeldTools ids={planned.held} />
          <Unchecked unchecked={planned.unchecked} />
        </>
      )}
      {planned && planned.changes.length > 0 && (
        <Confirm
          key={planned.hash}
          open
          wide
          onOpenChange={preview.reset}
          title="Apply the manifest?"
          confirm={
            planned.loosenings.length > 0 ? "Send for review" : `Apply ${formatCount(planned.changes.length, "change")}`
          }
          success="Manifest applied"
          action={() => apply(planned)}
        >
          {planned.renewed && (
            <Callout tone="warning" title="The workspace changed since your preview, so nothing was applied">
              This is what the file would change now.
            </Callout>
          )}
          <Loosenings title="This may let more through, so it needs a second person" reasons={planned.loosenings} />
          <HeldTools ids={planned.held} />
          <Unchecked unchecked={planned.unchecked} />
          <ChangeList changes={planned.changes} />
          <Unlisted unlisted={planned.unlisted} />
        </Confirm>
      )}
    </div>
  );
}
