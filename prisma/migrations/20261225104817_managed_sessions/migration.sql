-- CreateTable
CREATE TABLE "ManagedSession" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "epoch" INTEGER NOT NULL,
    "model" TEXT NOT NULL,
    "configHash" TEXT NOT NULL,
    "address" TEXT NOT NULL,
    "remoteId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "retiredReason" TEXT,
    "deleteAt" TIMESTAMPTZ(3),
    "deletedAt" TIMESTAMPTZ(3),
    "deletionNote" TEXT,

    CONSTRAINT "ManagedSession_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ManagedDelivery" (
    "sessionId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "invocationId" TEXT,
    "through" INTEGER,
    "sha256" TEXT NOT NULL,
    "bytes" INTEGER NOT NULL,
    "sentAt" TIMESTAMPTZ(3) NOT NULL,
    "confirmed" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "ManagedDelivery_pkey" PRIMARY KEY ("sessionId","key")
);

-- CreateIndex
CREATE INDEX "ManagedSession_deletedAt_idx" ON "ManagedSession"("deletedAt");

-- CreateIndex
CREATE UNIQUE INDEX "ManagedSession_runId_epoch_key" ON "ManagedSession"("runId", "epoch");

-- AddForeignKey
ALTER TABLE "ManagedDelivery" ADD CONSTRAINT "ManagedDelivery_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "ManagedSession"("id") ON DELETE CASCADE ON UPDATE CASCADE;
