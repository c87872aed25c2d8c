import { text } from "node:stream/consumers";
import { formatCost } from "@/lib/base/money";
import { firstItems } from "@/lib/base/page";
import { connect } from "../client";
import { AppError, messageOf } from "@/lib/base/errors";
import { type Reins, ReinsError, type Run } from "@/lib/client/reins";
import { Narrator } from "../run/narrator";
import { printable } from "../printable";

/** How often `reins run` looks for what a run's children ask of people. */
const CHILD_POLL_MS = 2000;

const ENOUGH = { limit: 100 };

export interface RunOptions {
  session?: string;
  idempotencyKey?: string;
  json?: boolean;
}

const INTERRUPTED = 130;

function outcomeOf({ status, stopReason, verification }: Run): { words: string; code: number } {
  if (status === "cancelled") return { words: "Cancelled", code: 3 };
  if (status !== "completed") return { words: `Failed (${stopReason})`, code: 1 };
  if (verification === "unverified") return { words: "Completed, but not verified", code: 2 };
  return {
    words: verification === "verified" ? "Completed and verified" : "Completed, with no criteria to check",
    code: 0,
  };
}

async function follow(reins: Reins, id: string, narrator: Narrator): Promise<void> {
  // A child's requests are in its own journal. A look that fails is made up for by the next.
  async function pointAtApprovals(): Promise<void> {
    const approvals = firstItems(ENOUGH, async (page) => {
      const query = { ...page, runId: id, status: "pending" } as const;
      return (await reins.api.GET("/approvals", { params: { query } })).data;
    });
    for await (const approval of approvals) narrator.point(approval.id, `${approval.tool} needs approval`);
  }
  function cancel(): void {
    narrator.say("Cancelling the run. Press Ctrl+C again to leave without waiting.");
    process.once("SIGINT", () => process.exit(INTERRUPTED));
    reins.cancel(id).catch((error: unknown) => narrator.say(`The run could not be cancelled. ${messageOf(error)}`));
  }
  let looking: NodeJS.Timeout | undefined;
  process.once("SIGINT", cancel);
  try {
    for await (const item of reins.stream(id, { onCut: () => narrator.say("Lost the connection. Trying again.") })) {
      narrator.tell(item);
      if (item.type === "call.dispatched" && item.data?.venue.kind === "child")
        looking ??= setInterval(() => void pointAtApprovals().catch(() => undefined), CHILD_POLL_MS);
    }
  } finally {
    clearInterval(looking);
    process.off("SIGINT", cancel);
  }
}

/** The run to which this one handed its session. That is created at the moment at which this one ends. */
async function successorOf(reins: Reins, { id, sessionId, endedAt }: Run): Promise<Run | undefined> {
  const since = firstItems(ENOUGH, async (page) => {
    const query = { ...page, sessionId, from: endedAt ?? undefined };
    return (await reins.api.GET("/runs", { params: { query } })).data;
  });
  return (await Array.fromAsync(since)).findLast(
    (it) => it.origin === "handoff" && it.createdAt === endedAt && it.id > id,
  );
}

/** Gives the run that answers, which after a hand-off is another. */
async function followToAnswer(reins: Reins, id: string, narrator: Narrator): Promise<Run> {
  await follow(reins, id, narrator);
  const ended = await reins.get(id);
  const next = ended.status === "completed" ? await successorOf(reins, ended) : undefined;
  if (!next) return ended;
  narrator.say(`${next.agent} goes on in ${reins.url}/runs/${next.id}`);
  return followToAnswer(reins, next.id, narrator);
}

/** The story goes to standard error, so that standard output holds only the answer. */
export async function run(agent: string, input: string, { session, idempotencyKey, json }: RunOptions): Promise<void> {
  const reins = connect();
  const narrator = new Narrator(reins.url, (told) => void process.stderr.write(told));
  try {
    const body = { agent, input: input === "-" ? await text(process.stdin) : input, sessionId: session };
    const { id } = await reins.start(body, { idempotencyKey });
    narrator.say(`Started ${reins.url}/runs/${id}`);
    const ended = await followToAnswer(reins, id, narrator);
    const { words, code } = outcomeOf(ended);
    narrator.say(`${words}. Steps: ${ended.steps}. Cost: ${formatCost(ended)}. Session: ${ended.sessionId}`);
    // Its escapes are JSON's own, so the value stays exact.
    if (json) console.log(printable(JSON.stringify(ended)));
    else if (ended.output && !(process.stdout.isTTY && process.stderr.isTTY)) console.log(printable(ended.output));
    process.exitCode = code;
  } catch (error) {
    throw error instanceof ReinsError ? new AppError("unavailable", printable(error.message)) : error;
  }
}
