import { expect, test } from "vitest";
import { call } from "@/testing/model-server";
import { rule, useWorld } from "@/testing/world";
import { listAuditLog } from "@/lib/audit/reports/audit-log";
import { listChanges } from "@/lib/audit/reports/changes";
import { clock } from "@/lib/base/clock";
import { firstItems, type Page, readUntilFull, toPage } from "@/lib/base/page";
import { pageOfChat } from "@/lib/chat/page";
import { listApprovals } from "@/lib/inbox/queries/approvals";
import { pauseRun } from "@/lib/runs/actions/control-run";
import { sendMessage } from "@/lib/runs/actions/send-message";
import { listEvents } from "@/lib/runs/queries/events";
import { type ExcerptQuery, getExcerpt } from "@/lib/runs/queries/excerpt/excerpt";
import { listFileChanges } from "@/lib/runs/queries/file-changes";
import { listRunInvocations } from "@/lib/runs/queries/invocations";
import { listMessages } from "@/lib/runs/queries/messages";
import { EMPTY_JOURNAL, parseItem, withExcerpt, withItems } from "./journal";
import { isProblem, rowsFrom } from "./transcript-rows";

const scene = useWorld();
const lookUp = (id: string) => call("shop.get_order", { id });
const words = (bytes: number) => "lorem ipsum ".repeat(bytes / 12);

async function pagesOf<Item>(list: (query: { limit: number; cursor?: string }) => Promise<Page<Item>>) {
  const pages: Item[][] = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await list({ limit: 100, cursor });
    pages.push(page.data);
    cursor = page.nextCursor;
  }
  return pages;
}

test("a page that loads a run in parts shows what the whole journal says", async () => {
  const w = await scene({ rules: [rule("deny", "shop.purge")], main: { limits: { steps: 500 } } });
  w.shop.on("/orders/big", { body: words(600_000) });
  const refund = call("shop.refund", { order: "A", amount: 5 });
  const steps = Array.from({ length: 105 }, (_, i) => lookUp(i === 104 ? "big" : `${i}`));
  const run = await w.play(call("shop.purge", {}), refund, ...steps, [refund, lookUp("last")]);
  await sendMessage(w.owner, { runId: run.id, mode: "followup", text: "Then write to them." });
  clock.advance(60_000);
  await w.approve(await w.card(run));
  await w.settle(run);

  let journal = EMPTY_JOURNAL;
  const load = async (query: ExcerptQuery) =>
    (journal = withExcerpt(journal, run.id, JSON.parse(JSON.stringify(await getExcerpt(w.owner, run.id, query)))));
  const { state: first, from, omitted, events } = await load({});
  const { steps: count, costUsd, waitedMs, waiting, open, messages, started } = await w.state(run);
  expect(waitedMs).toBeGreaterThanOrEqual(60_000);
  expect(first).toEqual({ ...first, steps: count, costUsd, waitedMs, waiting, open, messages, started });
  expect([first?.timeline.length, JSON.stringify(events).length < 300_000]).toEqual([100, true]);
  expect(Object.values(omitted)).toEqual([expect.closeTo(600_000, -4)]);

  await pauseRun(w.owner, { runId: run.id, paused: true });
  const { data } = await listEvents(w.owner, run.id, { cursor: `${first?.seq}`, limit: 100, brief: true });
  journal = withItems(
    journal,
    data.map((event) => parseItem("message", JSON.stringify(event))),
  );
  const some = (await load({ problems: true, before: from })).state!;
  expect(rowsFrom(some, 0, []).filter((row) => isProblem(row, some))).toMatchObject([
    { call: { status: "denied" } },
    { call: { status: "pending" } },
  ]);

  await load({ call: Object.keys(omitted)[0] });
  await load({ before: from });
  const whole = await w.state(run);
  expect([journal.from, journal.omitted]).toEqual([1, {}]);
  expect(rowsFrom(journal.state!, 0, [])).toEqual(rowsFrom(whole, 0, []));
  expect(journal.state).toMatchObject({ seq: whole.seq, paused: true, waiting: { seq: whole.waiting?.seq } });
});

