import { expect, test } from "vitest";
import { auditWorkspace, runExport, verifyText } from "@/e2e/support/audit";
import { SHOP_KEY } from "@/e2e/support/catalog";
import { call } from "@/e2e/support/model-server";
import { drain, rule, useWorld } from "@/e2e/support/world";

const scene = useWorld();
const refund = call("shop.refund", { order: "1", amount: 5 });

test("the record can be checked without us: a read, an approved refund and a denial", async () => {
  const w = await scene({ rules: [rule("deny", "shop.purge")] });
  w.shop.on("/orders", { body: { key: SHOP_KEY } });
  const run = await w.play(call("shop.get_order", { id: "1" }), refund, call("shop.purge"));
  await expect(runExport(w.owner, run)).rejects.toMatchObject({ code: "conflict" });
  await w.approve(await w.card(run));
  await w.settle(run);
  const exported = await runExport(await w.member("auditor"), run);
  expect(exported).not.toContain(SHOP_KEY);
  const findings = { holds: true, runs: 1, dispatches: { policy: 1, approval: 1, grant: 0 }, uncheckable: 0 };
  expect(await verifyText(w.owner, exported)).toMatchObject(findings);
  expect(await verifyText(w.owner, `\uFEFF${exported.replaceAll("\n", "\r\n")}\r\n`)).toMatchObject(findings);
  expect(await auditWorkspace(w.owner)).toMatchObject(findings);
  await expect(runExport((await scene()).owner, run)).rejects.toMatchObject({ code: "not_found" });
});

test("fifty runs write at once, and every export verifies", async () => {
  const w = await scene({ rules: [rule("allow", "shop.send")] });
  const started = Array.from({ length: 50 }, (_, i) => w.start(w.model.script(call("shop.send", { to: `${i}` }))));
  const runs = await Promise.all(started);
  let working = true;
  const work = drain().finally(() => (working = false));
  while (working) expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true, runs: 50 });
  await work;
  for (const exported of await Promise.all(runs.map((run) => runExport(w.owner, run))))
    expect(await verifyText(w.owner, exported)).toMatchObject({ holds: true, runs: 1, dispatches: { policy: 1 } });
}, 90_000);
