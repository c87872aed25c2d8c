import { VERDICTS, type Verdict } from "./types";

export function strictness(verdict: Verdict): number {
  return VERDICTS.indexOf(verdict);
}

export function stricter(a: Verdict, b: Verdict): Verdict {
  return strictness(b) > strictness(a) ? b : a;
}
