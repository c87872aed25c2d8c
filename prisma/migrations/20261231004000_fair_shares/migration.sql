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

-- Each workspace's own queue, so that a claim need not read past another's backlog.
CREATE INDEX "Run_due" ON "Run" ("workspaceId", "wakeAt") WHERE "wakeAt" IS NOT NULL;
