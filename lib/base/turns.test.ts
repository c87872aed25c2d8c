import { expect, onTestFinished, test, vi } from "vitest";
import { currentShare, enterShare } from "./fair-share";
import { flatMapInTurns, inOnePiece, inTurnOf, takeTurn } from "./turns";

/** Work that takes a millisecond, on a clock that nothing else moves. */
function fakeWork() {
  let now = Math.ceil(performance.now());
  const spy = vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => spy.mockRestore());
  const done: string[] = [];
  return { done, work: () => (now++, [done.push(currentShare())]) };
}

const nextRound = () => new Promise((resolve) => setImmediate(resolve));

test("a long loop lets the event loop go round, and keeps its order", async () => {
  const { done, work } = fakeWork();
  const loop = inTurnOf("alone", () => flatMapInTurns(Array(100).keys(), (item) => (work(), [item])));
  await nextRound();
  expect(done.length).toBeLessThanOrEqual(10);
  expect(await loop).toEqual([...Array(100).keys()]);
});

test("a neighbour's steps do not wait for a workspace's backlog", async () => {
  const { done, work } = fakeWork();
  const backlog = Array.from({ length: 50 }, () => inTurnOf("busy", () => flatMapInTurns(Array(10).keys(), work)));
  for (let step = 0; step < 10; step++) await nextRound().then(() => inTurnOf("neighbour", async () => work()));
  expect(done.length).toBeLessThan(100);
  expect((await Promise.all(backlog)).flat()).toHaveLength(500);
});

test("urgent work goes ahead of its workspace's backlog, in order", async () => {
  const { work } = fakeWork();
  await takeTurn();
  for (let i = 0; i < 10; i++) work();
  const order: string[] = [];
  const ask = (name: string, urgent: boolean) => takeTurn({ urgent }).then(() => order.push(name));
  await Promise.all([ask("c", false), ask("a", true), ask("d", false), ask("b", true)]);
  expect(order).toEqual(["a", "b", "c", "d"]);
});

test("beside a neighbour, a workspace rests between two pieces of work that cannot pause", async () => {
  const { done, work } = fakeWork();
  const piece = () => inTurnOf("busy", () => inOnePiece(() => Array.from({ length: 10 }, work)));
  const step = () => nextRound().then(() => inTurnOf("neighbour", async () => work()));
  await step();
  await piece();
  const second = piece();
  for (let i = 0; i < 20; i++) await step();
  await second;
  expect(done.slice(11, 31)).toEqual(Array(20).fill("neighbour"));
});

test("a page's work counts against the workspace that it has found, and no other page's does", async () => {
  async function identify(workspaceId: string) {
    const countAgainst = enterShare();
    await nextRound();
    countAgainst(workspaceId);
  }
  async function page(workspaceId: string) {
    await identify(workspaceId);
    await nextRound();
    return currentShare();
  }
  expect(await Promise.all([page("a"), page("b")])).toEqual(["a", "b"]);
});

test("a neighbour that a long piece has kept from its turns still counts as being at work", async () => {
  const { done, work } = fakeWork();
  const piece = (ms: number) => inTurnOf("long", () => inOnePiece(() => Array.from({ length: ms }, work)));
  await inTurnOf("neighbour", async () => work());
  // All but the last 20 ms for which it counts.
  for (let i = 0; i < 980; i++) work();
  await piece(2000);
  const second = piece(1);
  // It waits for the database, say, and takes no turn.
  for (let i = 0; i < 5; i++) await nextRound();
  expect(done).toHaveLength(2981);
  for (let i = 0; i < 20; i++) work();
  await second;
});
