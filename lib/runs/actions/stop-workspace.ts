import { z } from "zod";
import { type Actor, authorOf, requirePermission } from "@/lib/access/actor";
import { changeWorkspace } from "@/lib/journal/change-workspace";

export const stopSwitchSchema = z.strictObject({ stopped: z.boolean() });
type StopSwitch = z.output<typeof stopSwitchSchema>;

/** Once this returns with the switch on, no call is dispatched. Those already sent come back as usual. */
export async function setWorkspaceStopped(actor: Actor, { stopped }: StopSwitch): Promise<StopSwitch> {
  requirePermission(actor, stopped ? "stop" : "loosen");
  const id = actor.workspaceId;
  await changeWorkspace(id, async ({ tx, record }) => {
    const workspace = await tx.workspace.findUniqueOrThrow({ where: { id } });
    if (workspace.stopped === stopped) return;
    await tx.workspace.update({ where: { id }, data: { stopped } });
    const target = { kind: "workspace", id, name: workspace.name };
    record({ type: stopped ? "workspace.stopped" : "workspace.resumed", data: { by: authorOf(actor), target } });
  });
  return { stopped };
}
