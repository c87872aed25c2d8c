import { processWide } from "./process-wide";

export const DAY_MS = 86_400_000;

const state = processWide("clock", () => ({ source: (): number => Date.now(), offsetMs: 0 }));

/** For the web process and workers, whose libraries know only the process's zone: the sandbox of scripts, for one. */
export function runInUtc(): void {
  process.env.TZ = "UTC";
}

/**
 * The time that rules, expiries and journals go by: the database's, from a process's first connection on. Tests move it
 * forward instead of sleeping.
 */
export const clock = {
  now: (): number => Math.floor(state.source()) + state.offsetMs,
  date: (): Date => new Date(clock.now()),
  follow(source: () => number): void {
    state.source = source;
  },
  advance(ms: number): void {
    state.offsetMs += ms;
  },
};
