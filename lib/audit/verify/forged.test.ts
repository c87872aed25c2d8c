import { expect, test } from "vitest";
import { runExport, verifyText } from "@/testing/audit";
import { forge, type LooseEvent, linesOf, signLines } from "@/testing/forge";
import { call } from "@/testing/model-server";
import { rule, useWorld, type World } from "@/testing/world";
import { hashJson } from "@/lib/base/hash";
import { confirm } from "@/lib/chat/confirm";
import { authenticateEndUser, createEndUserToken } from "@/lib/chat/tokens";
import { cancelRun, pauseRun } from "@/lib/runs/actions/control-run";
import { createGrant } from "@/lib/inbox/actions/grants";
import { auditKey } from "../log/audit-key";

const scene = useWorld();
const refund = call("shop.refund", { order: "1", amount: 5 });

type Edit = (run: LooseEvent[], workspace: LooseEvent[]) => unknown;
const last = (events: LooseEvent[], type: string) => events.findLast((event) => event.type === type) as LooseEvent;
const drop = (events: LooseEvent[], type: string) => events.splice(events.indexOf(last(events, type)), 1);
const dispatched = (run: LooseEvent[]) => last(run, "call.dispatched").data;

/** Adds an event to the workspace journal just before the last verdict. */
const meanwhile =
  (type: string, target: (run: LooseEvent[]) => string): Edit =>
  (run, workspace) => {
    const judged = last(run, "call.judged");
    judged.data.asOf = workspace.push({ type, at: judged.at, data: { target: { id: target(run) } } });
  };

async function expectRefused(w: World, { id }: { id: string }, cases: [RegExp, Edit][]) {
  const exported = await runExport(w.owner, { id });
  const check = async (edit: Edit) =>
    verifyText(
      w.owner,
      await forge(
        exported,
        auditKey(),
        (journals) => void edit(journals.get(id) ?? [], journals.get(w.owner.workspaceId) ?? []),
      ),
    );
  expect(await check(() => {})).toMatchObject({ holds: true });
  for (const [reason, edit] of cases) {
    const result = await check(edit);
    expect(result.holds ? "It holds." : `${result.fault}: ${result.message}`).toMatch(reason);
  }
}

test("a correctly signed export in which someone stood in for the end user is refused", async () => {
  const w = await scene({ rules: [rule("ask", "shop.refund", undefined, { approval: { from: ["endUser"] } })] });
  const endUser = { id: "mia" };
  const run = await w.settle(await w.start(w.model.script(refund), { endUser }));
  const { id: approvalId, inputHash } = await w.card(run);
  const { token } = await createEndUserToken(w.owner, {
    kind: "endUser",
    agent: "main",
    endUser,
    expiresInSeconds: 600,
  });
  await confirm(await authenticateEndUser(token), { approvalId, inputHash, decision: "approve" });
  await w.settle(run);
  const { memberId, email, roles } = w.owner;
  const byOwner: Edit = (events) => {
    last(events, "approval.voted").data.by = { memberId, email };
    dispatched(events).by.voters = [{ memberId, email, roles, groups: [] }];
  };
  await expectRefused(w, run, [
    [/without its quorum/, byOwner],
    [/without its quorum/, (events) => delete last(events, "run.created").data.endUser],
    [/did not vote/, (events) => drop(events, "approval.voted")],
  ]);
});

test("a correctly signed export in which a call ran without its quorum is refused", async () => {
  const w = await scene({
    rules: [rule("ask", "shop.refund", undefined, { approval: { quorum: 2, excludeRequester: true } })],
  });
  const voters = [await w.member("approver"), await w.member("approver")];
  const builder = await w.member("builder");
  const run = await w.play(refund);
  const card = await w.card(run);
  for (const voter of voters) await w.approve(card, voter);
  await w.settle(run);
  const votedBy =
    ({ memberId, email }: typeof builder): Edit =>
    (events) => {
      last(events, "approval.voted").data.by = { memberId, email };
      dispatched(events).by.voters[1] = { memberId, email, roles: ["approver"], groups: [] };
    };
  const oneVote: Edit = (events) => [drop(events, "approval.voted"), dispatched(events).by.voters.pop()];
  const judgedAs =
    (data: object): Edit =>
    (events) =>
      Object.assign(last(events, "call.judged").data, data);
  await expectRefused(w, run, [
    [/^unauthorized.*without its quorum/, oneVote],
    [/^unauthorized.*did not vote/, (events) => drop(events, "approval.voted")],
    [/without its quorum/, votedBy(voters[0] ?? builder)],
    [/without its quorum/, votedBy(builder)],
    [/without its quorum/, votedBy(w.owner)],
    [/without its quorum/, meanwhile("member.removed", (events) => dispatched(events).by.voters[0].memberId)],
    [
      /without its quorum/,
      (events) => [oneVote(events, []), (last(events, "approval.requested").data.terms[0].quorum = 1)],
    ],
    [/stop switch/, meanwhile("workspace.stopped", () => "")],
    [/someone rejected/, (events) => (last(events, "approval.voted").data.decision = "reject")],
    [/had expired/, (events) => (last(events, "approval.requested").data.expiresAt = 0)],
    [/without asking/, (events) => (dispatched(events).by = { kind: "policy" })],
    [/without being judged/, (events) => drop(events, "call.judged")],
    [/never dispatched/, (events) => drop(events, "call.dispatched")],
    [/^verdict.*give ask, and the journal has allow/, judgedAs({ verdict: "allow", terms: undefined })],
    [/^verdict.*other rules or terms/, (events) => (last(events, "call.judged").data.terms[0].quorum = 1)],
    [/^verdict.*in force/, judgedAs({ policies: [[]] })],
    [
      /^verdict.*already been changed/,
      (events, workspace) => workspace.push({ type: "runner.revoked", at: (events[0]?.at ?? 0) - 3_600_000, data: {} }),
    ],
    [/^input-hash.*not that of/, (events) => (last(events, "call.frozen").data.frozen.arguments.amount = 500)],
    [
      /^input-hash.*voted on another call/,
      (events) => {
        const { data } = last(events, "call.frozen");
        data.frozen.arguments.amount = 500;
        data.inputHash = hashJson(data.frozen);
      },
    ],
  ]);
});

