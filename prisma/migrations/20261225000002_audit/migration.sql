-- What Prisma's schema cannot say about sealing, erasure and figures.

-- No index names "Run".seq, so a step still updates its run's row in place.
CREATE INDEX "Run_unsealed" ON "Run" ("workspaceId") WHERE "sealedSeq" = 0;
CREATE INDEX "Run_forks" ON "Run" ("workspaceId") WHERE origin IN ('fork', 'regression');
CREATE INDEX "Workspace_unsealed" ON "Workspace" (id) WHERE "sealedSeq" < "journalSeq";
CREATE INDEX "Checkpoint_unannounced" ON "Checkpoint" ("workspaceId", size) WHERE NOT announced;

CREATE FUNCTION unseal_run() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE "Run" SET "sealedSeq" = 0 WHERE id = NEW.id;
  RETURN NULL;
END $$;

-- Fires for the first append after a seal, and for no other.
CREATE TRIGGER "Run_unseal" AFTER UPDATE OF seq ON "Run" FOR EACH ROW
WHEN (NEW."sealedSeq" <> 0 AND NEW."sealedSeq" <> NEW.seq) EXECUTE FUNCTION unseal_run();

-- No event of an ordinary step enters "Event_audit_log".
CREATE INDEX "Session_unerased" ON "Session" ("workspaceId", id) WHERE "erasedAt" IS NULL;
CREATE INDEX "Event_audit_log" ON "Event" ("workspaceId", at, "journalId", seq)
WHERE "journalId" = "workspaceId" OR type IN ('run.created', 'run.paused', 'run.resumed', 'run.model_switched',
  'run.cancelling', 'message.queued', 'approval.voted', 'call.resolved');

-- Both hold only ended runs, so no step of a run writes to them.
CREATE INDEX "Run_uncounted" ON "Run" ("workspaceId") WHERE "endedAt" IS NOT NULL AND "countedAt" IS NULL;
CREATE INDEX "Run_ended" ON "Run" ("workspaceId", "endedAt") WHERE "endedAt" IS NOT NULL;
