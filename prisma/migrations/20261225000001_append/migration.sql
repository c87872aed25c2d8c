-- What Prisma's schema cannot say: partial indexes, the guard on journals, and the one way to append.

CREATE INDEX "Invocation_on_runner" ON "Invocation" ("runnerId") WHERE status = 'running' AND "runnerId" IS NOT NULL;
CREATE INDEX "Invocation_needs_person" ON "Invocation" ("workspaceId", id) WHERE "needsPerson";
CREATE INDEX "Run_reserving" ON "Run" ("workspaceId") WHERE "reservedUsd" > 0;

CREATE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND NEW.payload IS NULL AND NEW.salt IS NULL
    AND to_jsonb(NEW) - 'payload' - 'salt' = to_jsonb(OLD) - 'payload' - 'salt' THEN
    RETURN NEW;
  END IF;
  RAISE EXCEPTION 'A journal is append-only: an event''s payload can be erased, and nothing else.';
END $$;

CREATE TRIGGER "Event_append_only" BEFORE UPDATE OR DELETE ON "Event" FOR EACH ROW EXECUTE FUNCTION refuse_rewrite();

CREATE FUNCTION insert_events(workspace text, journal text, events jsonb) RETURNS int LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "Event" ("journalId", seq, "workspaceId", type, at, payload, salt, "payloadHash", hash)
  SELECT journal, e.seq, workspace, e.type, timestamptz 'epoch' + e.at * interval '1 millisecond', e.payload,
    decode(e.salt, 'hex'), decode(e."payloadHash", 'hex'), decode(e.hash, 'hex')
  FROM jsonb_to_recordset(events) AS e(seq int, type text, at bigint, payload text, salt text, "payloadHash" text, hash text);
  RETURN jsonb_array_length(events);
END $$;

-- Appends events to a run's journal together with every row that they imply, or changes nothing and says why:
-- 'lease' (another process holds the run), 'authority' (the configuration has changed) or 'conflict' (the journal has grown).
-- The shape of `change` is RunChange in lib/journal/append.ts.
CREATE FUNCTION append_to_run(workspace text, run_id text, expected_seq int, lease_epoch int, authority int, change jsonb)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  given "Run" := jsonb_populate_record(NULL::"Run", change->'run');
  moment timestamptz := (change->>'at')::timestamptz;
  sleep jsonb := change->'sleep';
  stored "Run";
BEGIN
  IF authority IS NOT NULL THEN
    -- A change of configuration holds this lock alone, and the statement after it sees what that change committed.
    PERFORM pg_advisory_xact_lock_shared(hashtextextended(workspace, 0));
    PERFORM FROM "Workspace" WHERE id = workspace AND "authorityVersion" = authority;
    IF NOT FOUND THEN RETURN 'authority'; END IF;
  END IF;

  IF expected_seq = 0 THEN
    IF given."parentId" IS NULL THEN
      INSERT INTO "Session" AS s (id, "workspaceId", runs, "createdAt") VALUES (given."sessionId", workspace, 1, moment)
      ON CONFLICT (id) DO UPDATE SET runs = s.runs + 1 RETURNING runs INTO given.position;
    END IF;
    INSERT INTO "Run" (id, "workspaceId", "sessionId", position, "parentId", lineage, "agentId", "agentName", "agentVersion",
      "agentVersionId", origin, "requesterId", "requesterEmail", title, "idempotencyKey", "requestHash", status, "createdAt",
      verification, seq, "wakeAt", "leaseEpoch", "leaseUntil")
    VALUES (run_id, workspace, given."sessionId", given.position, given."parentId", given.lineage, given."agentId",
      given."agentName", given."agentVersion", given."agentVersionId", given.origin, given."requesterId",
      given."requesterEmail", given.title, given."idempotencyKey", given."requestHash", given.status, moment, given.verification,
      given.seq, moment, coalesce(lease_epoch, 0),
      CASE WHEN lease_epoch IS NOT NULL THEN clock_timestamp() + (change->>'leaseMs')::int * interval '1 millisecond' END);
  ELSE
    UPDATE "Run" SET seq = given.seq, status = given.status, "waitingOn" = given."waitingOn", reason = given.reason,
      "stopReason" = given."stopReason", verification = given.verification, "outputSeq" = given."outputSeq",
      steps = given.steps, "inputTokens" = given."inputTokens", "outputTokens" = given."outputTokens",
      "costUsd" = given."costUsd", unpriced = given.unpriced, "endedAt" = given."endedAt",
      "reservedUsd" = coalesce(given."reservedUsd", "reservedUsd"),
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
  IF change ? 'charges' THEN
    INSERT INTO "Charge" SELECT * FROM jsonb_populate_recordset(NULL::"Charge", change->'charges') ON CONFLICT DO NOTHING;
  END IF;
  IF change ? 'uncharged' THEN
    DELETE FROM "Charge" WHERE "invocationId" = ANY (ARRAY(SELECT jsonb_array_elements_text(change->'uncharged')));
  END IF;
  IF change ? 'notices' THEN
    INSERT INTO "Notice" SELECT * FROM jsonb_populate_recordset(NULL::"Notice", change->'notices');
  END IF;
  IF change ? 'spentUsd' THEN
    INSERT INTO "Spend" AS s ("runId", day, "workspaceId", usd)
    VALUES (run_id, (moment AT TIME ZONE 'UTC')::date, workspace, (change->>'spentUsd')::float8)
    ON CONFLICT ("runId", day) DO UPDATE SET usd = s.usd + excluded.usd;
  END IF;

  IF stored."endedAt" IS NOT NULL THEN
    -- Its parent, or the next run of its session, has been waiting for this.
    UPDATE "Run" SET "wakeAt" = moment, pokes = pokes + 1
    WHERE "endedAt" IS NULL AND id = coalesce(stored."parentId", (
      SELECT id FROM "Run" WHERE "sessionId" = stored."sessionId" AND position > stored.position AND "endedAt" IS NULL
      ORDER BY position LIMIT 1));
  END IF;
  RETURN 'ok';
END $$;

-- Several appends in one commit. Each is a list of append_to_run's arguments after the first. Rather than make them
-- all wait for a lock that one of them needs, it fails, and the caller sends them one by one.
CREATE FUNCTION append_to_runs(workspace text, appends jsonb) RETURNS SETOF text LANGUAGE plpgsql SET lock_timeout = '100ms' AS $$
DECLARE
  one jsonb;
BEGIN
  FOR one IN SELECT jsonb_array_elements(appends) LOOP
    RETURN NEXT append_to_run(workspace, one->>0, (one->>1)::int, (one->>2)::int, (one->>3)::int, one->4);
  END LOOP;
END $$;
