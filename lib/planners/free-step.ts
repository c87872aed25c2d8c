import type { PlannedStep, PlanResult } from "./types";

/** A step whose result is known without asking anyone. */
export function freeStep(result: PlanResult): PlannedStep {
  return { maxCostUsd: () => 0, perform: () => Promise.resolve(result) };
}
