import { skillFileOf } from "@/lib/catalog/skills/skill-file";
import { httpError } from "@/testing/model-server";
import { uniqueEmail } from "@/testing/people";
import { type Case, onOwn, onThing } from "./case";
import { slackCodeOf } from "./slack-things";
import type { Things } from "./things";
import {
  caseOf,
  evaluationOf,
  failedWorkflowRun,
  memoryOf,
  resultOf,
  skillOf,
  triggerOf,
  workflowOf,
} from "./agent-things";

const finishedRun = (t: Things) => ({ at: [t.finishedRun] });
const main = () => ({ at: ["main"] });
const onApproval = (body: object) => async (t: Things) => {
  const { id, inputHash } = await t.card();
  return { at: [id], inputHash, ...body };
};

/** One line for each route, except a GET that any member may call and that has no path parameter. */
export const ROUTE_CASES: Record<string, Case> = {
  "POST /runs": onThing("builders", (t) => ({ agent: "main", input: t.model.script() })),
  "GET /runs/{id}": onThing("readers", finishedRun),
  "GET /runs/{id}/events": onThing("readers", finishedRun),
  "GET /runs/{id}/excerpt": onThing("readers", finishedRun),
  "GET /runs/{id}/files": onThing("readers", finishedRun),
  "GET /runs/{id}/invocations": onThing("readers", finishedRun),
  "GET /runs/{id}/messages": onThing("readers", finishedRun),
  "GET /runs/{id}/harness": onThing("readers", finishedRun),
  "POST /runs/{id}/reviews": onThing("reviewers", (t) => ({ at: [t.finishedRun], mark: "reviewed" })),
  "POST /sessions/{id}/erase": onThing("owners", async (t) => ({
    at: [(await t.api("GET", `/runs/${await t.played("Done.")}`)).sessionId],
  })),
  "GET /runs/{id}/export": onThing("readers", finishedRun),
  "POST /runs/{id}/messages": onThing("builders", (t) => ({ at: [t.waiting.runId], mode: "note", text: "Hello" })),
  "POST /runs/{id}/cancel": onThing("builders", async (t) => ({ at: [await t.queuedRun()] })),
  "POST /runs/{id}/dismiss": onThing("readers", async (t) => ({ at: [await t.played(httpError(401))] })),
  "PUT /runs/{id}/pause": onThing("builders", async (t) => ({ at: [await t.queuedRun()], paused: true })),
  "PUT /runs/{id}/model": onThing("builders", async (t) => ({ at: [await t.queuedRun()], model: "mock/small" })),
  "POST /runs/{id}/fork": onThing("builders", (t) => ({ at: [t.finishedRun], step: 0, input: t.model.script() })),
  "GET /runs/{id}/steps/{step}/prompt": onThing("readers", (t) => ({ at: [t.finishedRun, 1] })),
  "GET /runs/{id}/blobs/{sha256}": onThing("readers", async (t) => ({ at: await t.blob() })),

  "GET /approvals/{id}": onThing("readers", (t) => ({ at: [t.waiting.id] })),
  "GET /inbox/{id}": onThing("readers", (t) => ({ at: [t.waiting.id] })),
  "POST /approvals/{id}/decision": onThing("deciders", onApproval({ decision: "approve" })),
  "POST /approvals/{id}/withdrawal": onThing("deciders", onApproval({}), { gives: 409 }),
  "POST /approvals/{id}/edit": onThing("deciders", onApproval({ arguments: { order: "B2" } })),
  "GET /approvals/{id}/similar": onThing("deciders", (t) => ({ at: [t.waiting.id] })),
  "POST /approvals/{id}/grant": onThing("deciders", onApproval({ scope: "run" })),
  "DELETE /grants/{id}": onThing("stoppers", async (t) => ({ at: [await t.grant()] })),
  "GET /invocations/{id}": onThing("readers", (t) => ({ at: [t.waiting.invocationId] })),
  "GET /invocations/{id}/explanation": onThing("readers", (t) => ({ at: [t.waiting.invocationId] })),
  "POST /invocations/{id}/resolution": onThing("deciders", async (t) => ({
    at: [await t.unknownCall()],
    outcome: "happened",
  })),

  "POST /apply": onOwn("builders", (t) => ({ connections: [t.config.connection()] })),
  "GET /manifest/schema": onOwn("anyone"),

  "POST /agents": onOwn("builders", (t) => t.config.agent()),
  "GET /agents/{name}": onThing("readers", main),
  "PUT /agents/{name}/draft": onThing("builders", (t) => ({ ...main(), ...t.config.agent(), name: "main" })),
  "DELETE /agents/{name}/draft": onThing("builders", async (t) => ({ at: [await t.draft()] })),
  "POST /agents/{name}/plan": onThing("readers", () => ({ ...main(), version: 1 })),
  "POST /agents/{name}/versions": onThing("builders", async (t) => ({ at: [await t.draft()] })),
  "GET /agents/{name}/versions": onThing("readers", main),
  "GET /agents/{name}/tools": onThing("readers", main),
  "PUT /agents/{name}/archive": onThing("builders", async (t) => ({ at: [await t.agent()], archived: true })),
  "PUT /agents/{name}/stop": onThing("stoppers", async (t) => ({ at: [await t.agent()], stopped: true })),

  "GET /agents/{name}/memories": onThing("readers", main),
  "PUT /agents/{name}/memories/{key}": onThing("builders", () => ({ at: ["main", "tone"], text: "Be brief." })),
  "DELETE /agents/{name}/memories/{key}": onThing("builders", async (t) => ({ at: ["main", await memoryOf(t)] })),

  "POST /cases": onThing("builders", (t) => ({ runId: t.finishedRun })),
  "GET /agents/{name}/cases": onThing("readers", main),
  "DELETE /cases/{id}": onThing("builders", async (t) => ({ at: [await caseOf(t)] })),
  "POST /agents/{name}/evaluations": onThing("builders", (t) => caseOf(t).then(main)),
  "GET /agents/{name}/evaluations": onThing("readers", main),
  "POST /evaluations/{id}/cancel": onThing("builders", async (t) => ({ at: [await evaluationOf(t)] })),
  "POST /evaluations/{id}/accept": onThing("builders", (t) =>
    resultOf(t).then(({ id, runId }) => ({ at: [id], runId })),
  ),
  "GET /evaluations/{id}": onThing("readers", async (t) => ({ at: [await evaluationOf(t)] })),

  "POST /skills": onOwn("builders", (t) => ({ text: skillFileOf(skillOf(t)) })),
  "GET /skills/{name}": onThing("readers", async (t) => ({ at: [(await t.applied("skills", skillOf(t))).name] })),
  "DELETE /skills/{name}": onThing("builders", async (t) => ({ at: [(await t.applied("skills", skillOf(t))).name] })),

  "POST /workflows": onOwn("builders", (t) => workflowOf(t)),
  "GET /workflows/{name}": onThing("readers", async (t) => ({
    at: [(await t.applied("workflows", workflowOf(t))).name],
  })),
  "GET /workflows/{name}/versions": onThing("readers", async (t) => ({
    at: [(await t.applied("workflows", workflowOf(t))).name],
  })),
  "PUT /workflows/{name}": onThing("builders", async (t) => {
    const workflow = await t.applied("workflows", workflowOf(t));
    return { at: [workflow.name], ...workflow, description: "Changed." };
  }),
  "DELETE /workflows/{name}": onThing("builders", async (t) => ({
    at: [(await t.applied("workflows", workflowOf(t))).name],
  })),
  "GET /runs/{id}/stages": onThing("readers", (t) => ({ at: [t.finishedRun] })),
  "POST /runs/{id}/retry": onThing("builders", async (t) => ({ at: [await failedWorkflowRun(t)] })),

  "POST /triggers": onOwn("builders", (t) => triggerOf(t)),
  "PUT /triggers/{name}": onThing("builders", async (t) => {
    const trigger = await t.applied("triggers", triggerOf(t));
    return { at: [trigger.name], ...trigger, paused: true };
  }),
  "PUT /triggers/{name}/pause": onThing("builders", async (t) => ({
    at: [(await t.applied("triggers", triggerOf(t))).name],
    paused: true,
  })),
  "DELETE /triggers/{name}": onThing("builders", async (t) => ({
    at: [(await t.applied("triggers", triggerOf(t))).name],
  })),
  "POST /webhooks/{id}": onOwn("anyone", () => ({ at: ["trg_unknown"] }), { gives: 404 }),

  "POST /connections": onOwn("builders", (t) => t.config.connection()),
  "GET /connections/{name}": onThing("readers", () => ({ at: ["shop"] })),
  "PATCH /connections/{name}": onThing("builders", async (t) => ({ at: [await t.connection()], tags: ["test"] })),
  "DELETE /connections/{name}": onThing("builders", async (t) => ({ at: [await t.connection()] })),
  "POST /connections/{name}/refresh": onThing("builders", () => ({ at: ["crm"] })),
  "POST /connections/{name}/test": onThing("builders", () => ({ at: ["crm"] })),
  "POST /connections/{connection}/tools": onThing("builders", async (t) => ({
    at: [await t.connection()],
    ...t.config.tool(),
  })),
  "PUT /connections/{connection}/tools/{name}": onThing("builders", async (t) => ({
    at: [await t.connection(), "ping"],
    ...t.config.tool(),
    name: "ping",
  })),
  "PATCH /connections/{connection}/tools/{name}": onThing("builders", () => ({
    at: ["crm", "search"],
    effect: "destructive",
  })),
  "DELETE /connections/{connection}/tools/{name}": onThing("builders", async (t) => ({
    at: [await t.connection(), "ping"],
  })),
  "POST /connections/{connection}/tools/{name}/acceptance": onThing(
    "builders",
    () => ({ at: ["crm", "search"], hash: "0".repeat(64) }),
    { gives: 409 },
  ),
  "POST /tools/verdicts": onOwn("readers", () => ({ agent: "main" })),
  "POST /openapi-imports/preview": onOwn("builders", (t) => t.config.openApi()),
  "POST /openapi-imports": onOwn("builders", (t) => ({ ...t.config.openApi(), name: t.name() })),
  "POST /mcp-sign-ins": onOwn("builders", (t) => ({ name: t.name(), url: t.protectedMcp.mcp.url })),
  "POST /mcp-sign-ins/finish": onOwn("builders", (t, caller) => t.consent(caller)),
  "DELETE /connections/{name}/sign-in": onThing("builders", async (t) => ({ at: [await t.signedInConnection()] })),

  "POST /providers": onOwn("builders", (t) => t.config.provider()),
  "PUT /providers/{name}": onThing("builders", (t) => ({ at: ["mock"], ...t.model.provider })),
  "DELETE /providers/{name}": onThing("builders", async (t) => ({ at: [await t.provider()] })),
  "GET /providers/{name}/models": onThing("builders", () => ({ at: ["mock"] })),
  "POST /provider-tests": onOwn("builders", (t) => ({ provider: t.model.provider })),

  "GET /policies/{name}": onThing("readers", main),
  "PUT /policies/{name}": onOwn("builders", (t) => ({ at: ["put"], policy: { ...t.config.policy(), name: "put" } })),
  "DELETE /policies/{name}": onThing("builders", async (t) => ({ at: [await t.policy()] })),
  "GET /policies/{name}/versions": onThing("readers", main),
  "GET /policies/{name}/shadow": onThing("readers", main),
  "POST /policies/backtest": onOwn("readers", () => ({ policy: { name: "main", rules: [] } })),
  "POST /policies/try": onThing("readers", () => ({ tool: "shop.refund", agent: "main" })),
  "POST /policy-proposals/{id}/decision": onThing("builders", async (t) => ({
    at: [await t.proposal()],
    decision: "reject",
  })),
  "GET /policy-starters/{id}": onOwn("readers", () => ({ at: ["payments"] })),

  "POST /runners": onOwn("builders", (t) => ({ name: t.name() })),
  "GET /runners/{name}": onThing("readers", async (t) => ({ at: [await t.runner()] })),
  "DELETE /runners/{name}": onThing("builders", async (t) => ({ at: [await t.runner()] })),
  "POST /packs/{id}": onOwn("builders", () => ({ at: ["none"], values: {} }), { gives: 404 }),
  "POST /starters/sample": onOwn("builders", undefined, { gives: 409 }),
  "POST /starters/provider": onOwn("owners", () => ({ name: "none" }), { gives: 404 }),
  "POST /starters/coding-agent": onOwn("builders", () => ({ runner: "none" }), { gives: 404 }),

  "POST /channels": onOwn("owners", (t) => t.config.channel()),
  "PUT /channels/{id}": onThing("owners", async (t) => ({ at: [await t.channel()], ...t.config.channel() })),
  "DELETE /channels/{id}": onThing("owners", async (t) => ({ at: [await t.channel()] })),
  "POST /channels/{id}/test": onThing("owners", async (t) => ({ at: [await t.channel()] })),
  "POST /deliveries/{id}/retry": onThing("owners", async (t) => ({ at: [await t.failedDelivery()] })),

  "POST /slack/interactions": onOwn("anyone", undefined, { gives: 401 }),
  "POST /me/slack": onThing("people", async (t) => ({ code: await slackCodeOf(t) })),
  "PATCH /me": onOwn("people", () => ({ name: "Ada" })),
  "DELETE /me": onOwn("people", undefined, { usesUpCaller: true }),
  "PATCH /workspace": onOwn("owners", () => ({ settings: { monthlyBudgetUsd: 1000 } })),
  "PUT /workspace/stop": onOwn("loosening", () => ({ stopped: false })),
  "POST /workspaces": onOwn("owners", (t) => ({ workspace: t.name() })),
  "PATCH /members/{id}": onThing("owners", async (t) => ({ at: [await t.member()], roles: ["owner"] })),
  "DELETE /members/{id}": onThing("owners", async (t) => ({ at: [await t.member()] })),
  "POST /invitations": onOwn("owners", () => ({ email: uniqueEmail(), roles: ["owner"] })),
  "GET /invitations": onOwn("owners"),
  "DELETE /invitations/{id}": onThing("owners", async (t) => ({ at: [await t.invitation()] })),
  "POST /chat/messages": onOwn("endUsers", () => ({ text: "Hello", sessionId: "none" }), { gives: 404 }),
  "GET /chat/sessions": onOwn("endUsers"),
  "GET /chat/sessions/{id}": onOwn("endUsers", () => ({ at: ["none"] }), { gives: 404 }),
  "PUT /runs/{id}/takeover": onThing("builders", (t) => ({ at: [t.waiting.runId], takenOver: true }), { gives: 409 }),
  "POST /end-users/{id}/erasure": onOwn("owners", () => ({ at: ["nobody"] })),
  "POST /tokens": onOwn("people", () => ({ kind: "person" })),
  "DELETE /tokens/{id}": onThing("people", async (t, caller) => ({ at: [await t.token(caller)] })),

  // The agent here has no tools of its own, and the token no calls. own-tools.test.ts has both, and a second token.
  "GET /gateway": onOwn("clients"),
  "POST /gateway/calls": onOwn("clients", () => ({ tool: "Bash", arguments: {} }), { gives: 409 }),
  "POST /gateway/calls/{id}/release": onOwn("clients", async (t) => ({ at: [(await t.card()).invocationId] }), {
    gives: 404,
  }),
  "POST /gateway/calls/{id}/result": onOwn(
    "clients",
    async (t) => ({ at: [(await t.card()).invocationId], status: "succeeded", text: "" }),
    { gives: 404 },
  ),

  "GET /metrics": onOwn("anyone", undefined, { gives: 404 }),
  "GET /health": onOwn("anyone"),
  "GET /health/live": onOwn("anyone"),
  "GET /reins-cli.tgz": onOwn("anyone"),
  "GET /openapi.json": onOwn("anyone"),
  "POST /operator/members": onOwn("operator", (t) => ({
    workspace: t.keeper.workspace,
    email: uniqueEmail(),
    role: "owner",
  })),
  "POST /operator/password-resets": onOwn("operator", (t) => ({ email: t.keeper.email })),
};
