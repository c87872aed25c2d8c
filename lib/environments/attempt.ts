import { clock } from "@/lib/base/clock";
import { isAppError } from "@/lib/base/errors";
import { MEMORY_LIMITS } from "@/lib/base/limits/memory";
import { TOOL_LIMITS } from "@/lib/base/limits/tools";
import { isHostRefused } from "@/lib/base/outbound/guard";
import { rootCause, whyFailed } from "@/lib/base/outbound/failure";
import { processWide } from "@/lib/base/process-wide";
import { Room } from "@/lib/base/room";
import type { Outcome, Source, ToolRequest } from "./types";

const answers = processWide("answer-room", () => new Room(MEMORY_LIMITS.answersBytes, { oneEach: true }));

/** One try at a call: its timeout, its send deadline, and whether anything has left. */
export class Attempt {
  readonly request: ToolRequest;
  sent = false;
  readonly #controller = new AbortController();
  #timer?: NodeJS.Timeout;
  #timesOutAt = 0;
  #room?: Promise<Disposable>;
  readonly #cancel = (): void => this.abort(new Error("The call was cancelled."));
  #ended = false;

  constructor(request: ToolRequest) {
    this.request = request;
    this.#timeOutIn(request.timeoutSeconds * 1000);
    if (request.signal.aborted) this.#cancel();
    else request.signal.addEventListener("abort", this.#cancel);
  }

  #timeOutIn(ms: number): void {
    const seconds = this.request.timeoutSeconds;
    this.#timesOutAt = performance.now() + ms;
    this.#timer = setTimeout(() => this.abort(new Error(`There was no complete answer within ${seconds} s.`)), ms);
  }

  /** The wait is not the tool's doing, so it does not count against its timeout. */
  async #takeRoom(): Promise<Disposable> {
    const left = this.#timesOutAt - performance.now();
    clearTimeout(this.#timer);
    const room = await answers.take(this.request.workspaceId, TOOL_LIMITS.responseBytes, this.signal);
    if (!this.#ended) this.#timeOutIn(Math.max(1, left));
    return room;
  }

  /** A large answer to a read is left with its sender until there is room for it. A change's could be lost that way. */
  async awaitRoom(): Promise<void> {
    if (this.request.isRead && !this.#ended) await (this.#room ??= this.#takeRoom());
  }

  async *paced(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    for await (const chunk of body) {
      bytes += chunk.length;
      if (bytes > MEMORY_LIMITS.smallAnswerBytes) await this.awaitRoom();
      yield chunk;
    }
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** To be called just before the request is written. Throws if it is too late. */
  readonly beforeSend = (): void => {
    if (clock.now() > this.request.sendBy) this.abort(new Error("The time to send the call had passed."));
    this.signal.throwIfAborted();
    this.sent = true;
  };

  abort(reason: Error): void {
    if (!this.#ended) this.#controller.abort(reason);
  }

  /** The outcome when there is no answer to go by. */
  broken(error: unknown, source: Source): Outcome {
    const cause = this.signal.aborted ? (this.signal.reason as unknown) : rootCause(error);
    const text = whyFailed(cause);
    if (isHostRefused(cause)) return { status: "failed", text, source };
    if (isAppError(cause) && cause.code === "too_large" && this.request.isRead)
      return { status: "failed", text: `${text} Ask for less.`, source };
    if (this.sent)
      return { status: "unknown", text: `The call was sent, but its outcome is not known: ${text}`, source };
    if (!isAppError(cause) || cause.code === "unavailable")
      return { status: "not_sent", text: `The call was not sent: ${text}`, source };
    return { status: "failed", text, source, ...(cause.code === "unauthenticated" && { credentialRefused: true }) };
  }

  end(): void {
    this.#ended = true;
    this.#room?.then(
      (room) => room[Symbol.dispose](),
      () => undefined,
    );
    clearTimeout(this.#timer);
    this.request.signal.removeEventListener("abort", this.#cancel);
  }
}
