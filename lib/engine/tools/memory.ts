import MiniSearch from "minisearch";
import { isStaff } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import { AGENT_LIMITS } from "@/lib/base/limits/agents";
import { searchWords } from "@/lib/base/search-words";
import { storable } from "@/lib/base/text";
import { db } from "@/lib/db/client";
import type { Memory } from "@/lib/db/generated/client";
import { endUserPrefix, hasRoomFor, isEndUsersKey } from "./memories";
import { labelsOf } from "@/lib/state/past";
import type { OpenRun } from "../open";
import type { Builtin } from "./builtin";

/** What is noted for an end user, or for someone who sees only their own work, is theirs alone, and all that they recall. */
function prefixOf({ state: { endUser, created }, authority }: OpenRun): string {
  if (endUser) return endUserPrefix(endUser.id);
  const { memberId } = created.requester;
  const requester = authority.members.get(memberId);
  return requester && isStaff(requester) ? "" : `${memberId}:`;
}

/** Staff's runs have no prefix, so theirs would match every end user's notes too. */
const isOutOfReach = ({ state }: OpenRun, storedKey: string): boolean => !state.endUser && isEndUsersKey(storedKey);

/** What a marked session writes stays marked, or memory would launder untrusted text into the next session. */
export const remember: Builtin<{ key: string; text: string }> = async (args, run) => {
  const { workspaceId, scope, state, related } = run;
  const [agentId, key] = [scope.agent.id, prefixOf(run) + storable(args.key)];
  if (isOutOfReach(run, key)) return { status: "failed", text: "That key is kept for an end user. Choose another." };
  if (!(await hasRoomFor(db(), agentId, key))) {
    return { status: "failed", text: `You have ${AGENT_LIMITS.memories} memories already. Forget some first.` };
  }
  const { sessionId } = state.created;
  const data = {
    text: storable(args.text),
    labels: labelsOf(state, related),
    sessionId,
    runId: state.id,
    editedBy: null,
    updatedAt: clock.date(),
  };
  await db().memory.upsert({
    where: { agentId_key: { agentId, key } },
    create: { workspaceId, agentId, key, ...data },
    update: data,
  });
  return { status: "succeeded", text: "Remembered." };
};

export const forget: Builtin<{ key: string }> = async (args, run) => {
  const key = prefixOf(run) + storable(args.key);
  if (!isOutOfReach(run, key)) await db().memory.deleteMany({ where: { agentId: run.scope.agent.id, key } });
  return { status: "succeeded", text: "There is no such memory now." };
};

function matching(memories: Memory[], query: string): Memory[] {
  const index = new MiniSearch<Memory>({ idField: "key", fields: ["key", "text"], tokenize: searchWords });
  index.addAll(memories);
  const byKey = new Map(memories.map((memory) => [memory.key, memory]));
  return index.search(query, { prefix: true, fuzzy: 0.2 }).flatMap(({ id }) => byKey.get(String(id)) ?? []);
}

export const recall: Builtin<{ query?: string }> = async ({ query }, run) => {
  const prefix = prefixOf(run);
  const stored = await db().memory.findMany({
    where: { agentId: run.scope.agent.id, key: { startsWith: prefix } },
    orderBy: { updatedAt: "desc" },
  });
  const all = stored
    .filter(({ key }) => !isOutOfReach(run, key))
    .map((memory) => ({ ...memory, key: memory.key.slice(prefix.length) }));
  const found = (query ? matching(all, query) : all).slice(0, AGENT_LIMITS.recalled);
  const labels = [...new Set(found.flatMap((memory) => memory.labels))];
  return {
    status: "succeeded",
    text: JSON.stringify(found.map(({ key, text }) => ({ key, text }))),
    ...(labels.length > 0 && { labels }),
  };
};
