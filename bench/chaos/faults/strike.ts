import { setTimeout as sleep } from "node:timers/promises";
import { clockSteps } from "./clocks";
import { crashes } from "./crashes";
import type { Faults, Scene } from "./scene";
import { silences } from "./silences";

export interface Plan {
  /** Between one fault and the next, on average. */
  gapMs: number;
  /** One round, without the faults that take long to pass. */
  quick?: boolean;
}

/** The second round is one of silent links, and so is every fourth after it. */
const faultsOf = (scene: Scene, round: number, quick: boolean): Faults => ({
  ...(round % 4 === 1 ? silences(scene, round) : crashes(scene, round, quick)),
  ...clockSteps(scene, round),
});

/** Strikes in rounds, each in a seeded order. Every fault is tried at least once. Gives the names of those tried. */
export async function strike(
  scene: Scene,
  { gapMs, quick = false }: Plan,
  { goOn, count }: { goOn: () => boolean; count: (fault: string) => void },
): Promise<string[]> {
  const { dice } = scene;
  const tried = new Set<string>();
  for (let round = 0; quick ? round === 0 : round < 2 || goOn(); round++) {
    const faults = faultsOf(scene, round, quick);
    const struck = dice.shuffle(`round ${round}`, Object.keys(faults)).map(async (name, place) => {
      await sleep(gapMs * (place + 0.5 + dice.roll(`${round} ${name}`)));
      tried.add(name);
      if ((await faults[name]?.()) !== false) count(name);
    });
    for (const result of await Promise.allSettled(struck)) if (result.status === "rejected") throw result.reason;
  }
  return [...tried];
}
