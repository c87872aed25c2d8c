import { expect, test } from "vitest";
import { MEMORY_LIMITS } from "./limits/memory";
import { Room } from "./room";
import { spill } from "./spill";

function watch(room: Room) {
  const admitted = new Map<string, Disposable>();
  return {
    ask: (name: string, amount: number, signal?: AbortSignal) =>
      room.take(name.charAt(0), amount, signal).then((taken) => void admitted.set(name, taken)),
    free: (name: string) => admitted.get(name)?.[Symbol.dispose](),
    admitted: async () => (await new Promise(setImmediate), [...admitted.keys()]),
  };
}

test("a workspace gets half of a room at most, and the one that holds least goes next", async () => {
  const { ask, free, admitted } = watch(new Room(8));
  for (const name of ["a1", "a2", "a3", "b1", "b2", "b3", "c1"]) void ask(name, 2);
  expect(await admitted()).toEqual(["a1", "a2", "b1", "b2"]);
  free("a1");
  free("a1");
  expect((await admitted()).slice(4)).toEqual(["c1"]);
  free("c1");
  expect((await admitted()).slice(5)).toEqual(["a3"]);
});

test("more than a room holds is admitted, one who gives up holds up nobody, and `oneEach` admits a newcomer", async () => {
  const { ask, free, admitted } = watch(new Room(8, { oneEach: true }));
  const giveUp = new AbortController();
  for (const name of ["a1", "b1", "c1"]) void ask(name, 100);
  const left = ask("a2", 4, giveUp.signal);
  void ask("a3", 4);
  giveUp.abort(new Error("Too late."));
  await expect(left).rejects.toThrow("Too late.");
  expect(await admitted()).toEqual(["a1", "b1", "c1"]);
  free("a1");
  expect((await admitted()).slice(3)).toEqual(["a3"]);
});

test("spilled texts read back exactly, also once they have left the cache", () => {
  const texts = ["é😀\0", "\uD800 half a pair", "\uFEFFplain"].map((text) => text.repeat(3000));
  const filler = "x".repeat(MEMORY_LIMITS.recentTextChars);
  const make = () => ({ texts: [...texts], deep: JSON.parse(`{"__proto__":"${"p".repeat(5000)}"}`), filler, n: 1 });
  const data = make();
  expect(spill(data)).toBeLessThan(2000);
  expect(Object.getOwnPropertyDescriptor(data, "filler")?.value).toBeUndefined();
  for (let pass = 0; pass < 2; pass++) expect(JSON.stringify(data) === JSON.stringify(make())).toBe(true);
});
