import { setImmediate } from "node:timers/promises";
import { AppError, messageOf } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { type Json, type JsonObject, jsonOrText } from "@/lib/base/json";
import { ENDPOINT_LIMITS } from "@/lib/base/limits/endpoint";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import { log } from "@/lib/base/log";
import { shorten } from "@/lib/base/text";
import { untilWritten } from "@/lib/db/outage";
import { actAndAdvance } from "@/lib/engine/act-on-run";
import { endRun } from "@/lib/engine/end";
import { isBudgeted } from "@/lib/engine/loop/budget";
import { storePromptPrefix } from "@/lib/engine/prompt-prefix";
import type { UnitOfWork } from "@/lib/engine/unit-of-work";
import type { Spend } from "@/lib/journal/events/planner";
import { BYTES_PER_TOKEN, likelyTokens, mostTokens, type Size } from "@/lib/planners/context/size";
import { messageIn } from "@/lib/planners/error-body";
import { outputLimitOf } from "@/lib/planners/model/output-limit";
import { contextWindowOf, costOf, maxCostOf } from "@/lib/planners/prices";
import { believedUsage } from "@/lib/planners/reported-usage";
import type { RunState } from "@/lib/state/run-state";
import { scopeIn } from "../client";
import { connectionFor, type Place, projectIn } from "./client-tools";
import { type Answering, type Exchange, RelayError } from "./exchange";
import { heldTurnAt, recordTurn } from "./held-turn";
import { isPrompt, marksOf, positionOf, promptIn, restore } from "./history";
import { holdCalls } from "./hold";
import { countOf, type Ending } from "./protocols/protocol";
import { admit, type News, renew } from "./request-record";
import { askProvider, KEY_REFUSED, listen, wholeTextOf } from "./upstream";

/** A client's instructions and tools are its own, and can be personal, so a turn names an empty prompt prefix. */
const NO_PREFIX = { instructions: "", tools: [] };
const SUBAGENT_HEADERS = ["x-claude-code-agent-id", "x-openai-subagent", "x-opencode-parent-session-id"];
const RETRY_HEADERS = ["content-type", "retry-after", "retry-after-ms", "x-should-retry"];

/** An image costs by its pixels and a PDF by its pages, so their bytes are not counted as text. */
export function sizeOf(value: Json | undefined, size: Size = { bytes: 0, images: 0, documentBytes: 0 }): Size {
  if (typeof value !== "object" || value === null) size.bytes += Buffer.byteLength(String(value)) + 1;
  else if (Array.isArray(value)) for (const item of value) sizeOf(item, size);
  else if (["image", "image_url", "input_image"].includes(value.type as string)) size.images++;
  else if (["document", "file", "input_file"].includes(value.type as string))
    size.documentBytes += JSON.stringify(value).length;
  else sizeOf(Object.entries(value), size);
  return size;
}

/** Holds the output to the agent's limit. Under a budget, a request with no limit gets one, so that its cost has one. */
function limitOutput({ protocol, target, agent }: Exchange, body: JsonObject, budgeted: boolean): number {
  const fields = protocol.outputLimits(target.provider);
  const field = fields.find((name) => countOf(body[name])) ?? fields[0];
  const { maxOutputTokens = Infinity } = agent.config.limits;
  const asked = countOf(body[field]) || outputLimitOf({ agent: agent.config, transcript: [] }, target.model);
  const limit = Math.min(asked, maxOutputTokens);
  if (budgeted || maxOutputTokens !== Infinity)
    for (const name of fields) if (name === field || name in body) body[name] = limit;
  return limit;
}

function placeOf({ authority, client, headers, protocol, body }: Exchange, { history }: News): Place {
  const context = history.entries.flatMap((entry) =>
    entry.kind === "said" && entry.role !== "assistant" && !isPrompt(entry) ? [entry.text] : [],
  );
  const connection = connectionFor(scopeIn(authority, client), headers);
  return { connection, project: projectIn([protocol.instructions(body), ...context], connection?.harness) };
}

/** One request to the provider, from its reserve to its record. */
export class Relay {
  readonly #exchange: Exchange;
  readonly #news: News;
  readonly #place: Place;
  readonly #id = newId("req");
  readonly #stop = new AbortController();
  readonly #body: JsonObject;
  readonly #size: Size;
  #runId!: Promise<string>;
  #renewing?: NodeJS.Timeout;

  constructor(exchange: Exchange, news: News) {
    const { protocol, body } = exchange;
    this.#exchange = exchange;
    this.#news = news;
    this.#place = placeOf(exchange, news);
    this.#body = protocol.join(body, restore(news.history, protocol));
    this.#size = sizeOf(this.#body);
  }

