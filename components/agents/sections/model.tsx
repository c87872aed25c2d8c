"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { Section } from "@/components/ui/card";
import { ModelPicker } from "../model-picker";
import type { SectionProps } from "../section-props";

export function ModelSection({ config, change, choices }: SectionProps): ReactNode {
  return (
    <Section
      title="Model"
      description={
        choices.providers.length === 0 && (
          <>
            This workspace has no provider yet.{" "}
            <Link href="/providers" className="link">
              Add one
            </Link>
            .
          </>
        )
      }
    >
      <ModelPicker
        name="model"
        none="No model"
        providers={choices.providers}
        value={config.model}
        onChange={(model) => change({ model })}
      />
    </Section>
  );
}
