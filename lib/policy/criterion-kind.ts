import type { Criterion } from "./criterion";

/** From the cheapest to the dearest, which is the order in which they are tried. */
export const CRITERION_KINDS = ["check", "probe", "judge", "signOff"] as const;
export type CriterionKind = (typeof CRITERION_KINDS)[number];

export function kindOf({ probe, judge, signOff }: Criterion): CriterionKind {
  if (probe) return "probe";
  if (judge) return "judge";
  return signOff ? "signOff" : "check";
}
