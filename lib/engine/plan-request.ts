import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { type Masker, maskJson } from "@/lib/base/secrets/masker";
import type { Authority, LiveTool } from "@/lib/catalog/authority-types";
import { READ_RESULT, SEARCH_TOOLS } from "@/lib/catalog/builtin-tools";
import type { AgentScope } from "@/lib/gate/scope";
import type { PlanRequest } from "@/lib/planners/types";
import { digestBefore } from "@/lib/state/digest";
import type { Related } from "@/lib/state/related";
import type { RunState } from "@/lib/state/run-state";
import { continuedBy, type Conversation, conversationFor, NO_CONVERSATION } from "./conversation";
import { outputInstructions } from "./structured-output";

const offers = new WeakMap<AgentScope["tools"], Map<string, LiveTool[]>>();

/** A secret may have been stored since the tool was saved, or a tool's server may quote another connection's. */
function maskedTool(tool: LiveTool, mask: Masker): LiveTool {
  const words = { description: tool.description, input: tool.input };
  const text = JSON.stringify(words);
  return mask(text) === text ? tool : { ...tool, ...maskJson(mask, words) };
}

/** Being offered is a convenience: any exposed tool can be called, and no other. */
function offeredTools(scope: AgentScope, { found, canReadOn }: Conversation, mask: Masker): LiveTool[] {
  // The same list for as long as it holds, so that neither our conversions nor the provider's cache start again.
  const known = offers.get(scope.tools) ?? new Map<string, LiveTool[]>();
  const key = `${canReadOn} ${found.join()}`;
  if (!known.has(key) && known.size >= 100) known.clear();
  const offer = known.get(key) ?? makeOffer(scope, found, canReadOn).map((tool) => maskedTool(tool, mask));
  offers.set(scope.tools, known.set(key, offer));
  return offer;
}

export function makeOffer(
  { tools, byAlias, agent }: AgentScope,
  found: readonly string[],
  canReadOn: boolean,
): LiveTool[] {
  const all = [...tools.values()].filter((tool) => tool !== SEARCH_TOOLS && tool !== READ_RESULT && !tool.inClient);
  const builtins = all.filter(({ kind }) => kind === "builtin");
  const listed =
    all.length - builtins.length > RUN_LIMITS.toolsOfferedAtOnce && agent.config.model !== undefined
      ? [...builtins, SEARCH_TOOLS, ...found.flatMap((alias) => byAlias.get(alias) ?? [])]
      : all;
  return canReadOn ? [...listed, READ_RESULT] : listed;
}

/** What the planner is asked for its next step. */
export function planRequestOf(run: {
  state: RunState;
  related: Related;
  scope: AgentScope;
  authority: Authority;
}): PlanRequest {
  const { state, scope, authority } = run;
  const { config } = scope.agent;
  const model = state.model ?? config.model;
  // A playbook reads only its own run.
  const earlier = model ? digestBefore(conversationFor(config), state, run.related) : NO_CONVERSATION;
  const conversation = continuedBy(earlier, state, run.related, config);
  const { transcript, skipped, compaction, thinkers } = conversation;
  return {
    runId: state.id,
    agent: config,
    model,
    instructions: authority.mask(
      [config.instructions, config.output && outputInstructions(config.output)].filter(Boolean).join("\n\n"),
    ),
    authority,
    transcript,
    skipped,
    thinkers,
    compaction: compaction && {
      ...compaction,
      through: Math.max(0, compaction.through - skipped),
      transcriptLength: compaction.transcriptLength - skipped,
    },
    tools: offeredTools(scope, conversation, authority.mask),
    localOnly: scope.localOnly,
    failures: state.failures,
  };
}
