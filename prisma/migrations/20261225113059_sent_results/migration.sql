-- CreateTable
CREATE TABLE "SentResult" (
    "invocationId" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "sentAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SentResult_pkey" PRIMARY KEY ("invocationId")
);
