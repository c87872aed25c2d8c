import { clock } from "@/lib/base/clock";
import { invalidInput } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { JsonObject } from "@/lib/base/json";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";
import type { WorkspaceEvent } from "@/lib/journal/events/workspace";
import type { PolicyDocument } from "@/lib/policy/types";
import { putMember } from "./membership";

const FIRST_POLICY = {
  name: "workspace",
  rules: [{ id: "reads", when: 'tool.effect == "read"', then: "allow" }],
  limits: [],
} satisfies PolicyDocument & JsonObject;

/** Writes a new workspace and its first policy, inside the `changeWorkspace` of its id. */
export async function foundWorkspace(
  { tx, record }: WorkspaceChange,
  by: WorkspaceEvent["data"]["by"],
  workspace: { id: string; name: string; metered?: boolean },
): Promise<void> {
  const { id, name } = workspace;
  const createdAt = clock.date();
  const { count } = await tx.workspace.createMany({ data: { ...workspace, createdAt }, skipDuplicates: true });
  if (count === 0) throw invalidInput([{ path: "workspace", message: "Another workspace has this name." }]);
  record({ type: "workspace.created", data: { by, target: { kind: "workspace", id, name } } });

  const policy = { id: newId("pol"), name: FIRST_POLICY.name };
  const version = {
    id: newId("polv"),
    version: 1,
    document: JSON.stringify(FIRST_POLICY),
    createdBy: typeof by === "string" ? by : by.email,
    createdAt,
  };
  await tx.policy.create({ data: { ...policy, workspaceId: id, version: 1, versions: { create: version } } });
  record({
    type: "policy.published",
    data: { by, target: { kind: "policy", ...policy }, after: { ...FIRST_POLICY, version: 1, versionId: version.id } },
  });
}

/** The same, for a person who becomes its owner. Gives their member id. */
export async function foundOwnedWorkspace(
  change: WorkspaceChange,
  user: { id: string; email: string },
  workspace: { id: string; name: string; metered: boolean },
): Promise<string> {
  const by = { memberId: newId("mem"), email: user.email };
  await foundWorkspace(change, by, workspace);
  return putMember(change, by, { workspaceId: workspace.id, user, roles: ["owner"], groups: [], newId: by.memberId });
}
