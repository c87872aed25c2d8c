// Written against the shape of Strands' InterventionHandler, so that Reins need not depend on the SDK.
import { isJsonObject } from "@/lib/base/json";
import { OwnTools, type OwnToolsOptions } from "./own-tools";

export { OwnTools, type OwnToolsOptions, type Release } from "./own-tools";

interface ToolEvent {
  agent: { cancelSignal?: AbortSignal };
  toolUse: { name: string; toolUseId: string; input: unknown };
}

interface ResultEvent extends ToolEvent {
  result: { status: "success" | "error"; content: readonly { type: string; text?: string; json?: unknown }[] };
}

interface Proceed {
  type: "proceed";
}
type Decision = Proceed | { type: "deny"; reason: string } | { type: "transform"; apply: () => void };

const PROCEED: Proceed = { type: "proceed" };

export interface ReinsInterventionOptions extends OwnToolsOptions {
  /** Tools to leave alone, such as those that come from Reins' own MCP gateway and are judged there. */
  skip?: (tool: string) => boolean;
}

/** Puts each tool call of a Strands agent before Reins. List it last, so that no other handler changes a call after it. */
export class ReinsIntervention {
  readonly name = "reins";
  /** An unreachable Reins blocks the call. */
  readonly onError = "deny";
  readonly #tools: OwnTools;
  readonly #skip: ReinsInterventionOptions["skip"];
  /** Invocation ids, by Strands' id of the call. */
  readonly #released = new Map<string, string>();

  constructor({ skip, ...options }: ReinsInterventionOptions = {}) {
    this.#tools = new OwnTools(options);
    this.#skip = skip;
  }

  async beforeToolCall({ agent, toolUse }: ToolEvent): Promise<Decision> {
    const { name, toolUseId, input } = toolUse;
    if (this.#skip?.(name)) return PROCEED;
    if (!isJsonObject(input)) return { type: "deny", reason: "The arguments must be a JSON object." };
    const release = await this.#tools.ask(name, input, agent.cancelSignal);
    if (release.status === "refused") return { type: "deny", reason: release.reason };
    this.#released.set(toolUseId, release.invocationId);
    return { type: "transform", apply: () => void (toolUse.input = release.arguments) };
  }

  async afterToolCall({ toolUse, result }: ResultEvent): Promise<Proceed> {
    const invocationId = this.#released.get(toolUse.toolUseId);
    if (invocationId === undefined) return PROCEED;
    this.#released.delete(toolUse.toolUseId);
    const parts = result.content.map(({ type, text, json }) => text ?? JSON.stringify(json) ?? `(${type})`);
    await this.#tools
      .report(invocationId, result.status === "success" ? "succeeded" : "failed", parts.join("\n"))
      // The tool has run, so its result must still reach the model.
      .catch((error: unknown) =>
        process.emitWarning(`The result of ${toolUse.name} was not reported: ${String(error)}`),
      );
    return PROCEED;
  }

  beforeInvocation(): Proceed {
    return PROCEED;
  }

  beforeModelCall(): Proceed {
    return PROCEED;
  }

  afterModelCall(): Proceed {
    return PROCEED;
  }
}