  /** What the provider reported, or else an estimate from what was sent and heard. */
  #spend(): Spend {
    const { reply, target } = this.#exchange;
    const { usage: reported, finished, items, calls } = reply.heard;
    const written = Math.ceil(JSON.stringify([items, calls]).length / BYTES_PER_TOKEN);
    const known = reported ?? { input: likelyTokens(this.#size), output: 0 };
    const usage = believedUsage(
      reported && finished ? reported : { ...known, output: Math.max(known.output, written) },
    );
    return { usage, costUsd: costOf(target, usage) };
  }

  async #admit(outputTokens: number): Promise<string> {
    const { client, protocol, target, headers, body } = this.#exchange;
    const { text, fresh } = promptIn(this.#news.history.entries);
    const bySubagent = SUBAGENT_HEADERS.some((name) => headers.has(name));
    const window = contextWindowOf(target);
    // History that the provider keeps, and what its own tools find, are as unknown in size as a PDF.
    const unsized = Boolean(body.previous_response_id ?? body.conversation) || protocol.inspect(body).length > 0;
    const input = unsized ? window : mostTokens(this.#size, window);
    const runId = await admit(client, {
      ...this.#news,
      asked: { id: this.#id, model: target.model, estimate: this.#spend() },
      maxCostUsd: () => maxCostOf(target, input, outputTokens),
      // A sub-agent's task is a model's words, which rules must never take for the user's.
      prompt: bySubagent ? "" : text,
      isMessage: fresh && !bySubagent,
    });
    const keep = (): Promise<void> =>
      renew(client, runId, this.#id).catch((err: unknown) =>
        log.warn({ err, runId }, "A request could not be renewed"),
      );
    this.#renewing = setInterval(() => void keep(), ENDPOINT_LIMITS.lostAfterMs / 2).unref();
    return runId;
  }

  /** Ends the request in its run, once. A run that has ended meanwhile has charged it already. */
  async #settle(add: (unit: UnitOfWork) => void): Promise<RunState> {
    const runId = await this.#runId;
    clearInterval(this.#renewing);
    const { state } = await untilWritten(() =>
      actAndAdvance(this.#exchange.client, runId, async (unit) => {
        if (!unit.state.requests.some(({ id }) => id === this.#id)) return;
        unit.reservedUsd = 0;
        add(unit);
      }),
    );
    return state;
  }

  /** `billed` says that the provider may have begun to work on it. */
  async #fail(cause: string, billed: boolean): Promise<RelayError> {
    const { authority, target, signal } = this.#exchange;
    const detail = shorten(authority.mask(cause), PLANNER_LIMITS.reasonChars).toWellFormed();
    const reason = signal.aborted ? "The client went away." : detail;
    const failure = { model: target.model, requestId: this.#id, reason, ...(billed && this.#spend()) };
    await this.#settle((unit) => {
      unit.add("planner.failed", { ...failure, ...(signal.aborted && { aborted: true }) });
      const { steps, open, requests } = unit.state;
      // With nothing done yet, no later request needs this run.
      if (steps + open.length + requests.length === 0) endRun(unit, { stopReason: "provider", reason });
    });
    return new RelayError(`The provider ${target.provider.name} failed: ${reason}`);
  }

  /** Gives the provider's refusal as it came, since clients act on its words, or else how to answer. */
  async send(): Promise<Response | Answering> {
    const exchange = this.#exchange;
    const { authority, agent, protocol } = exchange;
    const budgeted = isBudgeted(authority, agent);
    const outputTokens = limitOutput(exchange, this.#body, budgeted);
    if (budgeted) await (this.#runId = this.#admit(outputTokens));
    const signal = AbortSignal.any([exchange.signal, this.#stop.signal]);
    const asking = askProvider({ ...exchange, signal }, protocol.path, this.#body);
    // With no budget to keep, the record is made while the model thinks, so the request goes out first.
    this.#runId ??= setImmediate().then(() => this.#admit(outputTokens));
    this.#runId.catch(() => this.#stop.abort());
    const response = await asking.catch(async (error: unknown) => {
      throw await this.#fail(messageOf((error as Error).cause ?? error), signal.aborted);
    });
    if (response.ok) return (write) => this.#answer(response, write);
    const text = authority.mask(await wholeTextOf(response).catch(() => ""));
    const { status } = response;
    const cause = status === 401 ? KEY_REFUSED : `${status} ${messageIn(jsonOrText(text)) ?? ""}`.trim();
    const failure = await this.#fail(cause, false);
    // The client must not take the provider's word on Reins' key for a word on its own token.
    if (status < 400 || status === 401) throw failure;
    const headers = [...response.headers].filter(([name]) => RETRY_HEADERS.includes(name));
    return new Response(text, { status, headers });
  }

  async #answer(response: Response, write: (text: string) => void): Promise<Ending> {
    const { client, agent, reply, protocol, target, body, signal, holdUntil } = this.#exchange;
    let offer: string;
    try {
      await listen(response, this.#exchange, write);
      offer = await untilWritten(() => storePromptPrefix(client.workspaceId, NO_PREFIX));
    } catch (error) {
      this.#stop.abort();
      throw await this.#fail(messageOf(error), true);
    }
    const turn = { model: target.model, requestId: this.#id, offer, ...this.#spend() };
    const context = { protocol, place: this.#place, after: positionOf(marksOf(this.#news.history.entries), body) };
    const state = await this.#settle((unit) => recordTurn(unit, turn, reply.heard, context));
    if (reply.heard.calls.length === 0) return { calls: [] };
    const held = heldTurnAt(state, this.#id);
    if (!held) throw new AppError("conflict", "The run ended while the model answered, so its calls were not taken.");
    const inText = agent.config.clientRefusals === "text";
    return holdCalls(client, { turn: held, sent: 0, inText, ms: holdUntil() - performance.now(), signal });
  }
}
