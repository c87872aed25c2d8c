import type { ReactNode } from "react";
import { formatUsd } from "@/components/ui/format";

/** A model with no known price is never shown as free. */
export function Cost({ costUsd, unpriced }: { costUsd: number; unpriced: boolean }): ReactNode {
  if (!unpriced) return formatUsd(costUsd);
  return (
    <span title="A model in this run has no known price.">
      {costUsd > 0 ? `${formatUsd(costUsd)} or more` : "Unpriced"}
    </span>
  );
}
