import { expect, onTestFinished, test } from "vitest";
import { lockCounters } from "@/testing/counters";
import { call } from "@/testing/model-server";
import { rule, useWorld } from "@/testing/world";
import { pool } from "@/lib/db/pool";
import { actOnRun } from "../act-on-run";

const scene = useWorld();
const refund = (order: number) => call("shop.refund", { order: String(order), amount: 1 });

test("a process that freezes inside a commit does not keep the workspace's limits locked", async () => {
  const limits = [{ id: "total", tools: ["shop.refund"], max: 10, per: "workspace", then: "deny" }];
  const w = await scene({ rules: [rule("allow", "*")], limits });
  const [locked, thawed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  onTestFinished(() => thawed.resolve());
  const frozen = actOnRun(w.owner, (await w.play()).id, async (_unit, queries) => {
    await lockCounters(w, queries.transaction);
    locked.resolve();
    await thawed.promise;
  });
  await locked.promise;
  expect(await w.statuses(await w.play(refund(1)))).toEqual(["succeeded"]);
  thawed.resolve();
  await expect(frozen).rejects.toThrow(/connection/i);
});

test("a run that gets on between lost connections is not ended for them", async () => {
  const w = await scene({ rules: [rule("allow", "*")] });
  // A sequence is not rolled back, so every other attempt to record evidence loses its connection.
  await pool().query(`
    CREATE SEQUENCE attempts;
    CREATE FUNCTION cut() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF nextval('attempts') % 2 = 1 THEN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(1); END IF;
      RETURN NEW; END $$;
    CREATE TRIGGER cut BEFORE UPDATE ON "Invocation" FOR EACH ROW EXECUTE FUNCTION cut()`);
  onTestFinished(async () => {
    await pool().query("DROP FUNCTION cut CASCADE");
  });
  const run = await w.play(...[1, 2, 3, 4, 5, 6].map(refund));
  expect([run.status, w.bodies().length]).toEqual(["completed", 6]);
});
