CREATE TABLE "ChargeTotal" (
    "workspaceId" TEXT NOT NULL,
    "bucket" TEXT NOT NULL,
    "windowSeconds" INTEGER NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "used" DECIMAL NOT NULL,

    CONSTRAINT "ChargeTotal_pkey" PRIMARY KEY ("workspaceId","bucket","windowSeconds")
);

-- Whoever writes a charge holds the lock on the workspace's counters from here until its commit.
CREATE FUNCTION total_charges() RETURNS trigger LANGUAGE plpgsql
SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  more "Charge"[];
  less "Charge"[];
  moved record;
BEGIN
  IF TG_OP <> 'DELETE' THEN more := ARRAY(SELECT added::"Charge" FROM added WHERE counts); END IF;
  IF TG_OP <> 'INSERT' THEN less := ARRAY(SELECT removed::"Charge" FROM removed WHERE counts); END IF;
  FOR moved IN
    SELECT "workspaceId", bucket, array_agg(at) AS times, array_agg(sign * amount) AS amounts
    FROM (SELECT *, 1 AS sign FROM unnest(more) UNION ALL SELECT *, -1 FROM unnest(less)) c GROUP BY 1, 2 ORDER BY 1
  LOOP
    PERFORM pg_advisory_xact_lock(hashtextextended(moved."workspaceId", 1));
    UPDATE "ChargeTotal" t
    SET used = used + (SELECT coalesce(sum(amount), 0) FROM unnest(moved.times, moved.amounts) c(at, amount) WHERE at > t.since)
    WHERE "workspaceId" = moved."workspaceId" AND bucket = moved.bucket;
  END LOOP;
  RETURN NULL;
END $$;

CREATE TRIGGER "Charge_added" AFTER INSERT ON "Charge" REFERENCING NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION total_charges();
CREATE TRIGGER "Charge_changed" AFTER UPDATE ON "Charge" REFERENCING OLD TABLE AS removed NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION total_charges();
CREATE TRIGGER "Charge_removed" AFTER DELETE ON "Charge" REFERENCING OLD TABLE AS removed
  FOR EACH STATEMENT EXECUTE FUNCTION total_charges();

-- A counter's charges after `start`: its kept total, corrected by the charges between that total's start and this one.
-- If those are many, and with `may_keep`, the answer becomes the kept total. So no charge is read again and again.
CREATE FUNCTION charged_since(workspace text, counter text, window_seconds int, start timestamptz, may_keep boolean)
RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE
  total numeric;
  summed int;
  locked boolean := false;
BEGIN
  LOOP
    SELECT coalesce(t.used, 0) + CASE WHEN t.since < start THEN -edge.amount ELSE edge.amount END, edge.charges
    INTO total, summed
    FROM (SELECT) one
    LEFT JOIN "ChargeTotal" t ON t."workspaceId" = workspace AND t.bucket = counter AND t."windowSeconds" = window_seconds,
    LATERAL (
      SELECT coalesce(sum(amount) FILTER (WHERE counts), 0) AS amount, count(*) AS charges FROM "Charge" c
      WHERE c."workspaceId" = workspace AND c.bucket = counter
        AND c.at > least(start, t.since) AND c.at <= greatest(start, coalesce(t.since, 'infinity'))) edge;
    IF locked THEN
      INSERT INTO "ChargeTotal" VALUES (workspace, counter, window_seconds, start, total)
      ON CONFLICT ("workspaceId", bucket, "windowSeconds") DO UPDATE SET since = excluded.since, used = excluded.used;
      RETURN total;
    END IF;
    IF summed <= 16 OR NOT may_keep THEN RETURN total; END IF;
    -- Only a sum that is taken under the lock misses no charge.
    locked := pg_try_advisory_xact_lock(hashtextextended(workspace, 1));
    IF NOT locked THEN RETURN total; END IF;
  END LOOP;
END $$;

-- By `bucket`, it finds only the erased calls that release 0.1.0 charged, which cannot be counted again.
CREATE FUNCTION limit_use(workspace text, wanted jsonb, may_keep boolean) RETURNS numeric LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  window_seconds int := wanted->>'windowSeconds';
  start timestamptz := wanted->>'since';
BEGIN
  RETURN charged_since(workspace, wanted->>'counter', window_seconds, start, may_keep)
    + charged_since(workspace, wanted->>'bucket', window_seconds, start, may_keep);
END $$;

