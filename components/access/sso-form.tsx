"use client";

import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { updateWorkspaceAction } from "@/app/(dashboard)/settings/actions";
import { Button } from "@/components/ui/button";
import { Form, SubmitButton } from "@/components/ui/form";
import { Input, Select, Switch } from "@/components/ui/input";
import { useAction } from "@/components/ui/use-action";
import { ROLES, type Role } from "@/lib/access/actor";
import type { WorkspaceSettings } from "@/lib/access/workspace-settings";

interface SsoFormProps {
  settings: WorkspaceSettings;
  readOnly: boolean;
  canMap: boolean;
}

export function SsoForm({ settings, readOnly, canMap }: SsoFormProps): ReactNode {
  const save = useAction(updateWorkspaceAction, { success: "Single sign-on saved" });
  const [rows, setRows] = useState(settings.ssoRoles ?? []);

  function edit(index: number, change: { group?: string; role?: Role }): void {
    setRows(rows.map((row, i) => (i === index ? { ...row, ...change } : row)));
  }

  return (
    <Form
      status={save}
      onSubmit={(data) => save.run({ settings: { ssoRequired: data.has("required"), ssoRoles: rows } })}
    >
      <fieldset disabled={readOnly} className="min-w-0 space-y-4">
        <Switch
          name="required"
          label="Require single sign-on"
          hint="A password no longer opens this workspace. API tokens go on working."
          defaultChecked={settings.ssoRequired}
        />
        {canMap && (
          <div className="space-y-2">
            <div>
              <p className="font-medium">Roles from groups</p>
              <p className="text-xs text-muted">
                At each sign-in, people join or leave by their groups. Members whom an owner added or edited stay as
                they are.
              </p>
            </div>
            {rows.map(({ group, role }, i) => (
              <div key={i} className="flex items-center gap-2">
                <Input
                  required
                  aria-label={`Group ${i + 1}`}
                  placeholder="The provider's group"
                  value={group}
                  onChange={(event) => edit(i, { group: event.target.value })}
                />
                <Select
                  aria-label={`Role ${i + 1}`}
                  className="w-32 shrink-0"
                  value={role}
                  onChange={(event) => edit(i, { role: event.target.value as Role })}
                >
                  {ROLES.map((name) => (
                    <option key={name}>{name}</option>
                  ))}
                </Select>
                <Button
                  variant="ghost"
                  size="icon"
                  aria-label={`Remove group ${i + 1}`}
                  onClick={() => setRows(rows.toSpliced(i, 1))}
                >
                  <X />
                </Button>
              </div>
            ))}
            <Button size="sm" onClick={() => setRows([...rows, { group: "", role: "auditor" }])}>
              <Plus /> Map a group
            </Button>
          </div>
        )}
      </fieldset>
      {!readOnly && <SubmitButton>Save single sign-on</SubmitButton>}
    </Form>
  );
}
