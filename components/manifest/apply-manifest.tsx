"use client";

import { Upload } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { applyManifestAction } from "@/app/(dashboard)/settings/manifest/actions";
import { ConfigDiff } from "@/components/catalog/config-diff";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Confirm } from "@/components/ui/confirm";
import { formatCount } from "@/components/ui/format";
import { Untrusted } from "@/components/ui/untrusted";
import { type ActionOutcome, useAction } from "@/components/ui/use-action";
import { type FieldIssue, isAppError } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import type { Change } from "@/lib/catalog/change";
import { readManifestFile } from "@/lib/catalog/manifest-file";
import { fillSecretVariables } from "@/lib/catalog/secret-variables";

async function dryRun(file: File): Promise<ActionOutcome<{ manifest: JsonObject; changes: Change[] }>> {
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
    return {
      ok: true,
      value: { manifest, changes: result.value.changes.filter(({ action }) => action !== "unchanged") },
    };
  } catch (error) {
    if (!isAppError(error)) throw error;
    return { ok: false, message: error.message, issues: [] };
  }
}

export function ApplyManifest(): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const preview = useAction(dryRun);
  const planned = preview.value;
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
          if (file) preview.run(file);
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
      {planned?.changes.length === 0 && <Callout tone="success">The workspace already matches this file.</Callout>}
      {planned && planned.changes.length > 0 && (
        <Confirm
          open
          wide
          onOpenChange={preview.reset}
          title="Apply the manifest?"
          confirm={`Apply ${formatCount(planned.changes.length, "change")}`}
          success="Manifest applied"
          action={() => applyManifestAction({ manifest: planned.manifest, dryRun: false })}
        >
          {planned.changes.map(({ kind, name, action, before, after }) => (
            <section key={`${kind} ${name}`} className="space-y-2">
              <h3 className="font-medium">
                The {kind} {name} is {action}
              </h3>
              <ConfigDiff before={before} after={after} />
            </section>
          ))}
        </Confirm>
      )}
    </div>
  );
}
