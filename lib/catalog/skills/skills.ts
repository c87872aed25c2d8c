import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { notFound } from "@/lib/base/errors";
import { AGENT_LIMITS } from "@/lib/base/limits/agents";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import { loadCurrentAgents } from "../agents/current-agents";
import { currentAuthority } from "../authority";
import type { AgentConfig } from "../agent-config";
import { type Change, recordChange, refuseIfUsed } from "../change";
import { parseConfig } from "../manifest";
import type { ByName } from "../names";
import { putSkill } from "./put-skill";
import { skillSchema } from "./skill-config";
import { readSkillFile } from "./skill-file";

export const skillViewSchema = skillSchema.extend({ usedBy: z.array(z.string()) });
export type SkillView = z.output<typeof skillViewSchema>;

function usersOf(agents: Iterable<{ config: AgentConfig }>, skill: string): string[] {
  return [...agents].filter(({ config }) => config.skills?.includes(skill)).map(({ config }) => config.name);
}

export async function listSkills(actor: Actor): Promise<SkillView[]> {
  requirePermission(actor, "read");
  const { skills, agents } = await currentAuthority(actor.workspaceId);
  return [...skills.values()].map((skill) => ({ ...skill, usedBy: usersOf(agents.values(), skill.name) }));
}

export const skillFileSchema = z.strictObject({
  text: z
    .string()
    .max(AGENT_LIMITS.skillChars * 2)
    .describe("The content of a SKILL.md."),
});

/** Adds the skill that a SKILL.md describes, or replaces the one of that name. */
export async function saveSkill(actor: Actor, { text }: z.output<typeof skillFileSchema>): Promise<Change> {
  requirePermission(actor, "configure");
  const skill = parseConfig(skillSchema, readSkillFile(text));
  return changeWorkspace(actor.workspaceId, (change) => putSkill(change, actor, skill));
}

export async function deleteSkill(actor: Actor, { name }: ByName): Promise<void> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  await changeWorkspace(workspaceId, async (change) => {
    const row = await change.tx.skill.findFirst({ where: { workspaceId, name } });
    if (!row) throw notFound("The skill");
    refuseIfUsed(name, usersOf(await loadCurrentAgents(change.tx, workspaceId), name));
    await change.tx.skill.delete({ where: { id: row.id } });
    recordChange(change, actor, {
      kind: "skill",
      id: row.id,
      name,
      before: { name, description: row.description, body: row.body },
    });
  });
}
