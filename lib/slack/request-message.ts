import type { KnownBlock } from "@slack/web-api";
import { clock } from "@/lib/base/clock";
import { NOTIFY_LIMITS } from "@/lib/base/limits/notify";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { settings } from "@/lib/base/settings";
import type { Authority } from "@/lib/catalog/authority-types";
import { NOTICE_HEADINGS } from "@/lib/catalog/channels/events";
import { describeCall } from "@/lib/catalog/describe-call";
import { titleOf } from "@/lib/engine/title";
import { claimFor } from "@/lib/inbox/queries/inbox-item";
import { addressOf, viaOf } from "@/lib/journal/events/people";
import { ARGUMENTS_HEADING } from "@/lib/notify/formats";
import { type Field, plainLine, plainLines } from "@/lib/notify/message";
import { caption, factsBlock, linkBlock, plain, quoted, sections, type SlackContent } from "@/lib/notify/slack-blocks";
import { reasonFor } from "@/lib/policy/reason";
import { isRepeat } from "@/lib/policy/repeats";
import { neededFor } from "@/lib/state/approvals-needed";
import { type Approval, awaitsAnswer, awaitsPreview, type FrozenCall } from "@/lib/state/call";
import { type Fate, fateOf } from "@/lib/state/fate";
import { agentOf, type RunState } from "@/lib/state/run-state";
import { circumstancesOf } from "@/lib/state/terms";
import type { SlackApp } from "./app";
import { button, textField } from "./buttons";
import { type CallText, callTextOf } from "./call-text";

const { slackArgumentChars, slackPreviewChars, slackReasoningChars } = NOTIFY_LIMITS;
const VOTES_SHOWN = 10;
const VOTES_CHARS = 1000;

/** A call that waits, or waited, for people. */
export interface Request {
  app: SlackApp;
  authority: Authority;
  state: RunState;
  call: FrozenCall;
}

export function fateOfRequest({ authority: { members }, state, call }: Request): Fate {
  const circumstances = circumstancesOf({ state, now: clock.now() }, call);
  const needed = call.approval?.status === "pending" ? neededFor(call.approval, { members, circumstances }) : undefined;
  return fateOf(call, { run: state, needed });
}

const whyUnquoted = ({ tooLong }: SlackApp, what: string): string =>
  tooLong ? "This request is too long for Slack" : `This channel quotes no ${what}`;

/** Nobody approves in Slack what Slack does not show them. */
export function whyNotApprovable({ app, authority, call }: Request): string | undefined {
  if (awaitsPreview(call)) return "This edit has no preview yet, so it cannot be approved.";
  const lacks = app.details ? callTextOf(call, authority.mask).lacks : whyUnquoted(app, "arguments");
  return lacks && `${lacks}, so it can be approved only in Reins.`;
}

function quote(heading: string, text: string, length: number): KnownBlock[] {
  return text.trim() ? [caption(heading), ...sections(quoted(plainLines(text.trim(), length)), length)] : [];
}

function runFacts({ app, authority, state }: Request): Field[] {
  const { input, origin, requester } = state.created;
  const facts: Field[] = [
    ["Agent", agentOf(state).name],
    ["Requested by", requester.email],
  ];
  return app.details ? [...facts, ["Run", plainLine(titleOf(authority.mask(input), origin))]] : facts;
}

function votesBlocks({ app, authority }: Request, { votes }: Approval): KnownBlock[] {
  const lines = votes
    .slice(-VOTES_SHOWN)
    .map(({ by, decision }) => `${addressOf(by)} ${decision === "approve" ? "approved" : "rejected"}${viaOf(by)}`);
  const notes = votes.flatMap(({ note }) => (note && app.details ? plainLine(authority.mask(note.text)) : []));
  return lines.length > 0 ? [caption(lines.join(" · ")), ...sections(notes.map(quoted).join("\n"), VOTES_CHARS)] : [];
}

function decisionBlocks(request: Request, { id: approvalId, status }: Approval): KnownBlock[] {
  if (status !== "pending") return [];
  const binding = { channelId: request.app.id, approvalId, inputHash: request.call.inputHash };
  const refusal = whyNotApprovable(request);
  const approve = refusal ? [] : [button("Approve", { action: "approve", ...binding }, "primary")];
  return [
    ...(refusal ? [caption(refusal)] : []),
    textField("Reason, which the agent is told if you reject", RUN_LIMITS.noteChars),
    { type: "actions", elements: [...approve, button("Reject", { action: "reject", ...binding }, "danger")] },
  ];
}