CREATE INDEX "Run_children" ON "Run" ("parentId") WHERE "parentId" IS NOT NULL;

-- A run and all the runs below it.
CREATE FUNCTION run_tree(run_id text) RETURNS SETOF "Run" LANGUAGE sql STABLE AS $$
  WITH RECURSIVE tree AS (
    SELECT * FROM "Run" WHERE id = run_id
    UNION ALL SELECT r.* FROM tree, LATERAL (SELECT * FROM "Run" WHERE "parentId" = tree.id OFFSET 0) r)
  SELECT * FROM tree
$$;

-- Tests of an agent spend its month, and no customer's day.
CREATE FUNCTION is_under_budget(run_id text, budget jsonb) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM "Run" r WHERE r.id = run_id
      AND (budget->>'endUserId' = '' OR r."endUserId" = budget->>'endUserId' AND NOT budget->'rehearsals' ? r.origin)
      AND EXISTS (SELECT FROM "Run" a WHERE a.id = ANY (r.lineage) AND a."agentId" = budget->>'agentId' OFFSET 0));
END $$;

-- What has been spent under a budget, and what runs other than `asking` have set aside. `roughly` spares a look-up
-- for each active run, by taking all of the workspace's to be under it.
-- Both partial indexes gain a dead entry with each step, and only a plain index scan clears those away.
CREATE FUNCTION budget_use(workspace text, budget jsonb, asking text, roughly boolean, OUT spent float8, OUT reserved float8)
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  first_day date := budget->>'since';
  of_all boolean := roughly OR budget->>'agentId' = '';
BEGIN
  IF budget ? 'runId' THEN
    SELECT coalesce(sum((SELECT sum(usd) FROM "Spend" s WHERE s."runId" = r.id)), 0),
      coalesce(sum("reservedUsd") FILTER (WHERE id <> asking), 0)
    INTO spent, reserved FROM run_tree(budget->>'runId') r;
    RETURN;
  END IF;
  -- One statement, so that no spend is seen twice or not at all while it moves into the total.
  SELECT
    coalesce((SELECT usd FROM "BudgetTotal" WHERE "workspaceId" = workspace AND "agentId" = budget->>'agentId'
      AND "endUserId" = budget->>'endUserId' AND since = first_day), 0) +
    (SELECT coalesce(sum(usd - "totaledUsd") FILTER (WHERE of_all OR is_under_budget("runId", budget)), 0) FROM "Spend"
      WHERE "workspaceId" = workspace AND day >= first_day AND (usd <> "totaledUsd")::int = 1),
    (SELECT coalesce(sum("reservedUsd") FILTER (WHERE id <> asking AND (of_all OR is_under_budget(id, budget))), 0)
      FROM "Run" WHERE "workspaceId" = workspace AND "reservedUsd" > 0)
  INTO spent, reserved;
END $$;

-- Fails the statement unless the limits, budgets and grants that an append draws on still have room for it.
-- Their lock is the last that an append takes, and it lasts until the commit. That is what makes them exact.
CREATE FUNCTION take_room(workspace text, run_id text, room jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  need jsonb;
  use record;
  fits boolean := true;
BEGIN
  IF NOT lock_within(hashtextextended(workspace, 1), (room->>'waitMs')::int) THEN
    RAISE lock_not_available USING MESSAGE = 'The workspace''s counters are locked.';
  END IF;
  FOR i IN 0 .. jsonb_array_length(room->'limits') - 1 LOOP
    need := room->'limits'->i;
    fits := fits AND limit_use(workspace, need, true) <= (need->>'most')::numeric;
  END LOOP;
  FOR i IN 0 .. jsonb_array_length(room->'budgets') - 1 LOOP
    need := room->'budgets'->i;
    use := budget_use(workspace, need, run_id, true);
    CONTINUE WHEN use.spent + use.reserved <= (need->>'most')::float8;
    use := budget_use(workspace, need, run_id, false);
    fits := fits AND use.spent + use.reserved <= (need->>'most')::float8;
  END LOOP;
  FOR i IN 0 .. jsonb_array_length(room->'grants') - 1 LOOP
    UPDATE "Grant" SET "usesLeft" = "usesLeft" - 1 WHERE id = room->'grants'->>i AND "usesLeft" > 0;
    fits := fits AND FOUND;
  END LOOP;
  IF NOT fits THEN
    RAISE EXCEPTION 'Other runs took the room first, so run % decides again.', run_id USING ERRCODE = 'RN001';
  END IF;
END $$;
