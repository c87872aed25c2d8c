-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "countedAt" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "AgentDay" (
    "workspaceId" TEXT NOT NULL,
    "day" DATE NOT NULL,
    "agent" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "runs" DOUBLE PRECISION NOT NULL,
    "failed" DOUBLE PRECISION NOT NULL,
    "cancelled" DOUBLE PRECISION NOT NULL,
    "verified" DOUBLE PRECISION NOT NULL,
    "unverified" DOUBLE PRECISION NOT NULL,
    "unpriced" DOUBLE PRECISION NOT NULL,
    "steps" DOUBLE PRECISION NOT NULL,
    "inputTokens" DOUBLE PRECISION NOT NULL,
    "outputTokens" DOUBLE PRECISION NOT NULL,
    "costUsd" DOUBLE PRECISION NOT NULL,
    "durationMs" DOUBLE PRECISION NOT NULL,
    "calls" DOUBLE PRECISION NOT NULL,
    "invalid" DOUBLE PRECISION NOT NULL,
    "denied" DOUBLE PRECISION NOT NULL,
    "retries" DOUBLE PRECISION NOT NULL,
    "decisions" DOUBLE PRECISION NOT NULL,
    "decisionMs" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "AgentDay_pkey" PRIMARY KEY ("workspaceId","day","agent","version")
);

-- CreateTable
CREATE TABLE "ToolDay" (
    "workspaceId" TEXT NOT NULL,
    "day" DATE NOT NULL,
    "agent" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "tool" TEXT NOT NULL,
    "calls" DOUBLE PRECISION NOT NULL,
    "denied" DOUBLE PRECISION NOT NULL,
    "failed" DOUBLE PRECISION NOT NULL,
    "retries" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "ToolDay_pkey" PRIMARY KEY ("workspaceId","day","agent","version","tool")
);

-- Both hold only ended runs, so no step of a run writes to them.
CREATE INDEX "Run_uncounted" ON "Run" ("workspaceId") WHERE "endedAt" IS NOT NULL AND "countedAt" IS NULL;
CREATE INDEX "Run_ended" ON "Run" ("workspaceId", "endedAt") WHERE "endedAt" IS NOT NULL;
