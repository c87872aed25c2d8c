"use client";

import type { ReactNode } from "react";
import { RowList } from "@/components/catalog/row-list";
import { Section } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Input, Select } from "@/components/ui/input";
import { coversTool } from "@/lib/catalog/agents/tool-patterns";
import type { SectionProps } from "../section-props";

const succeeded = (tool: string): string => `history.exists(h, h.tool == ${JSON.stringify(tool)})`;

export function CriteriaSection({ config, change, choices }: SectionProps): ReactNode {
  const tools = choices.tools.map(({ id }) => id).filter(coversTool(config.tools));
  let number = config.criteria.length + 1;
  while (config.criteria.some(({ id }) => id === `criterion-${number}`)) number += 1;
  const blank = { id: `criterion-${number}`, description: "", check: tools[0] ? succeeded(tools[0]) : "" };
  return (
    <Section
      title="Criteria"
      description="A run is verified only when its evidence meets all of these, whatever the model says."
    >
      <RowList noun="criterion" rows={config.criteria} onChange={(criteria) => change({ criteria })} blank={blank}>
        {(row, changeRow, index) => (
          <div className="grid gap-2 sm:grid-cols-[1fr_2fr]">
            <Field label="Id" name={`criteria[${index}].id`}>
              <Input value={row.id} onChange={({ target }) => changeRow({ id: target.value })} />
            </Field>
            <Field label="What must be true" name={`criteria[${index}].description`}>
              <Input
                placeholder="A refund went out."
                value={row.description}
                onChange={({ target }) => changeRow({ description: target.value })}
              />
            </Field>
            <Field label="A call succeeded to">
              <Select
                value={tools.find((id) => succeeded(id) === row.check) ?? ""}
                onChange={({ target }) => changeRow({ check: succeeded(target.value) })}
              >
                <option value="" disabled>
                  As in the condition
                </option>
                {tools.map((id) => (
                  <option key={id}>{id}</option>
                ))}
              </Select>
            </Field>
            <Field label="Condition" name={`criteria[${index}].check`}>
              <Input
                className="font-mono"
                spellCheck={false}
                value={row.check}
                onChange={({ target }) => changeRow({ check: target.value })}
              />
            </Field>
          </div>
        )}
      </RowList>
    </Section>
  );
}
