-- Indexes for the filters of lists, so that one which matches little does not read through a workspace's history.

CREATE INDEX "Run_workspaceId_agentName_id_idx" ON "Run" ("workspaceId", "agentName", id);
CREATE INDEX "Run_workspaceId_requesterId_id_idx" ON "Run" ("workspaceId", "requesterId", id);
CREATE INDEX "Invocation_workspaceId_tool_id_idx" ON "Invocation" ("workspaceId", tool, id);
CREATE INDEX "Approval_workspaceId_id_idx" ON "Approval" ("workspaceId", id);

-- These leave out the common value, which is found at once without them, so an allowed read writes to none.
CREATE INDEX "Run_stuck" ON "Run" ("workspaceId", id) WHERE "waitingOn" IN ('runner', 'budget');
CREATE INDEX "Invocation_changes" ON "Invocation" ("workspaceId", effect, id) WHERE effect <> 'read';
CREATE INDEX "Invocation_not_allowed" ON "Invocation" ("workspaceId", verdict, id) WHERE verdict <> 'allow';
CREATE INDEX "Invocation_unusual" ON "Invocation" ("workspaceId", status, id) WHERE status <> 'succeeded' AND status <> 'running';
CREATE INDEX "Invocation_tagged" ON "Invocation" USING gin (tags) WITH (gin_pending_list_limit = 256) WHERE tags <> '{}';

-- pg_trgm comes with PostgreSQL, but a server may lack or forbid it. A search by word then gives the same runs, more slowly.
DO $$
BEGIN
  CREATE EXTENSION IF NOT EXISTS pg_trgm;
  CREATE INDEX "Run_title" ON "Run" USING gin (lower(title) gin_trgm_ops) WITH (gin_pending_list_limit = 256);
EXCEPTION WHEN feature_not_supported OR undefined_file OR insufficient_privilege OR undefined_object THEN
  RAISE WARNING 'Runs have no index for searches by word: %', SQLERRM;
END $$;
