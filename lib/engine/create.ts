import { newId } from "@/lib/base/ids";
import type { AgentVersion, Authority } from "@/lib/catalog/authority-types";
import type { SqlConnection } from "@/lib/db/sql";
import { appendToRun } from "@/lib/journal/append";
import { chain, GENESIS_HASH } from "@/lib/journal/chain";
import type { RunEvent } from "@/lib/journal/events";
import type { Lineage, RunCreated } from "@/lib/journal/events/run";
import type { Criterion } from "@/lib/policy/criterion";
import { foldJournal } from "@/lib/state/fold";
import type { LoadedRun } from "./load";
import { growBy } from "./run-size";
import { maskPayload } from "./mask-payload";
import { rowsOf } from "./rows";
import { agentOf, ancestryOf } from "@/lib/state/run-state";
import { titleOf } from "./title";

export interface NewRun {
  id: string;
  created: RunCreated;
  /** A second run with this key cannot be made in the workspace. */
  idempotency?: { key: string; requestHash: string };
  /** Its session has no other run. */
  opensSession?: boolean;
  /** Creates it leased, for a caller that will advance it. */
  leaseEpoch?: number;
}

type RunDetails = Omit<RunCreated, "lineage" | "sessionId" | "criteria"> &
  Partial<Pick<RunCreated, "sessionId" | "criteria">> & {
    id?: string;
    /** For a child: its ancestors, and how its parent narrows it. */
    under?: { ancestors: Lineage[] } & Pick<Lineage, "tools" | "usd">;
  };

/** A run of this agent version. Its criteria add to the agent's, and are fixed from here on. */
export function newRun(
  agent: AgentVersion,
  { id = newId("run"), under, sessionId, criteria = [], ...rest }: RunDetails,
): NewRun {
  const { name, version, versionId, config } = agent;
  const own = { runId: id, agent: { id: agent.id, name, version, versionId }, tools: under?.tools, usd: under?.usd };
  const lineage = [...(under?.ancestors ?? []), own];
  return {
    id,
    opensSession: sessionId === undefined,
    created: {
      sessionId: sessionId ?? newId("ses"),
      lineage,
      criteria: withDistinctIds([...config.criteria, ...criteria]),
      ...rest,
    },
  };
}

/** Results are told apart by id, and a run's criterion must never stand in for one of its agent's. */
function withDistinctIds(criteria: readonly Criterion[]): Criterion[] {
  const taken = new Set<string>();
  return criteria.map((criterion) => {
    let { id } = criterion;
    while (taken.has(id)) id += "+";
    taken.add(id);
    return { ...criterion, id };
  });
}

export function findAgent(authority: Authority, name: string): AgentVersion | undefined {
  return authority.agents.values().find((agent) => agent.name === name);
}

/** Opens a run's journal, which also queues the run. Gives nothing if the authority or the session's end user is not as assumed. */
export async function createRun(
  authority: Authority,
  { id, created, idempotency, leaseEpoch }: NewRun,
  now: number,
  connection?: SqlConnection,
): Promise<LoadedRun | undefined> {
  const { workspaceId } = authority;
  const event: RunEvent<"run.created"> = {
    seq: 1,
    at: now,
    type: "run.created",
    data: maskPayload(created, authority.mask),
  };
  const state = foldJournal(id, [event]);
  const events = chain({ workspaceId, journalId: id, seq: 0, hash: GENESIS_HASH }, [event]);
  const { sessionId, origin, requester, input } = event.data;
  const [agent, ancestry] = [agentOf(state), ancestryOf(state)];
  const run = {
    ...rowsOf(workspaceId, state, [event]).run,
    sessionId,
    parentId: ancestry.at(-2),
    lineage: ancestry,
    agentId: agent.id,
    agentName: agent.name,
    agentVersion: agent.version,
    agentVersionId: agent.versionId,
    origin: origin.kind,
    requesterId: requester.memberId,
    requesterEmail: requester.email,
    endUserId: state.endUser?.id,
    title: titleOf(input, origin),
    idempotencyKey: idempotency?.key,
    requestHash: idempotency?.requestHash,
  };
  const conditions = { seq: 0, leaseEpoch, authorityVersion: authority.version };
  const result = await appendToRun(workspaceId, id, conditions, { at: new Date(now), events, run }, connection);
  return result === "ok"
    ? { workspaceId, state, hash: events[0]?.hash ?? GENESIS_HASH, ...growBy(undefined, state, [event], events) }
    : undefined;
}
