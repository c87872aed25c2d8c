import type { Member } from "../../support/deployment";
import type { Faults, Scene } from "./scene";

const OFFSETS_MS = [-600_000, -45_000, 0, 45_000, 600_000];

/** The clock of one process of each kind jumps to another offset, and stays there. */
export function clockSteps({ deployment, hosts, dice }: Scene, round: number): Faults {
  function step(name: string): Promise<void> {
    const others = OFFSETS_MS.filter((ms) => ms !== hosts.clockMsOf(name));
    return Promise.resolve(hosts.set(name, { clockMs: dice.pick(`clock ${name} ${round}`, others) }));
  }
  const oneOf = (members: Member[]) => dice.pick(`clock ${round}`, [...members.keys()]);
  return {
    "worker's clock stepped": () => step(`worker ${oneOf(deployment.workers)}`),
    "web process's clock stepped": () => step(`web ${oneOf(deployment.webs)}`),
    "runner's clock stepped": () => step("runner"),
  };
}

/** As the processes themselves reported it. One that is killed just then begins with the new offset, and reports a skew. */
export function wrongClocksIn(output: string): Record<string, number> {
  const count = (words: string) => output.split(`chaos: ${words}`).length - 1;
  return {
    "clock steps seen by a process": count("the clock stepped"),
    "starts with a skewed clock": count("the clock is skewed"),
  };
}
