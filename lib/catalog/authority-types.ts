import type { Masker } from "@/lib/base/secrets/masker";
import type { WorkspaceSettings } from "@/lib/access/workspace-settings";
import type { JsonObject } from "@/lib/base/json";
import type { ToolRoute } from "@/lib/environments/types";
import type { Grant } from "@/lib/journal/events/calls";
import type { AgentRef } from "@/lib/journal/events/run";
import type { PolicyVersion, ToolFacts, Voter } from "@/lib/policy/types";
import type { AgentConfig } from "./agent-config";
import type { Skill } from "./skill-config";
import type { WorkflowVersion } from "./workflow-config";

/** A published agent, which never changes. */
export interface AgentVersion extends AgentRef {
  config: AgentConfig;
  /** The ids that `config.tools` covered when it was published, built-in tools included. */
  exposed: ReadonlySet<string>;
}

export interface Precheck {
  tool: string;
  /** CEL over `args`, for each argument of the read. */
  args: Record<string, string>;
  /** CEL over `result`. Absent means the whole result. */
  watch?: string;
}

/** A tool that can be called now. One that is held back is not among them. */
export interface LiveTool extends ToolFacts {
  connection: string;
  /** The name a model sees: stable, unique in the workspace, and acceptable to every provider. */
  alias: string;
  description: string;
  input: JsonObject;
  labels: string[];
  idempotent: boolean;
  retries: number;
  timeoutSeconds: number;
  /** A template for cards, such as `Refund {amount} on order {order}`. */
  summary?: string;
  precheck?: Precheck;
  /** CEL for each argument that Reins sets. `input` leaves these out. */
  bound?: Record<string, string>;
  /** With `bound`: the schema of all the arguments, those included. */
  wholeInput?: JsonObject;
  /** The id of a tool on the same runner that shows what this one would do, given `{tool, arguments}`. */
  preview?: string;
  definitionHash: string;
  /** Where calls go: a URL without credentials, or the kind of runner tool. */
  target: string;
  credentialVersion: number;
  runner?: { id: string; name: string; folder: string | null };
  /** An outside agent runs it in its own process, and Reins only decides. */
  inClient?: true;
  /** Absent for built-in tools and those of a client. */
  route?: ToolRoute;
}

/** Harnesses that run the agent's loop themselves, and keep its session. */
const MANAGED_KINDS = ["openai-agents", "claude-managed"] as const;
export const PROVIDER_KINDS = [
  "openai",
  "anthropic",
  "google",
  "bedrock",
  "openai-compatible",
  ...MANAGED_KINDS,
] as const;
export type ProviderKind = (typeof PROVIDER_KINDS)[number];

export function isManagedKind(kind: string): boolean {
  return MANAGED_KINDS.some((managed) => managed === kind);
}

/** USD for a million tokens. */
export interface Price {
  inputPerMTok: number;
  outputPerMTok: number;
  cacheReadPerMTok?: number;
  cacheWritePerMTok?: number;
}

export interface LiveProvider {
  name: string;
  kind: ProviderKind;
  baseUrl?: string;
  region?: string;
  prices: Record<string, Price>;
  /** Decrypted. The access key pair is Bedrock's alternative to an API key. */
  credentials: { apiKey?: string; accessKeyId?: string; secretAccessKey?: string; sessionToken?: string };
}

/** All that a workspace permits, as of one version. Every change to any of it makes a new version. */
export interface Authority {
  workspaceId: string;
  version: number;
  /** The last event of the workspace's journal when this was loaded. Later ones at this version change nothing. */
  journalSeq: number;
  stopped: boolean;
  settings: WorkspaceSettings;
  /** The current version of each published agent, by agent id. */
  agents: ReadonlyMap<string, AgentVersion & { stopped: boolean; archived: boolean }>;
  /** The current version of each, by name. */
  workflows: ReadonlyMap<string, WorkflowVersion>;
  tools: ReadonlyMap<string, LiveTool>;
  /** By name. */
  providers: ReadonlyMap<string, LiveProvider>;
  /** By name. */
  policies: ReadonlyMap<string, PolicyVersion>;
  /** By name. */
  skills: ReadonlyMap<string, Skill>;
  /** By member id. */
  members: ReadonlyMap<string, Voter>;
  /** Those not revoked, used up or expired when this was loaded. */
  grants: readonly Grant[];
  /** Whether some channel lists `run.completed`. Otherwise the end of a run leaves no notice. */
  announcesCompletions?: boolean;
  /** Replaces every stored secret in a text. */
  mask: Masker;
}
