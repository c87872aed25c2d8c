import { createHash } from "node:crypto";

export type Dice = ReturnType<typeof diceOf>;

/** Each draw depends on the seed and its label alone, so the order in which processes ask changes nothing. */
export function diceOf(seed: number) {
  const roll = (label: string) => createHash("sha256").update(`${seed}:${label}`).digest().readUInt32BE() / 2 ** 32;
  return {
    roll,
    pick: <T>(label: string, choices: readonly T[]) => choices[Math.floor(roll(label) * choices.length)] as T,
    shuffle: (label: string, names: string[]) => names.toSorted((a, b) => roll(label + a) - roll(label + b)),
  };
}
