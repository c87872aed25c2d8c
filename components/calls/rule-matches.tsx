import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { StatusBadge } from "@/components/ui/status-badge";
import type { Call } from "@/lib/gate/call";

/** The rules behind a call's verdict, the one that won first. */
export function RuleMatches({ call: { judgement } }: { call: Call; runId: string }): ReactNode {
  if (!judgement) return <p className="text-muted">It was never judged.</p>;
  if (judgement.matches.length === 0) {
    return (
      <p className="flex items-start gap-2">
        <StatusBadge kind="verdict" value={judgement.verdict} />
        {judgement.verdict === "ask"
          ? "No rule covers this call, so a person decides."
          : "No rule restricts this built-in tool."}
      </p>
    );
  }
  return (
    <ul className="space-y-2">
      {judgement.matches.map(({ policy, rule, then, reason, error, limit, shadow }, index) => (
        <li key={index} className="flex items-start gap-2">
          <StatusBadge kind="verdict" value={then} />
          <div className="min-w-0 wrap-anywhere">
            {reason && <p>{reason}</p>}
            <p className="text-xs leading-5 text-muted">
              {limit ? "Limit" : "Rule"} <span className="font-mono">{rule}</span> of{" "}
              <Link prefetch={false} href={`/policies/${policy}`} className="link">
                {policy}
              </Link>{" "}
              {shadow && <Badge>In shadow: no effect</Badge>}
            </p>
            {error && (
              <p className="text-xs text-danger">It could not be evaluated, so it counts as matched: {error}</p>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
