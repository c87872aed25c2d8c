"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { deleteSkillAction, saveSkillAction } from "@/app/(dashboard)/skills/actions";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Field } from "@/components/ui/field";
import { Input, Textarea } from "@/components/ui/input";

const EXAMPLE = `---
name: refund-rules
description: How to decide a refund. Use it before refunding anything.
---

Check that the order was paid, then…`;

export function SkillDialog({ file }: { file?: string }): ReactNode {
  const [text, setText] = useState("");
  return (
    <Confirm
      wide
      title={file ? "Edit the skill" : "Add a skill"}
      description="It replaces any skill of the same name, at once, for every agent that has it."
      confirm="Save skill"
      success="Skill saved"
      action={() => saveSkillAction({ text })}
      onOpenChange={(open) => open && setText(file ?? "")}
      trigger={
        file ? (
          <Button size="sm">Edit</Button>
        ) : (
          <Button variant="primary">
            <Plus /> Add skill
          </Button>
        )
      }
    >
      <Field label="Upload a file" optional>
        <Input
          type="file"
          accept=".md,text/markdown,text/plain"
          className="py-1"
          onChange={({ target }) => void target.files?.[0]?.text().then(setText)}
        />
      </Field>
      <Field label="SKILL.md" name="text">
        <Textarea
          required
          rows={14}
          className="font-mono text-xs"
          spellCheck={false}
          placeholder={EXAMPLE}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
    </Confirm>
  );
}

export function DeleteSkill({ name }: { name: string }): ReactNode {
  return (
    <Confirm
      danger
      title={`Delete ${name}?`}
      description="Runs that loaded it keep its text in their record."
      confirm="Delete skill"
      action={() => deleteSkillAction({ name })}
      trigger={
        <Button size="sm" variant="ghost">
          Delete
        </Button>
      }
    />
  );
}
