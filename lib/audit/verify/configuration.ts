import { WORKSPACE_POLICY } from "@/lib/catalog/names";
import { bearingOf, type WorkspaceEvent } from "@/lib/journal/events/workspace";
import type { PolicyVersion, Voter } from "@/lib/policy/types";
import { CONSULTED_TYPES, ERASURE_TYPE, keyOfTarget, type Line } from "../export/format";
import { demand } from "./fault";

const WITHHELD = Symbol("withheld");

const policyKey = (name: string): string => keyOfTarget({ kind: "policy", id: "", name });

/** Values by key, as they stood after any event of the workspace journal. */
class History<Value> {
  private readonly changes = new Map<string, { seq: number; value: Value | typeof WITHHELD | undefined }[]>();

  set(key: string, seq: number, value: Value | typeof WITHHELD | undefined): void {
    const changes = this.changes.get(key) ?? [];
    changes.push({ seq, value });
    this.changes.set(key, changes);
  }

  at(key: string, seq: number): Value | undefined {
    const change = this.changes.get(key)?.findLast((other) => other.seq <= seq);
    const value = change?.value;
    demand(
      value !== WITHHELD,
      "missing",
      `The content of workspace event ${change?.seq} is withheld, and this depends on it.`,
    );
    return value;
  }
}

/** What the workspace's own journal says of members, policies, grants, stop switches and erasures. */
export class Configuration {
  readonly members = new History<Voter>();
  /** The hash of each grant that is in force. */
  readonly grants = new History<string>();
  /** By the id of the workspace or the agent. */
  readonly stopped = new History<boolean>();
  readonly erasedRuns = new Set<string>();
  /** When each event happened, the first at 0. */
  readonly times: number[] = [];
  /** By the same index: when the authority next changed, at that event or after it. */
  readonly changeTimes: number[] = [];
  readonly workspaceId: string;
  private readonly policies = new History<PolicyVersion>();
  private readonly policyNames = new History<string[]>();

  constructor(workspaceId: string) {
    this.workspaceId = workspaceId;
  }

  policiesOf(agentId: string, seq: number): PolicyVersion[] {
    const names = new Set([WORKSPACE_POLICY, ...(this.policyNames.at(agentId, seq) ?? [])]);
    return [...names].flatMap((name) => this.policies.at(policyKey(name), seq) ?? []);
  }

  hasAgent(agentId: string, seq: number): boolean {
    return this.policyNames.at(agentId, seq) !== undefined;
  }

  /** Whatever looks this up afterwards fails, until another event says how it stands. */
  private withhold(type: string, about: string, seq: number): void {
    if (type.startsWith("member.")) this.members.set(about, seq, WITHHELD);
    else if (type.startsWith("policy.")) this.policies.set(about, seq, WITHHELD);
    else if (type.startsWith("grant.")) this.grants.set(about, seq, WITHHELD);
    else if (type === "agent.published") this.policyNames.set(about, seq, WITHHELD);
    else this.stopped.set(about, seq, WITHHELD);
  }

  add({ seq, type, at, payload, about }: Omit<Line<"event">, "kind">): void {
    this.times.push(at);
    if (bearingOf(type) === "authority") while (this.changeTimes.length < this.times.length) this.changeTimes.push(at);
    if (type === "workspace.stopped" || type === "workspace.resumed")
      this.stopped.set(this.workspaceId, seq, type === "workspace.stopped");
    if (payload === null) {
      if (about !== undefined && CONSULTED_TYPES.has(type)) return this.withhold(type, about, seq);
      demand(
        !CONSULTED_TYPES.has(type),
        "missing",
        `The content of this ${type} is withheld, and verdicts depend on it.`,
      );
      return;
    }
    const { target, after = {} } = JSON.parse(payload) as WorkspaceEvent["data"];
    switch (type) {
      case "member.added":
      case "member.changed": {
        const { roles, groups } = after as Pick<Voter, "roles" | "groups">;
        return this.members.set(target.id, seq, { memberId: target.id, email: target.name, roles, groups });
      }
      case "member.removed":
        return this.members.set(target.id, seq, undefined);
      case "policy.published":
        return this.policies.set(policyKey(target.name), seq, after as unknown as PolicyVersion);
      case "policy.deleted":
        return this.policies.set(policyKey(target.name), seq, undefined);
      case "agent.published":
        return this.policyNames.set(target.id, seq, after.policies as string[]);
      case "agent.stopped":
      case "agent.resumed":
        return this.stopped.set(target.id, seq, type === "agent.stopped");
      case "grant.created":
        return this.grants.set(target.id, seq, after.hash as string);
      case "grant.revoked":
        return this.grants.set(target.id, seq, undefined);
      case ERASURE_TYPE:
        for (const runId of after.runs as string[]) this.erasedRuns.add(runId);
    }
  }
}
