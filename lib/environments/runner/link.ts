import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { clock } from "@/lib/base/clock";
import { messageOf } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { LINK_LIMITS } from "@/lib/base/limits/runners";
import { isDatabaseAddress } from "@/lib/base/secrets/database-address";
import { callUnderWay } from "@/lib/base/shutdown";
import { shorten } from "@/lib/base/text";
import { carryOut } from "./carry-out";
import { Ledger, type RunnerReport } from "./ledger";
import { liveOutput } from "./live-output";
import { type Answer, type AttemptRef, type Lookup, type LookupAnswer, type Permit } from "./protocol";
import { keyOf, lookupSchema, permitSchema, type Sent } from "./protocol";
import { Refusal, ServerClient, persist } from "./server-client";
import { openSigned } from "./signing";
import type { Toolbox } from "./toolbox";

export type LinkEvent =
  { kind: "online"; name: string } | { kind: "offline"; reason: string } | { kind: "problem"; reason: string };

export interface LinkOptions {
  /** The address of Reins. */
  url: string;
  token: string;
  /** Where the ledger is kept. It must outlive the process. */
  stateDir: string;
  toolbox: Toolbox;
  /** Takes no more calls, lets those under way finish, delivers their results and says goodbye. */
  signal: AbortSignal;
  /** After `signal`, ends the calls that are still under way. */
  force?: AbortSignal;
  onEvent?: (event: LinkEvent) => void;
}

const PRUNE_EVERY_MS = 3_600_000;

