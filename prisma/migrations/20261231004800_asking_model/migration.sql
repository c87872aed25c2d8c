-- It changes twice in each step. While no index names it, PostgreSQL updates the row without touching any.
ALTER TABLE "Run" ADD COLUMN "askingModel" BOOLEAN NOT NULL DEFAULT false;
