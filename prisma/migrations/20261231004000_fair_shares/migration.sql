-- Takes an advisory lock until the end of the transaction. False if it was not free within `wait_ms`.
CREATE FUNCTION lock_within(key bigint, wait_ms int) RETURNS boolean LANGUAGE plpgsql SET lock_timeout = 0 AS $$
BEGIN
  IF pg_try_advisory_xact_lock(key) THEN RETURN true; END IF;
  BEGIN
    PERFORM set_config('lock_timeout', wait_ms::text, true);
    PERFORM pg_advisory_xact_lock(key);
    RETURN true;
  EXCEPTION WHEN lock_not_available THEN
    RETURN false;
  END;
END $$;

-- Each workspace's own queue, so that a claim need not read past another's backlog. It is on an expression, so
-- that the planner never takes the index of all workspaces' times in its place.
CREATE INDEX "Run_due" ON "Run" ("workspaceId", ("wakeAt" AT TIME ZONE 'UTC')) WHERE "wakeAt" IS NOT NULL;
