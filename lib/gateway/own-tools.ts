import { z } from "zod";
import { currentAuthority } from "@/lib/authority/authority";
import { AppError, invalidInput } from "@/lib/base/errors";
import { isJsonObject, type JsonObject } from "@/lib/base/json";
import { rawMemberOf } from "@/lib/base/json-text";
import { GATEWAY_LIMITS } from "@/lib/base/limits/gateway";
import { nameSchema } from "@/lib/base/name-schemas";
import { processWide } from "@/lib/base/process-wide";
import type { LiveTool } from "@/lib/catalog/authority-types";
import { OTHER_TOOL } from "@/lib/catalog/connections/kinds/client";
import { untilWritten } from "@/lib/db/outage";
import { actOnRun } from "@/lib/engine/act-on-run";
import { urgentStop } from "@/lib/engine/stops";
import type { UnitOfWork } from "@/lib/engine/unit-of-work";
import { watchRun } from "@/lib/engine/watch";
import { clearCall } from "@/lib/gate/clear-call";
import { current } from "@/lib/gate/gate";
import { recordOutcome } from "@/lib/gate/outcome";
import type { Querying } from "@/lib/gate/queries";
import type { AgentScope } from "@/lib/gate/scope";
import { argumentsOf, type Call, isFrozen, latestEditOf } from "@/lib/state/call";
import { resultOf } from "@/lib/state/result";
import type { Patience } from "./await-call";
import { type Client, requireAgentNamed, scopeIn, taskSchema } from "./client";
import { commitRelease } from "./commit-release";
import { noteSent, noteUnheard } from "./join";
import { listServedTools } from "./mcp/tools";
import { findSubmitted, submitCall, type Submitted, submittedIn } from "./submit";

const argumentsSchema = z.record(z.string(), z.unknown());

export const ownCallSchema = z.strictObject({
  tool: z.string().min(1).max(GATEWAY_LIMITS.toolNameChars).describe("The client's own name for it, such as Bash."),
  arguments: argumentsSchema,
  connection: nameSchema.optional().describe("Needed only if the agent has several connections of the kind client."),
  callId: z
    .string()
    .max(GATEWAY_LIMITS.toolNameChars)
    .optional()
    .describe("The id of the model's call. One that the model endpoint has released is not judged again."),
  agent: nameSchema.optional().describe("If given, the token of any other agent is refused."),
  task: taskSchema.optional().describe("The prompt that led to the call. It becomes the run's input."),
});

export const releaseSchema = z.discriminatedUnion("status", [
  z.object({
    status: z.literal("released"),
    invocationId: z.string(),
    arguments: argumentsSchema.describe("Run the tool with exactly these. They are given only once."),
    edited: z.boolean().describe("Whether a person changed them."),
    authorizedBy: z.enum(["policy", "approval", "grant"]),
  }),
  z.object({ status: z.literal("pending"), invocationId: z.string() }),
  z.object({ status: z.literal("refused"), invocationId: z.string(), reason: z.string() }),
]);
export type ReleaseAnswer = z.output<typeof releaseSchema>;

export const ownResultSchema = z.strictObject({
  status: z
    .enum(["succeeded", "failed", "unreported"])
    .describe(
      "`unreported` is for a call that runs where the client cannot see it. It ends `unknown`, and needs nobody.",
    ),
  text: z.string().max(GATEWAY_LIMITS.reportChars),
});

export const gatewayViewSchema = z.object({
  agent: z.string(),
  person: z.string().describe("The email address of the member whose token it is."),
  connections: z
    .array(z.object({ name: z.string(), harness: z.string().nullable() }))
    .describe("The agent's connections of the kind client."),
  tools: z.array(z.string()).describe("The names of the tools that the MCP gateway serves."),
});
export type GatewayView = z.output<typeof gatewayViewSchema>;

export function clientConnectionsOf(tools: Iterable<LiveTool>): GatewayView["connections"] {
  const targets = new Map([...tools].filter((tool) => tool.inClient).map((tool) => [tool.connection, tool.target]));
  return [...targets].map(([name, target]) => ({ name, harness: target === "client" ? null : target }));
}

export async function describeGateway(client: Client): Promise<GatewayView> {
  const { agent, tools } = scopeIn(await currentAuthority(client.workspaceId), client);
  const served = (await listServedTools(client)).map(({ name }) => name);
  return {
    agent: agent.name,
    person: client.actor.email,
    connections: clientConnectionsOf(tools.values()),
    tools: served,
  };
}

function onlyConnectionOf({ agent, tools }: AgentScope): string {
  const [only, another] = clientConnectionsOf(tools.values());
  if (!only) throw new AppError("conflict", `The agent ${agent.name} has no tools of a connection of the kind client.`);
  if (another) throw invalidInput([{ path: "connection", message: `Choose one, such as ${only.name}.` }]);
  return only.name;
}

