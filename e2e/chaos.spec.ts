import { expect, test } from "@playwright/test";
import { runChaos } from "@/bench/chaos/chaos";
import * as check from "@/bench/chaos/requirements";

test("one round of the quick faults breaks no guarantee", async () => {
  // A kill can leave a Slack message or a model request to a lease of a minute or more.
  test.setTimeout(420_000);
  const { breaches, accounts } = await runChaos({
    // This seed kills the only web process last, so that the other faults find work under way.
    seed: 1016,
    runs: 42,
    webs: 1,
    workers: 2,
    gapMs: 400,
    paceMs: 120,
    quick: true,
  });
  expect(Object.entries(breaches).filter(([, found]) => found.length > 0)).toEqual([]);

  // The same accounts, falsified, must be found out at every place that counts effects.
  const { effects, calls, approvals, ledger } = accounts;
  const ordersIn = (found: string[]) => new Set(found.map((breach) => breach.split(" ")[0]));
  const ordersOf = (some: typeof effects) => new Set(some.map(({ order }) => order));
  const repeats = effects.map((effect) => ({ ...effect, key: "another" }));
  expect(ordersIn(check.effectsTwice({ ...accounts, effects: [...effects, ...repeats] }))).toEqual(ordersOf(effects));
  for (const change of [{ authorizedBy: null }, { status: "failed" as const }]) {
    const falsified = {
      ...accounts,
      calls: calls.map((call) => ({ ...call, ...change })),
      ledger: { ...ledger, resolved: new Set<string>() },
    };
    const find = "status" in change ? check.untrueRecords : check.effectsWithoutAuthority;
    expect(ordersIn(find(falsified))).toEqual(ordersOf(effects));
  }
  const unapproved = check.effectsWithoutAuthority({ ...accounts, ledger: { ...ledger, approved: new Set() } });
  expect(ordersIn(unapproved)).toEqual(ordersOf(effects.filter(({ needs }) => needs === "a vote")));
  const unvoted = approvals.map((approval) => ({ ...approval, votes: [] }));
  const lost = check.lostActs({ ...accounts, approvals: unvoted, ledger: { ...ledger, heard: new Set() } });
  expect(lost).toHaveLength(ledger.votes.length + ledger.notes.size);
});
