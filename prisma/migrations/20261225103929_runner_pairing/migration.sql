-- AlterTable
ALTER TABLE "Runner" ADD COLUMN     "instanceId" TEXT,
ADD COLUMN     "leftAt" TIMESTAMPTZ(3),
ADD COLUMN     "local" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "pairingExpiresAt" TIMESTAMPTZ(3),
ADD COLUMN     "pairingHash" TEXT,
ALTER COLUMN "offer" SET DATA TYPE TEXT;

-- CreateTable
CREATE TABLE "RunnerLookup" (
    "id" TEXT NOT NULL,
    "runnerId" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "answer" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "RunnerLookup_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "RunnerLookup_runnerId_idx" ON "RunnerLookup"("runnerId");

-- CreateIndex
CREATE UNIQUE INDEX "Runner_pairingHash_key" ON "Runner"("pairingHash");

-- AddForeignKey
ALTER TABLE "RunnerLookup" ADD CONSTRAINT "RunnerLookup_runnerId_fkey" FOREIGN KEY ("runnerId") REFERENCES "Runner"("id") ON DELETE CASCADE ON UPDATE CASCADE;
