-- CreateTable
CREATE TABLE "RegressionCase" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "sessionId" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "RegressionCase_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Evaluation" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "subjectHash" TEXT NOT NULL,
    "model" TEXT,
    "passed" BOOLEAN,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Evaluation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "EvaluationRun" (
    "runId" TEXT NOT NULL,
    "evaluationId" TEXT NOT NULL,
    "recordedRunId" TEXT NOT NULL,

    CONSTRAINT "EvaluationRun_pkey" PRIMARY KEY ("runId")
);

-- CreateIndex
CREATE UNIQUE INDEX "RegressionCase_runId_key" ON "RegressionCase"("runId");

-- CreateIndex
CREATE INDEX "RegressionCase_agentId_idx" ON "RegressionCase"("agentId");

-- CreateIndex
CREATE INDEX "RegressionCase_sessionId_idx" ON "RegressionCase"("sessionId");

-- CreateIndex
CREATE INDEX "Evaluation_agentId_id_idx" ON "Evaluation"("agentId", "id");

-- CreateIndex
CREATE INDEX "EvaluationRun_evaluationId_idx" ON "EvaluationRun"("evaluationId");

-- AddForeignKey
ALTER TABLE "EvaluationRun" ADD CONSTRAINT "EvaluationRun_evaluationId_fkey" FOREIGN KEY ("evaluationId") REFERENCES "Evaluation"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
