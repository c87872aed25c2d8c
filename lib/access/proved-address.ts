import { db } from "@/lib/db/client";
import { changeWorkspace } from "@/lib/journal/change-workspace";

/** For when someone has just proved their address. An approval that names it now counts them, in each workspace. */
export async function recordProvedAddress(email: string): Promise<void> {
  for (const { id, workspaceId } of await db().member.findMany({ where: { user: { email }, removedAt: null } })) {
    await changeWorkspace(workspaceId, async ({ record }) =>
      record({ type: "member.proved", data: { by: "reins", target: { kind: "member", id, name: email } } }),
    );
  }
}
