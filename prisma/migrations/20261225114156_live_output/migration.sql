-- CreateTable
CREATE TABLE "LiveOutput" (
    "invocationId" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "parts" INTEGER NOT NULL,

    CONSTRAINT "LiveOutput_pkey" PRIMARY KEY ("invocationId")
);

-- CreateIndex
CREATE INDEX "LiveOutput_runId_idx" ON "LiveOutput"("runId");