/** Serves a toolbox until `signal` aborts. Rejects if the server refuses the runner, as it does a revoked one. */
export async function serveLink(options: LinkOptions): Promise<void> {
  const { signal, onEvent } = options;
  const server = new ServerClient(options.url, options.token);
  let online: boolean | undefined;
  function lost(reason: string): void {
    if (online !== false) onEvent?.({ kind: "offline", reason });
    online = false;
  }
  let link: Link | undefined;
  try {
    const identity = await persist(() => server.send("identify", {}, signal), signal, lost);
    const joined = new Link(server, identity, options);
    link = joined;
    while (!signal.aborted) {
      await persist(
        async () => {
          await joined.announce(!online);
          if (!online) onEvent?.({ kind: "online", name: identity.name });
          online = true;
          await joined.poll();
        },
        signal,
        lost,
      );
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await link?.leave();
    await server.close();
  }
}

/** One process's time as a runner. */
class Link {
  readonly #instanceId = newId("instance");
  readonly #inHand = new Map<string, AttemptRef & { cancel: AbortController; done: Promise<void> }>();
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #lookups = new Set<string>();
  readonly #stopping = new AbortController();
  readonly #gone = new AbortController();
  /** Resolves when a result could not be delivered while this runner is stopping. */
  readonly #undeliverable = Promise.withResolvers<void>();
  readonly #server: ServerClient;
  readonly #identity: Answer<"identify">;
  readonly #options: LinkOptions;
  readonly #ledger: Ledger;
  #announced?: string;
  #prunedAt = 0;

  constructor(server: ServerClient, identity: Answer<"identify">, options: LinkOptions) {
    this.#server = server;
    this.#identity = identity;
    this.#options = options;
    const dir = join(options.stateDir, identity.runnerId);
    this.#ledger = new Ledger(dir);
    if (this.#ledger.remember("permit-key", identity.permitKey) !== identity.permitKey) {
      throw new Error(
        `The server signs with another key than when this runner first connected. If you changed it, delete ${join(dir, "permit-key")}.`,
      );
    }
    for (const report of this.#ledger.undelivered()) this.#hold(report, () => Promise.resolve(report));
  }

  /** After a break only `identify` is sent, because another hello would take the place of a newer process. */
  async announce(afterBreak: boolean): Promise<void> {
    const { toolbox, signal } = this.#options;
    const offer = toolbox.offer();
    const text = JSON.stringify(offer);
    if (text !== this.#announced) {
      await this.#server.send("hello", { instanceId: this.#instanceId, ledgerId: this.#ledger.id, offer }, signal);
      this.#announced = text;
    } else if (afterBreak) await this.#server.send("identify", {}, signal);
  }

  async poll(): Promise<void> {
    const polledAt = clock.now();
    if (polledAt - this.#prunedAt > PRUNE_EVERY_MS) {
      this.#prunedAt = polledAt;
      this.#ledger.prune();
    }
    const pollId = newId("poll");
    const request = { instanceId: this.#instanceId, pollId, inHand: this.#held(), lookupsInHand: [...this.#lookups] };
    const { permits, lookups, cancel } = await this.#server.send("poll", request, this.#options.signal);
    const me = { ...this.#identity, pollId };
    this.#cancel(cancel);
    for (const signed of permits) this.#take(openSigned(permitSchema, signed, me), polledAt);
    for (const signed of lookups) void this.#lookUp(openSigned(lookupSchema, signed, me));
  }

  async leave(): Promise<void> {
    const { signal, force } = this.#options;
    const endCalls = (): void => this.#stopping.abort();
    // A runner that the server has refused must not go on with anything.
    if (!signal.aborted || force?.aborted) endCalls();
    force?.addEventListener("abort", endCalls);
    const cutShort = this.#stopping.signal.aborted ? Promise.resolve() : once(this.#stopping.signal, "abort");
    if (signal.aborted && this.#inHand.size > 0) void this.#drain();
    await Promise.race([Promise.allSettled(this.#underWay), cutShort]);
    // What cannot be delivered now stays in the ledger, for the next start.
    const delivered = Promise.all([...this.#inHand.values()].map(({ done }) => done));
    const farewell = sleep(LINK_LIMITS.farewellMs, undefined, { ref: false });
    await Promise.race([delivered, farewell.then(() => Promise.race([this.#undeliverable.promise, cutShort]))]);
    force?.removeEventListener("abort", endCalls);
    this.#gone.abort();
    await this.#sayGoodbye();
  }

  /** Has the server dispatch nothing more, and wait for the calls in hand, which it may still cancel. */
  async #drain(): Promise<void> {
    const { signal } = this.#gone;
    const ask = (): Promise<Answer<"drain">> =>
      this.#server.send("drain", { instanceId: this.#instanceId, inHand: this.#held() }, signal);
    try {
      while (!signal.aborted) this.#cancel((await persist(ask, signal)).cancel);
    } catch (error) {
      if (!(error instanceof Refusal)) return;
      // A revoked runner ends its calls. One that was replaced, or whose server is older, may finish them.
      if (error.status === 401) this.#stopping.abort();
      else await this.#sayGoodbye();
    }
  }

  async #sayGoodbye(): Promise<void> {
    const deadline = AbortSignal.timeout(LINK_LIMITS.farewellMs);
    await this.#server.send("goodbye", { instanceId: this.#instanceId }, deadline).catch(() => undefined);
  }

  #held(): Sent<"poll">["inHand"] {
    return [...this.#inHand.values()].map(({ invocationId, attempt, cancel }) => ({
      invocationId,
      attempt,
      cancelled: cancel.signal.aborted,
    }));
  }

  #cancel(attempts: AttemptRef[]): void {
    for (const attempt of attempts) this.#inHand.get(keyOf(attempt))?.cancel.abort();
  }

  #take(permit: Permit, polledAt: number): void {
    const { invocationId } = permit;
    const stopping = this.#stopping.signal;
    this.#hold(permit, async (cancelled) => {
      using _call = callUnderWay();
      const report = carryOut(permit, {
        ledger: this.#ledger,
        toolbox: this.#options.toolbox,
        workspaceId: this.#identity.workspaceId,
        polledAt,
        stopping,
        signal: AbortSignal.any([cancelled, stopping]),
        onOutput: liveOutput((text) => this.#server.send("output", { invocationId, text }, this.#gone.signal)),
      });
      this.#underWay.add(report);
      return await report.finally(() => this.#underWay.delete(report));
    });
  }

  /** A call stays in hand until the server has its result, and so is not offered again meanwhile. */
  #hold({ invocationId, attempt }: AttemptRef, work: (cancelled: AbortSignal) => Promise<RunnerReport>): void {
    const key = keyOf({ invocationId, attempt });
    if (this.#inHand.has(key)) return;
    const cancel = new AbortController();
    const done = work(cancel.signal)
      .then((report) => this.#deliver(report))
      .catch((error: unknown) => this.#complain(`Call ${invocationId} could not be settled`, error))
      .finally(() => this.#inHand.delete(key));
    this.#inHand.set(key, { invocationId, attempt, cancel, done });
  }

  async #deliver(report: RunnerReport): Promise<void> {
    const { signal } = this.#gone;
    const onFailure = (): void => {
      if (this.#options.signal.aborted) this.#undeliverable.resolve();
    };
    const send = (sent: RunnerReport): Promise<unknown> =>
      persist(() => this.#server.send("report", sent, signal), signal, onFailure);
    try {
      await send(report);
    } catch (error) {
      if (!(error instanceof Refusal) || ![413, 422].includes(error.status)) throw error;
      // What happened matters more than its details, which a proxy may find too large.
      const { status, text } = report.result;
      const note = `[The rest of this result could not be delivered: ${error.message}]`;
      await send({ ...report, result: { status, text: `${shorten(text, LINK_LIMITS.outputChars)}\n${note}` } });
    }
    this.#ledger.delivered(report);
  }

  async #lookUp({ id, url, headers }: Lookup): Promise<void> {
    this.#lookups.add(id);
    let answer: LookupAnswer;
    try {
      const { toolbox } = this.#options;
      const tools = isDatabaseAddress(url)
        ? await toolbox.checkDatabase?.(Object.values(headers)).then(() => [])
        : await toolbox.listMcpTools?.({ url, headers });
      answer = tools ? { tools } : { problem: "This runner reaches no MCP servers or databases." };
    } catch (error) {
      answer = { problem: shorten(messageOf(error), 1000) };
    }
    await this.#server
      .send("found", { id, answer }, this.#gone.signal)
      .catch((error: unknown) => this.#complain("A list of tools could not be delivered", error));
    this.#lookups.delete(id);
  }

  #complain(what: string, error: unknown): void {
    if (!this.#gone.signal.aborted)
      this.#options.onEvent?.({ kind: "problem", reason: `${what}: ${messageOf(error)}` });
  }
}
