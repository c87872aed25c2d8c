"use client";

import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { TagInput } from "@/components/ui/tag-input";
import { coveredTools, unmatchedPatterns } from "@/lib/policy/editing/lint";
import { offeredTools, useVocabulary } from "./vocabulary";

interface ToolsFieldProps {
  label?: string;
  value: string[] | undefined;
  onChange: (value: string[] | undefined) => void;
}

export function ToolsField({ label = "Tools", value, onChange }: ToolsFieldProps): ReactNode {
  const { tools } = useVocabulary();
  const ids = offeredTools(tools).map(({ id }) => id);
  const wildcards = new Set(ids.map((id) => `${id.slice(0, id.indexOf("."))}.*`));
  const unmatched = unmatchedPatterns({ tools: value }, tools);
  const covers = value
    ? `Covers ${formatCount(coveredTools({ tools: value }, tools).length, "tool")} now.`
    : "With none named, it covers every tool.";
  const hint =
    unmatched.length > 0 ? <span className="text-warning">No tool matches {unmatched.join(", ")} yet.</span> : covers;
  return (
    <Field label={label} name="tools" hint={hint}>
      <TagInput
        value={value ?? []}
        onChange={(next) => onChange(next.length > 0 ? next : undefined)}
        suggestions={[...ids, ...wildcards]}
        placeholder={value ? undefined : "shop.refund or shop.*"}
      />
    </Field>
  );
}
