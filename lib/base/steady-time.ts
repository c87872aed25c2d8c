import { uptime } from "node:os";
import { processWide } from "./process-wide";

/** Some systems count their uptime in whole seconds. */
const JUMP_MS = 2000;

const uptimeLead = (): number => uptime() * 1000 - performance.now();

const state = processWide("steady-time", () => ({
  wallLead: Date.now() - performance.now(),
  uptimeLead: uptimeLead(),
  sleptMs: 0,
}));

/** The machine's time as it was when this process began, plus what has passed since. Setting its clock changes nothing. */
export function steadyTime(): number {
  const monotonic = performance.now();
  const wallLead = Date.now() - monotonic;
  if (Math.abs(wallLead - state.wallLead) > JUMP_MS) {
    // The clock was set, or the machine slept. Of the two other clocks, only the uptime counts sleep.
    const lead = uptimeLead();
    if (lead - state.uptimeLead > JUMP_MS / 2) state.sleptMs += lead - state.uptimeLead;
    state.uptimeLead = lead;
    state.wallLead = wallLead;
  }
  return performance.timeOrigin + monotonic + state.sleptMs;
}
