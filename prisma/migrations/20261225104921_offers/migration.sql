-- CreateTable
CREATE TABLE "Offer" (
    "workspaceId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "Offer_pkey" PRIMARY KEY ("workspaceId","hash")
);
