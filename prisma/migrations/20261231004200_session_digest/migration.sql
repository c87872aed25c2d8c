CREATE TABLE "SessionDigest" (
    "runId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "sessionId" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "large" BOOLEAN NOT NULL,

    CONSTRAINT "SessionDigest_pkey" PRIMARY KEY ("runId","seq","name")
);

CREATE INDEX "SessionDigest_sessionId_large_idx" ON "SessionDigest"("sessionId", "large");