test("so is one that stretches a grant or skips a limit", async () => {
  const w = await scene({ limits: [{ id: "few", tools: ["shop.refund"], max: 5, per: "run", then: "deny" }] });
  const run = await w.play(refund, refund);
  const { id: approvalId, inputHash } = await w.card(run);
  await createGrant(w.owner, {
    approvalId,
    inputHash,
    scope: "run",
    seconds: 600,
    sameArguments: ["order"],
    maxUses: 2,
  });
  await w.settle(run);
  const granted =
    (change: object): Edit =>
    (events, workspace) =>
      (last(workspace, "grant.created").data.after.hash = hashJson(Object.assign(dispatched(events).by.grant, change)));
  await expectRefused(w, run, [
    [/was changed/, (events) => (dispatched(events).by.grant.args = {})],
    [/revoked/, meanwhile("grant.revoked", (events) => dispatched(events).by.grant.id)],
    [/does not cover/, granted({ args: { order: "2" } })],
    [/used up/, granted({ maxUses: 1 })],
    [/without the limits/, (events) => delete last(events, "call.judged").data.totals],
  ]);
});

test("a changed, dropped, moved or cut-off line fails, wherever it is", async () => {
  const w = await scene({ rules: [rule("allow", "shop.refund")] });
  const exported = await runExport(w.owner, await w.play(refund));
  const lines = exported.trimEnd().split("\n");
  const check = (some: string[]) => verifyText(w.owner, some.join("\n"));
  for (const [i, line] of lines.entries()) {
    expect(await check(lines.toSpliced(i, 1))).toMatchObject({ holds: false });
    expect(await check(lines.slice(0, i))).toMatchObject({ fault: "cut-off" });
    if (i > 0) expect(await check(lines.with(i, lines[i - 1] ?? "").with(i - 1, line))).toMatchObject({ holds: false });
    const changed = line.replace(/[0-9a-f](?=[0-9a-f]{63}")/, (digit) => (digit === "1" ? "2" : "1"));
    if (changed !== line) expect(await check(lines.with(i, changed))).toMatchObject({ holds: false, line: i + 1 });
  }
  expect(await check([...lines, lines[1] ?? ""])).toMatchObject({ fault: "format" });

  for (const [type, fault] of [
    ["call.frozen", "payload"],
    ["policy.published", "missing"],
  ]) {
    const hidden = linesOf(exported).map((line) =>
      line.kind === "event" && line.type === type ? { ...line, payload: null, salt: null } : line,
    );
    expect(await verifyText(w.owner, await signLines(hidden, auditKey()))).toMatchObject({ fault });
  }
});

test("so is one that repeats an unknown change unasked", async () => {
  const w = await scene({ rules: [rule("allow", "shop.refund")] });
  w.shop.on("/refunds", { status: 504 });
  const run = await w.play([refund, refund]);
  await cancelRun(w.owner, { runId: run.id });
  await w.settle(run);
  const judgedAs =
    (more: object): Edit =>
    (events) =>
      Object.assign(last(events, "call.judged").data, { verdict: "allow", terms: undefined, ...more });
  await expectRefused(w, run, [
    [/the policies give ask/, judgedAs({})],
    [/could not have happened/, judgedAs({ repeats: [] })],
    [/could not have happened/, judgedAs({ repeats: undefined })],
  ]);
});

test("so is one that stops an approval's clock while nothing holds the call", async () => {
  const w = await scene();
  const run = await w.play(refund);
  await pauseRun(w.owner, { runId: run.id, paused: true });
  await w.approve(await w.card(run));
  await cancelRun(w.owner, { runId: run.id });
  await w.settle(run);
  await expectRefused(w, run, [[/without cause/, (events) => drop(events, "run.paused")]]);
});
