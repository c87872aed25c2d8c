CREATE OR REPLACE FUNCTION append_to_run(workspace text, run_id text, expected_seq int, lease_epoch int, authority int, change jsonb)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  given "Run" := jsonb_populate_record(NULL::"Run", change->'run');
  moment timestamptz := (change->>'at')::timestamptz;
  sleep jsonb := change->'sleep';
  stored "Run";
BEGIN
  IF authority IS NOT NULL THEN
    -- A change of configuration holds this lock alone, and the statement after it sees what that change committed.
    -- The caller waits for it without a connection.
    IF NOT pg_try_advisory_xact_lock_shared(hashtextextended(workspace, 0)) THEN RETURN 'changing'; END IF;
    PERFORM FROM "Workspace" WHERE id = workspace AND "authorityVersion" = authority;
    IF NOT FOUND THEN RETURN 'authority'; END IF;
  END IF;

  IF change ? 'unlessInDoubt' THEN
    PERFORM FROM "Doubt" WHERE "workspaceId" = workspace AND "runId" <> run_id
      AND key = ANY (ARRAY(SELECT jsonb_array_elements_text(change->'unlessInDoubt'))) LIMIT 1;
    IF FOUND THEN RETURN 'doubt'; END IF;
  END IF;

  IF expected_seq = 0 THEN
    IF given."parentId" IS NULL THEN
      INSERT INTO "Session" AS s (id, "workspaceId", runs, "createdAt", "endUserId")
      VALUES (given."sessionId", workspace, 1, moment, given."endUserId")
      ON CONFLICT (id) DO UPDATE SET runs = s.runs + 1, "endUserId" = excluded."endUserId"
      -- Of two first runs that race, one fixes the end user.
      WHERE s.runs = 0 OR s."endUserId" IS NOT DISTINCT FROM excluded."endUserId"
      RETURNING runs INTO given.position;
      IF NOT FOUND THEN RETURN 'conflict'; END IF;
    END IF;
    INSERT INTO "Run" (id, "workspaceId", "sessionId", position, "parentId", lineage, "agentId", "agentName", "agentVersion",
      "agentVersionId", origin, "requesterId", "requesterEmail", title, "idempotencyKey", "requestHash", status, "createdAt",
      verification, seq, "endUserId", "wakeAt", "leaseEpoch", "leaseUntil")
    VALUES (run_id, workspace, given."sessionId", given.position, given."parentId", given.lineage, given."agentId",
      given."agentName", given."agentVersion", given."agentVersionId", given.origin, given."requesterId",
      given."requesterEmail", given.title, given."idempotencyKey", given."requestHash", given.status, moment, given.verification,
      given.seq, given."endUserId", moment, coalesce(lease_epoch, 0),
      CASE WHEN lease_epoch IS NOT NULL THEN clock_timestamp() + (change->>'leaseMs')::int * interval '1 millisecond' END);
  ELSE
    UPDATE "Run" SET seq = given.seq, status = given.status, "waitingOn" = given."waitingOn", reason = given.reason,
      "stopReason" = given."stopReason", verification = given.verification, "outputSeq" = given."outputSeq",
      steps = given.steps, "inputTokens" = given."inputTokens", "outputTokens" = given."outputTokens",
      "costUsd" = given."costUsd", unpriced = given.unpriced, "endedAt" = given."endedAt",
      "reservedUsd" = coalesce(given."reservedUsd", "reservedUsd"), "askingModel" = coalesce(given."askingModel", "askingModel"),
      pokes = pokes + (lease_epoch IS NULL)::int,
      "wakeAt" = CASE
        WHEN given."endedAt" IS NOT NULL THEN NULL
        WHEN lease_epoch IS NULL THEN least("wakeAt", moment)
        WHEN sleep IS NULL THEN "wakeAt"
        WHEN pokes <> (sleep->>'pokes')::int THEN moment
        ELSE (sleep->>'until')::timestamptz END,
      "leaseUntil" = CASE
        WHEN lease_epoch IS NULL THEN "leaseUntil"
        WHEN sleep IS NULL THEN clock_timestamp() + (change->>'leaseMs')::int * interval '1 millisecond' END
    WHERE id = run_id AND seq = expected_seq AND (lease_epoch IS NULL OR "leaseEpoch" = lease_epoch)
    RETURNING * INTO stored;
    IF NOT FOUND THEN
      PERFORM FROM "Run" WHERE id = run_id AND "leaseEpoch" <> lease_epoch;
      RETURN CASE WHEN FOUND THEN 'lease' ELSE 'conflict' END;
    END IF;
  END IF;

  PERFORM insert_events(workspace, run_id, change->'events');

  IF change ? 'invocations' THEN
    INSERT INTO "Invocation" SELECT * FROM jsonb_populate_recordset(NULL::"Invocation", change->'invocations')
    ON CONFLICT (id) DO UPDATE SET status = excluded.status, verdict = excluded.verdict, rules = excluded.rules,
      "authorizedBy" = excluded."authorizedBy", venue = excluded.venue, "runnerId" = excluded."runnerId",
      attempts = excluded.attempts, "needsPerson" = excluded."needsPerson", "resultSeq" = excluded."resultSeq",
      "settledAt" = excluded."settledAt";
  END IF;
  IF change ? 'approvals' THEN
    INSERT INTO "Approval" SELECT * FROM jsonb_populate_recordset(NULL::"Approval", change->'approvals')
    ON CONFLICT (id) DO UPDATE SET status = excluded.status, terms = excluded.terms, votes = excluded.votes,
      requesters = excluded.requesters, "previewSeq" = excluded."previewSeq", "expiresAt" = excluded."expiresAt", "decidedAt" = excluded."decidedAt";
  END IF;
  IF change ? 'doubts' THEN
    INSERT INTO "Doubt" SELECT * FROM jsonb_populate_recordset(NULL::"Doubt", change->'doubts')
    ON CONFLICT ("invocationId") DO UPDATE SET happened = excluded.happened;
  END IF;
  IF change ? 'undoubted' THEN
    DELETE FROM "Doubt" WHERE "invocationId" = ANY (ARRAY(SELECT jsonb_array_elements_text(change->'undoubted')));
  END IF;
  IF change ? 'repeated' THEN
    -- Nobody can say any more what became of an erased call, so one approved repeat answers for it too.
    DELETE FROM "Doubt" d WHERE "invocationId" = ANY (ARRAY(SELECT jsonb_array_elements_text(change->'repeated')))
      AND (happened OR EXISTS (SELECT FROM "Event" WHERE "journalId" = d."runId" AND seq = 1 AND payload IS NULL));
  END IF;
  IF change ? 'notices' THEN
    INSERT INTO "Notice" SELECT * FROM jsonb_populate_recordset(NULL::"Notice", change->'notices');
  END IF;

  IF stored."endedAt" IS NOT NULL THEN
    -- Its parent, or the next run of its session, has been waiting for this.
    UPDATE "Run" SET "wakeAt" = moment, pokes = pokes + 1
    WHERE "endedAt" IS NULL AND id = coalesce(stored."parentId", (
      SELECT id FROM "Run" WHERE "sessionId" = stored."sessionId" AND position > stored.position AND "endedAt" IS NULL
      ORDER BY position LIMIT 1));
  END IF;

  -- These take the lock on the workspace's counters, so they come after every row that others may hold.
  IF change ? 'room' THEN PERFORM take_room(workspace, run_id, change->'room'); END IF;
  IF change ? 'charges' THEN
    INSERT INTO "Charge" SELECT * FROM jsonb_populate_recordset(NULL::"Charge", change->'charges') ON CONFLICT DO NOTHING;
  END IF;
  IF change ? 'uncharged' THEN
    DELETE FROM "Charge" WHERE "invocationId" = ANY (ARRAY(SELECT jsonb_array_elements_text(change->'uncharged')));
  END IF;
  IF change ? 'resolved' THEN
    UPDATE "Charge" c SET counts = r.counts FROM jsonb_to_recordset(change->'resolved') AS r(id text, counts boolean)
    WHERE c."invocationId" = r.id;
  END IF;
  IF change ? 'spentUsd' THEN
    INSERT INTO "Spend" AS s ("runId", day, "workspaceId", usd)
    VALUES (run_id, (moment AT TIME ZONE 'UTC')::date, workspace, (change->>'spentUsd')::float8)
    ON CONFLICT ("runId", day) DO UPDATE SET usd = s.usd + excluded.usd;
  END IF;
  RETURN 'ok';
END $$;
