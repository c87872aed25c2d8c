import { setTimeout as sleep } from "node:timers/promises";
import type { Deployment, Member } from "../../support/deployment";
import type { Dice } from "../dice";
import type { Takeovers } from "../takeovers";
import type { Workload } from "../workload";
import type { DatabaseDisk } from "./full-database";
import type { Hosts } from "./hosts";

const LOOK_MS = 20;
const PROVOKE_EVERY_MS = 3000;
const GIVE_UP_MS = 60_000;

/** All that a fault can reach. */
export interface Scene {
  deployment: Deployment;
  workload: Workload;
  hosts: Hosts;
  disk: DatabaseDisk;
  takeovers: Takeovers;
  dice: Dice;
  /** Starts one more job of this kind. */
  provoke: (kind: string) => void;
}

/** The faults of one round, by name. One that gives false did not take hold, and is not counted. */
export type Faults = Record<string, () => Promise<unknown>>;

/** Whether it came true in time. `nudge` is called now and then, to give a fault something to strike. */
export async function until(isTrue: () => boolean | Promise<boolean>, nudge?: () => void): Promise<boolean> {
  for (let waited = 0; waited < GIVE_UP_MS; waited += LOOK_MS, await sleep(LOOK_MS)) {
    if (await isTrue()) return true;
    if (waited % PROVOKE_EVERY_MS === 0) nudge?.();
  }
  return false;
}

/** Tells whether the module that is preloaded into this process has said this since now. */
export function listenFor({ command }: Member, words: string): () => boolean {
  const from = command.output().length;
  return () => command.output().includes(`chaos: ${words}`, from);
}
