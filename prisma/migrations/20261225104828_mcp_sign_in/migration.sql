-- CreateTable
CREATE TABLE "McpSignIn" (
    "hash" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "memberId" TEXT NOT NULL,
    "keyId" TEXT NOT NULL,
    "ciphertext" BYTEA NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "McpSignIn_pkey" PRIMARY KEY ("hash")
);
