import { expect, onTestFinished, test, vi } from "vitest";
import { FairCache } from "./fair-cache";

const keys = (count: number) => Array.from({ length: count }, (_, i) => String(i));
const held = (cache: FairCache, workspaceId: string, count: number) =>
  keys(count).filter((key) => cache.get(workspaceId, key)).length;

test("a workspace uses all the room that is idle, and cannot take another's share", () => {
  const cache = new FairCache(100, 60_000);
  for (const key of keys(30)) cache.set("quiet", key, true, 1);
  for (const key of keys(1000)) cache.set("busy", key, true, 1);
  expect([held(cache, "quiet", 30), held(cache, "busy", 1000)]).toEqual([30, 70]);
  cache.set("busy", "huge", true, 500);
  expect([cache.get("busy", "huge"), held(cache, "busy", 1000), held(cache, "quiet", 30)]).toEqual([true, 0, 25]);
  cache.set("quiet", "next", true, 1);
  expect(cache.get("busy", "huge")).toBeUndefined();
  cache.clear("busy");
  expect(cache.get("quiet", "next")).toBe(true);
});

test("keys that take turns and are together a little too many still mostly hit", () => {
  const cache = new FairCache(1000, 60_000);
  let hits = 0;
  for (let round = 0; round < 11; round++)
    for (const key of keys(1100)) {
      if (cache.get("one", key)) hits++;
      else cache.set("one", key, true, 1);
    }
  expect(hits / 11_000).toBeGreaterThan(0.5);
});

test("an entry that nobody uses goes", () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const cache = new FairCache(100, 1000);
  for (const key of keys(2)) cache.set("one", key, true, 1);
  for (let i = 0; i < 3; i++) {
    vi.advanceTimersByTime(600);
    cache.get("one", "0");
  }
  expect([cache.get("one", "0"), cache.get("one", "1")]).toEqual([true, undefined]);
});