test("a script that began before the loaded steps is shown with its latest calls", async () => {
  const w = await scene({ main: { tools: ["shop.get_order", "shop.refund", "reins.run_code"] } });
  const code = `await Promise.all(Array.from({ length: 102 }, (_, id) => call("shop.get_order", { id: "" + id })));
    await call("shop.refund", { order: "A", amount: 5 });`;
  const run = await w.play(call("reins.run_code", { code }));
  const { state, from } = withExcerpt(EMPTY_JOURNAL, run.id, await getExcerpt(w.owner, run.id));
  const tools = rowsFrom(state!, from, []).map((row) => "call" in row && row.call.tool);
  expect(tools).toEqual(["reins.run_code", ...Array(99).fill("shop.get_order"), "shop.refund"]);
});

test("another workspace finds no part of a run", async () => {
  const [w, other] = [await scene(), await scene()];
  const run = await w.play(call("shop.refund", { order: "A", amount: 5 }));
  await sendMessage(w.owner, { runId: run.id, mode: "note", text: "For our eyes only." });
  for (const list of [listMessages, listFileChanges])
    await expect(list(other.owner, run.id, { limit: 1 })).rejects.toMatchObject({ status: 404 });
  await expect(getExcerpt(other.owner, run.id)).rejects.toMatchObject({ status: 404 });
});

test("lists of large things have short pages, whose cursors lead to everything", async () => {
  const w = await scene({ main: { limits: { contextTokens: 10_000_000, usd: 1000 } } });
  const two = ["a", "b"].map((to) => call("shop.send", { to, text: words(1_500_000) }));
  const run = await w.play(two, two);
  for (const card of await w.cards(run)) await w.approve(card);
  await w.settle(run);
  const lengths = async (list: Parameters<typeof pagesOf>[0]) => (await pagesOf(list)).map(({ length }) => length);
  expect(await lengths((query) => listRunInvocations(w.owner, run.id, query))).toEqual([3, 1]);
  const approvals = await pagesOf((query) => listApprovals(w.owner, query));
  expect(approvals.map(({ length }) => length)).toEqual([3, 1]);
  const first = await Array.fromAsync(firstItems({ limit: 4 }, (query) => listApprovals(w.owner, query)));
  expect(first.map(({ id }) => id)).toEqual(approvals.flat().map(({ id }) => id));
  for (let i = 0; i < 45; i++) await sendMessage(w.owner, { runId: run.id, mode: "note", text: "x".repeat(100_000) });
  expect(await lengths((query) => listMessages(w.owner, run.id, query))).toEqual([40, 5]);
  const log = (await pagesOf((query) => listAuditLog(w.owner, query))).flat();
  expect(new Set(log.filter(({ type }) => type === "message.queued").map(({ id }) => id)).size).toBe(45);
  expect(log.at(-1)?.runId).toBeNull();

  const events = await pagesOf((query) => listEvents(w.owner, run.id, query));
  expect(Math.max(...events.map((page) => JSON.stringify(page).length))).toBeLessThan(5_600_000);
  expect(events.flat().map(({ seq }) => seq)).toEqual(
    Array.from({ length: (await w.state(run)).seq }, (_, i) => i + 1),
  );

  for (const approval of await w.cards(run)) await w.approve(approval);
  await pauseRun(w.owner, { runId: run.id, paused: true });
  expect(await lengths((query) => listChanges(w.owner, { ...query, unsent: true }))).toEqual([3, 1]);
});

test("a long chat gives its latest messages first", () => {
  const messages = ["a", "b", "c"].map((id) => ({ id, at: "", role: "user" as const, text: words(2_400_000) }));
  const view = { id: "s", status: "waiting" as const, messages, confirmations: [] };
  expect(pageOfChat(view)).toEqual({ ...view, messages: messages.slice(1), nextCursor: "b" });
  expect(pageOfChat(view, "b")).toEqual({ ...view, messages: messages.slice(0, 1) });
});

test("a list of large rows is read little further than its page", async () => {
  const text = words(1_200_000);
  const items = await readUntilFull<string>(500, async (take) => Array(take).fill(text));
  expect([items.length, toPage(items, 500, () => "more")]).toEqual([
    5,
    { data: Array(4).fill(text), nextCursor: "more" },
  ]);
});