/** Slack would hide the end of a long text, such as a statement's WHERE, behind "see more". */
const unfolded = (text: string, length: number): KnownBlock[] =>
  sections(text, length).map((block) => ({ ...block, expand: true }));

function detailBlocks({ authority, state, call }: Request, text: CallText): KnownBlock[] {
  const claim = claimFor(call, state);
  return [
    ...(text.arguments ? [caption(ARGUMENTS_HEADING), ...unfolded(text.arguments, slackArgumentChars)] : []),
    ...(text.preview?.text ? [caption("Preview"), ...unfolded(text.preview.text, slackPreviewChars)] : []),
    ...quote(
      "The agent's reasoning, which nobody has checked",
      authority.mask(claim.text.trim() || claim.reasoning),
      slackReasoningChars,
    ),
  ];
}

const linkTo = (id: string): KnownBlock => linkBlock({ label: "Open in Reins", url: `${settings().url}/inbox/${id}` });

function approvalMessage(request: Request, approval: Approval): SlackContent {
  const { app, authority, state, call } = request;
  const fate = fateOfRequest(request);
  const waits = approval.status === "pending";
  const heading = waits ? NOTICE_HEADINGS["approval.requested"] : fate.label;
  const text = app.details ? callTextOf(call, authority.mask) : undefined;
  const tool = authority.tools.get(call.tool) ?? { id: call.tool };
  const summary = text ? (text.preview?.headline ?? describeCall(tool, text.masked)) : call.tool;
  const expiry: Field = ["Expires", `${new Date(approval.expiresAt).toISOString().slice(0, 16).replace("T", " ")} UTC`];
  return {
    text: `${heading}: a call by ${agentOf(state).name}`,
    blocks: [
      { type: "header", text: plain(heading) },
      linkTo(approval.id),
      ...sections(plainLine(summary)),
      ...factsBlock([
        ["Tool", plainLine(call.tool)],
        ["Effect", call.facts.effect],
        ...runFacts(request),
        ...(waits ? [expiry] : []),
      ]),
      ...(text ? detailBlocks(request, text) : []),
      { type: "divider" },
      ...(waits && call.judgement && isRepeat(call.judgement) ? sections(reasonFor(call.judgement)) : []),
      { type: "section", text: plain(plainLine(fate.sentence)) },
      ...votesBlocks(request, approval),
      ...decisionBlocks(request, approval),
    ],
  };
}

function questionMessage(request: Request): SlackContent {
  const { app, authority, state, call } = request;
  const waits = awaitsAnswer(call);
  const heading = waits ? NOTICE_HEADINGS["question.asked"] : "An agent had a question";
  const { source, text: answer = "" } = call.evidence ?? {};
  const outcome = typeof source?.email === "string" ? `${source.email} answered.` : fateOfRequest(request).sentence;
  const answerButton = button("Answer", { action: "answer", channelId: app.id, invocationId: call.id }, "primary");
  const form: KnownBlock[] = app.details
    ? [textField("Your answer", RUN_LIMITS.messageChars), { type: "actions", elements: [answerButton] }]
    : [caption(`${whyUnquoted(app, "questions")}, so it can be answered only in Reins.`)];
  return {
    text: `${heading}: ${agentOf(state).name}`,
    blocks: [
      { type: "header", text: plain(heading) },
      linkTo(call.id),
      ...factsBlock(runFacts(request)),
      ...(app.details ? sections(callTextOf(call, authority.mask).arguments, slackArgumentChars) : []),
      ...(waits ? form : [{ type: "section", text: plain(outcome) } as const]),
      ...(app.details ? quote("The answer", authority.mask(answer), slackPreviewChars) : []),
    ],
  };
}

/** The message as it should stand now. Equal states give equal messages, so a hash tells whether to update it. */
export function requestMessage(kind: string, request: Request): SlackContent {
  const { approval } = request.call;
  return kind === "approval" && approval ? approvalMessage(request, approval) : questionMessage(request);
}
