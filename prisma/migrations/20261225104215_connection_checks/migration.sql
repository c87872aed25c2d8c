-- AlterTable
ALTER TABLE "Connection" ADD COLUMN     "checkFault" TEXT,
ADD COLUMN     "checkedAt" TIMESTAMPTZ(3);
