import { createResetLink, requestResetSchema } from "@/lib/access/account";
import { parseInput } from "@/lib/base/errors";
import { closePool } from "@/lib/db/pool";
import { openSession } from "../database-session";

export async function resetPassword(email: string): Promise<void> {
  const input = parseInput(requestResetSchema, { email });
  await using _session = await openSession({ embedded: "join" });
  const { link } = await createResetLink(input).finally(closePool);
  console.log(`This link sets a new password for ${input.email}. It works once, for an hour.\n${link}`);
}
