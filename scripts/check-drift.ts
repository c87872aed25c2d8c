// Fails if the migrations do not produce the Prisma schema.
import { readMigrations } from "@/lib/db/migrate";
import { missingSql } from "./schema-diff";

const sql = await missingSql(readMigrations());
if (sql === undefined) {
  console.log("The migrations match the schema.");
} else {
  console.error(`${sql}\nThe schema needs the SQL above, which no migration holds. Run: npm run migration NAME`);
  process.exitCode = 1;
}
