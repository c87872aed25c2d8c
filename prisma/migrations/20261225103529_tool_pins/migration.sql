-- DropForeignKey
ALTER TABLE "Tool" DROP CONSTRAINT "Tool_connectionId_fkey";

-- AlterTable
ALTER TABLE "Connection" ALTER COLUMN "config" SET DATA TYPE TEXT;

-- DropTable
DROP TABLE "Tool";

-- CreateTable
CREATE TABLE "ToolPin" (
    "connectionId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "accepted" TEXT NOT NULL,
    "offered" TEXT,
    "missing" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "ToolPin_pkey" PRIMARY KEY ("connectionId","name")
);

-- CreateTable
CREATE TABLE "EffectFloor" (
    "workspaceId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "effect" TEXT NOT NULL,

    CONSTRAINT "EffectFloor_pkey" PRIMARY KEY ("workspaceId","key")
);

-- AddForeignKey
ALTER TABLE "ToolPin" ADD CONSTRAINT "ToolPin_connectionId_fkey" FOREIGN KEY ("connectionId") REFERENCES "Connection"("id") ON DELETE CASCADE ON UPDATE CASCADE;
