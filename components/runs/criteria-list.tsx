import { CircleCheck, CircleDashed, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Untrusted } from "@/components/ui/untrusted";
import type { CriterionResult } from "@/lib/journal/events/run";
import type { Criterion } from "@/lib/policy/criterion";

export function CriteriaList({ criteria, results }: { criteria: Criterion[]; results: CriterionResult[] }): ReactNode {
  return (
    <ul className="space-y-1.5">
      {criteria.map(({ id, description, check, probe, signOff, judge }) => {
        const result = results.find((candidate) => candidate.id === id);
        return (
          <li key={id} className="flex gap-2 *:first:mt-0.5 *:first:size-4 *:first:shrink-0">
            {!result && <CircleDashed role="img" aria-label="Not checked yet" className="text-muted" />}
            {result?.met === true && <CircleCheck role="img" aria-label="Met" className="text-success" />}
            {result?.met === false && <CircleX role="img" aria-label="Not met" className="text-danger" />}
            <div className="min-w-0" title={check}>
              <Untrusted text={description || id} /> {judge && <Badge tone="warning">Model-judged</Badge>}
              {signOff && <Badge>Sign-off</Badge>}
              {probe && <Badge>Probe</Badge>}
              {result?.reason && (
                <p className="text-xs text-muted">
                  <Untrusted text={result.reason} />
                </p>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
