-- AlterTable
ALTER TABLE "Grant" ADD COLUMN     "sessionId" TEXT;

-- What Prisma's schema cannot say. No event of an ordinary step enters "Event_audit_log".
CREATE INDEX "Session_unerased" ON "Session" ("workspaceId", id) WHERE "erasedAt" IS NULL;
CREATE INDEX "Event_audit_log" ON "Event" ("workspaceId", at, "journalId", seq)
WHERE "journalId" = "workspaceId" OR type IN ('run.created', 'run.paused', 'run.resumed', 'run.model_switched',
  'run.cancelling', 'message.queued', 'approval.voted', 'call.resolved');
