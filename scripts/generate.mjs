// Generates the Prisma client into lib/db/generated, and the types of the REST client.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");

execFileSync(process.execPath, [join(root, "node_modules/prisma/build/index.js"), "generate", "--no-hints"], {
  cwd: root,
  stdio: "inherit",
  // Prisma would download its schema engine, although generating never runs it. Any file stands in for it.
  env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
});

execFileSync(process.execPath, ["--import", "tsx", "scripts/client-types.ts"], { cwd: root, stdio: "inherit" });