/** Freezes and judges a call that the client will run itself. `bodyText` is the request as it was written. */
export async function askForOwnCall(
  client: Client,
  { tool, connection: named, callId, agent, task, arguments: given }: z.output<typeof ownCallSchema>,
  bodyText: string,
  patience: Patience,
): Promise<ReleaseAnswer> {
  if (agent) await requireAgentNamed(client, agent);
  const authority = await currentAuthority(client.workspaceId);
  const connection = named ?? onlyConnectionOf(scopeIn(authority, client));
  const raw = rawMemberOf(bodyText, ["arguments"]);
  // A listed tool that the agent was not given is invalid, and never passes as an unlisted one.
  const listed = tool !== OTHER_TOOL.name && authority.tools.has(`${connection}.${tool}`);
  const submitted = await submitCall(
    { ...client, task },
    {
      name: `${connection}.${listed ? tool : OTHER_TOOL.name}`,
      rawArguments: listed ? raw : `{"tool":${JSON.stringify(tool)},"input":${raw}}`,
      runsItself: true,
      callId,
    },
  );
  if (submitted.relayed) {
    const { id: invocationId } = submitted.call;
    const authorizedBy = latestEditOf(submitted.call, submitted.state.calls).dispatch?.by.kind ?? "policy";
    return { status: "released", invocationId, arguments: given, edited: false, authorizedBy };
  }
  return awaitRelease(client, submitted, patience);
}

async function findOwnCall(client: Client, invocationId: string): Promise<Submitted> {
  const submitted = await findSubmitted(client, invocationId);
  const { origin } = submitted.call;
  if (origin.kind === "client" && origin.runsItself) return submitted;
  throw new AppError("conflict", "Reins runs this call itself. Its result comes through the MCP gateway.");
}

export async function releaseOwnCall(client: Client, invocationId: string, patience: Patience): Promise<ReleaseAnswer> {
  return awaitRelease(client, await findOwnCall(client, invocationId), patience);
}

/** The arguments as the client's tool takes them. Nothing if an edit has made it a call of another tool. */
function inputOf(call: Call, proposed: Call): JsonObject | undefined {
  const args = argumentsOf(call);
  if (!call.tool.endsWith(`.${OTHER_TOOL.name}`)) return args;
  return args.tool === argumentsOf(proposed).tool && isJsonObject(args.input) ? args.input : undefined;
}

export function* tryRelease(unit: UnitOfWork, invocationId: string): Querying<ReleaseAnswer> {
  const { state, scope, now } = unit;
  const proposed = submittedIn(state, invocationId).call;
  const call = latestEditOf(proposed, state.calls);
  if (call.dispatch) return { status: "refused", invocationId, reason: "This call has been released already." };
  const input = inputOf(call, proposed);
  if (isFrozen(call) && call.status === "pending" && !urgentStop(state, scope.agent.config.limits, now)) {
    unit.releasing = call.id;
    if (input) yield* clearCall(unit, call);
    else unit.add("call.closed", { id: call.id, status: "withdrawn", reason: "An edit cannot change the tool." });
  }
  const { dispatch, status } = current(unit, call);
  if (dispatch && input) {
    const edited = call.id !== proposed.id;
    return { status: "released", invocationId, arguments: input, edited, authorizedBy: dispatch.by.kind };
  }
  if (status === "pending") return { status, invocationId };
  return { status: "refused", invocationId, reason: resultOf(proposed, state.calls).text };
}

async function awaitRelease(client: Client, { state, call }: Submitted, patience: Patience): Promise<ReleaseAnswer> {
  const { workspaceId } = client;
  const { waitSeconds, signal } = patience;
  using watch = watchRun(state.id, (hint) => "seq" in hint, { ms: waitSeconds * 1000, signal });
  // Nothing is released to a client that has gone, so its retry still finds the call.
  while (!signal.aborted) {
    const { state: latest, decision } = await commitRelease(client, state.id, signal, (unit) =>
      tryRelease(unit, call.id),
    );
    if (decision.status === "refused") await noteSent(workspaceId, submittedIn(latest, call.id).call);
    if (decision.status !== "pending") return decision;
    if (!(await watch.next())) break;
  }
  await noteUnheard(workspaceId, call);
  return { status: "pending", invocationId: call.id };
}

type OwnResult = z.output<typeof ownResultSchema>;

/** Reports that wait for the database. A client's repeat joins the first. */
const reportsInHand = processWide("own-reports", () => new Map<string, Promise<void>>());

/** Records the client's own word on a call that was released to it, even if it goes away. Only its first report counts. */
export function reportOwnCall(client: Client, invocationId: string, result: OwnResult): Promise<void> {
  const key = `${client.tokenId} ${invocationId} ${result.status}`;
  const writing =
    reportsInHand.get(key) ??
    untilWritten(() => writeReport(client, invocationId, result)).finally(() => reportsInHand.delete(key));
  reportsInHand.set(key, writing);
  return writing;
}

async function writeReport(client: Client, invocationId: string, { status, text }: OwnResult): Promise<void> {
  const { state } = await findOwnCall(client, invocationId);
  await actOnRun(client, state.id, (unit) => {
    const call = latestEditOf(submittedIn(unit.state, invocationId).call, unit.state.calls);
    const { id, dispatch } = call;
    if (dispatch?.venue.kind !== "client") throw new AppError("conflict", "This call has not been released.");
    const source = { kind: "self_reported" } as const;
    if (status !== "unreported")
      recordOutcome(unit, { invocationId: id, attempt: dispatch.attempt, status, text, source });
    else if (call.status === "running") unit.add("call.unknown", { id, reason: text, unreported: true });
  });
}
