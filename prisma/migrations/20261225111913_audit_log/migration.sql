-- CreateTable
CREATE TABLE "Leaf" (
    "workspaceId" TEXT NOT NULL,
    "index" INTEGER NOT NULL,
    "journalId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "hash" BYTEA NOT NULL,
    "subtrees" BYTEA NOT NULL,

    CONSTRAINT "Leaf_pkey" PRIMARY KEY ("workspaceId","index")
);

-- CreateTable
CREATE TABLE "Checkpoint" (
    "workspaceId" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "root" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "key" TEXT NOT NULL,
    "signature" TEXT NOT NULL,
    "announced" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Checkpoint_pkey" PRIMARY KEY ("workspaceId","size")
);

-- CreateTable
CREATE TABLE "KeyRotation" (
    "position" INTEGER NOT NULL,
    "oldKey" TEXT NOT NULL,
    "newKey" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "oldSignature" TEXT NOT NULL,
    "newSignature" TEXT NOT NULL,

    CONSTRAINT "KeyRotation_pkey" PRIMARY KEY ("position")
);

-- CreateTable
CREATE TABLE "Review" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "mark" TEXT NOT NULL,
    "note" TEXT,
    "salt" TEXT,
    "reviewer" TEXT NOT NULL,
    "latest" BOOLEAN NOT NULL DEFAULT true,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Review_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Leaf_journalId_index_idx" ON "Leaf"("journalId", "index");

-- CreateIndex
CREATE INDEX "Checkpoint_workspaceId_at_idx" ON "Checkpoint"("workspaceId", "at");

-- CreateIndex
CREATE UNIQUE INDEX "KeyRotation_newKey_key" ON "KeyRotation"("newKey");

-- CreateIndex
CREATE INDEX "Review_runId_idx" ON "Review"("runId");

-- CreateIndex
CREATE INDEX "Review_workspaceId_id_idx" ON "Review"("workspaceId", "id");

-- What Prisma's schema cannot say. No index names "Run".seq, so a step still updates its run's row in place.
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
