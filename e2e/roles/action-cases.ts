import { uniqueEmail } from "../support/people";
import { type Case, onOwn, onThing } from "./case";
import type { Things } from "./things";

const password = "a long password";
const newAccount = (t: Things) => ({ name: "Ada", email: uniqueEmail(), password, workspace: t.name() });
const onCard = (input: object) => async (t: Things) => {
  const { id, inputHash } = await t.card();
  return { approvalId: id, inputHash, ...input };
};

/** One line for each server action, by its exported name. */
export const ACTION_CASES: Record<string, Case> = {
  startRunAction: onThing("builders", (t) => ({ agent: "main", input: t.model.script() })),
  sendMessageAction: onThing("builders", (t) => ({ runId: t.waiting.runId, mode: "note", text: "Hello" })),
  cancelRunAction: onThing("builders", async (t) => ({ runId: await t.queuedRun() })),
  pauseRunAction: onThing("builders", async (t) => ({ runId: await t.queuedRun(), paused: true })),
  switchModelAction: onThing("builders", async (t) => ({ runId: await t.queuedRun(), model: "mock/small" })),
  forkRunAction: onThing("builders", (t) => ({ runId: t.finishedRun, step: 0, input: t.model.script() })),
  stopWorkspaceAction: onOwn("loosening", () => ({ stopped: false })),
  stopAgentAction: onThing("stoppers", async (t) => ({ name: await t.agent(), stopped: true })),

  decideApprovalAction: onThing("deciders", onCard({ decision: "approve" })),
  editApprovalAction: onThing("deciders", onCard({ arguments: { order: "B2" } })),
  createGrantAction: onThing("deciders", onCard({ scope: "run" })),
  revokeGrantAction: onThing("stoppers", async (t) => ({ grantId: await t.grant() })),
  resolveInvocationAction: onThing("deciders", async (t) => ({ invocationId: await t.unknownCall(), outcome: "happened" })),

  saveChannelAction: onThing("owners", async (t) => ({ id: await t.channel(), channel: t.config.channel() })),
  deleteChannelAction: onThing("owners", async (t) => ({ id: await t.channel() })),
  testChannelAction: onThing("owners", async (t) => ({ id: await t.channel() })),
  retryDeliveryAction: onThing("owners", async (t) => ({ id: await t.failedDelivery() })),

  updateWorkspaceAction: onOwn("owners", () => ({ settings: { monthlyBudgetUsd: 2000 } })),
  inviteMemberAction: onOwn("owners", () => ({ email: uniqueEmail(), roles: ["owner"] })),
  revokeInvitationAction: onThing("owners", async (t) => ({ id: await t.invitation() })),
  updateMemberAction: onThing("owners", async (t) => ({ id: await t.member(), roles: ["owner"] })),
  removeMemberAction: onThing("owners", async (t) => ({ id: await t.member() })),
  createTokenAction: onOwn("builders", () => ({ kind: "service" })),
  revokeTokenAction: onThing("people", async (t, caller) => ({ id: await t.token(caller) })),
  renameSelfAction: onOwn("people", () => ({ name: "Ada" })),
  changePasswordAction: onOwn("people", () => ({ current: "not the password", password }), { gives: 422 }),
  endOtherSignInsAction: onOwn("people"),
  leaveWorkspaceAction: onOwn("people", undefined, { usesUpCaller: true }),
  switchWorkspaceAction: onThing("people", (t) => ({ id: t.keeper.actor.workspaceId })),
  createWorkspaceAction: onOwn("owners", (t) => ({ workspace: t.name() }), { usesUpCaller: true }),
  joinAction: onOwn("people", () => ({ token: "unknown" }), { gives: 404 }),

  signInAction: onOwn("anyone", () => ({ email: uniqueEmail(), password })),
  signInWithSsoAction: onOwn("anyone", () => ({})),
  signOutAction: onOwn("anyone"),
  setUpAction: onOwn("anyone", newAccount, { gives: 409 }),
  signUpAction: onOwn("anyone", newAccount, { gives: 403 }),
  joinAsNewcomerAction: onOwn("anyone", () => ({ token: "unknown", name: "Ada", password }), { gives: 404 }),
  requestResetAction: onOwn("anyone", () => ({ email: uniqueEmail() }), { gives: 503 }),
  resetPasswordAction: onOwn("anyone", () => ({ token: "unknown", password }), { gives: 404 }),
};
