import { jsonOrText } from "@/lib/base/json";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import { isHostRefused } from "@/lib/base/outbound/guard";
import { retryAfterMs } from "@/lib/base/outbound/retry-after";
import { shorten, storable } from "@/lib/base/text";
import type { LiveProvider } from "@/lib/catalog/authority-types";
import { networkFault, whyFailed } from "@/lib/base/outbound/failure";
import { messageIn } from "./error-body";
import type { Refusal } from "./model/concessions";
import type { PlanFailure } from "./types";

export type PlannerFailure = Pick<PlanFailure, "reason" | "cause" | "retryAfterMs" | "missing">;

/** What SDKs throw, and what providers put in their streams. */
interface ProviderError {
  name?: string;
  message?: unknown;
  cause?: unknown;
  code?: unknown;
  type?: unknown;
  statusCode?: number;
  isRetryable?: boolean;
  responseHeaders?: Record<string, string | undefined>;
  responseBody?: string;
}

const TOO_LONG =
  /context[ _](length|window|size|limit)|(prompt|input) (is )?too long|input token count.* exceeds|maximum prompt length|request_too_large/i;
const BAD_KEY = /API[ _]key[ _](not valid|invalid|expired)|authentication_error|invalid_api_key/i;
const NO_CREDIT = /insufficient_quota/;
/** These quote what they could not read. */
const UNREADABLE = new Set(["AI_JSONParseError", "AI_TypeValidationError"]);
const NOT_SENDABLE = new Set(["AI_UnsupportedFunctionalityError", "AI_InvalidPromptError", "AI_InvalidArgumentError"]);
/** Servers built on Pydantic go on to quote the request. */
const QUOTED_REQUEST = /['"]?\binput(_value)?['"]?\s*[:=]\s*['"[{].*/s;

const NO_SUCH_MODEL =
  /model_not_found|model_decommissioned|model identifier is invalid|not a valid model|end of its life/i;
/** What a person can change, by the words of a refusal. */
const REMEDIES: [RegExp, string][] = [
  [/max(imum)?[_ ]?(output|completion)?[_ ]?tokens/i, "Change the agent's limits.maxOutputTokens."],
  [/temperature/i, "Change the agent's modelOptions.temperature."],
  [/top_?p\b/i, "Change the agent's modelOptions.topP."],
  [/reasoning[._ ]effort|support thinking/i, "Change the agent's modelOptions.reasoning."],
  [/support tool|tool (use|calling|choice).* (not supported|requires)/i, "Give the agent a model that can call tools."],
  [/anthropic-workspace-id/i, "Set it in the provider's headers."],
];

function errorOf(thrown: unknown): ProviderError {
  return typeof thrown === "object" && thrown !== null ? thrown : { message: String(thrown) };
}

/** An error in a stream can carry the status that it would have had. */
function statusOf({ statusCode, code }: ProviderError): number {
  return statusCode ?? (typeof code === "number" && code >= 400 && code < 600 ? code : 0);
}

function allWordsOf({ message, code, type, responseBody }: ProviderError): string {
  return [message, code, type, responseBody?.slice(0, 2000)].join(" ");
}

function lacksModel(error: ProviderError): boolean {
  return statusOf(error) === 404 || (statusOf(error) < 500 && NO_SUCH_MODEL.test(allWordsOf(error)));
}

export class WrongFormatError extends Error {}

export const WRONG_FORMAT = "Its answer is not in the format of this kind of provider.";

export function refuseWebPage(contentType: string | undefined): void {
  if (contentType?.startsWith("text/html"))
    throw new WrongFormatError("It answered with a web page. Check its baseUrl, which usually ends in /v1.");
}

/** Whether an answer was in another format, as it will be every time. */
export function isUnreadable(thrown: unknown): boolean {
  return thrown instanceof WrongFormatError || errorOf(thrown).name === "AI_TypeValidationError";
}

function retryAfter(headers: ProviderError["responseHeaders"] = {}): number | undefined {
  const seconds = Number.parseFloat(headers["retry-after-ms"] ?? "") / 1000;
  return retryAfterMs(PLANNER_LIMITS.retryAfterMs, seconds >= 0 ? String(seconds) : headers["retry-after"]);
}

function causeOf(error: ProviderError): PlannerFailure["cause"] {
  const status = statusOf(error);
  const words = allWordsOf(error);
  if (isUnreadable(error) || lacksModel(error)) return "refused";
  if (status === 401 || status === 403 || BAD_KEY.test(words)) return "credential";
  if (NO_CREDIT.test(words) || NOT_SENDABLE.has(error.name ?? "")) return "refused";
  if (status === 413 || (status !== 429 && TOO_LONG.test(words))) return "overflow";
  if (status >= 300 && status < 500) return [408, 409, 424, 429].includes(status) ? "transient" : "refused";
  return isHostRefused(error) ? "refused" : "transient";
}

function wordsOf(error: ProviderError): string {
  if (UNREADABLE.has(error.name ?? "")) return WRONG_FORMAT;
  const network = networkFault(error);
  if (network) return network;
  if (error.message === "fetch failed") return whyFailed(error);
  // The SDK wraps whatever breaks a stream in words that name no cause.
  if (error.statusCode === 200 && error.cause instanceof Error) return wordsOf(error.cause);
  const body = jsonOrText(error.responseBody ?? "");
  const own = (typeof body === "object" && messageIn(body)) || (typeof error.message === "string" && error.message);
  return (own || "It gave no reason.").replace(QUOTED_REQUEST, "…");
}

export function refusalIn(thrown: unknown): Refusal {
  const error = errorOf(thrown);
  const words = wordsOf(error).slice(0, 2000);
  return { status: statusOf(error), words, overflow: causeOf(error) === "overflow" };
}

/** Says what went wrong at a provider, in words that hold neither the request nor a credential. */
export function describeFailure(
  thrown: unknown,
  provider: LiveProvider,
  mask = (text: string): string => text,
): PlannerFailure {
  const error = errorOf(thrown);
  const cause = causeOf(error);
  const status = error.statusCode && error.statusCode >= 300 ? `answered ${error.statusCode}` : "failed";
  // A header can be as short as "1".
  const secrets = Object.values(provider.credentials).filter((secret) => secret.length > 3);
  const words = secrets.reduce((text, secret) => text.replaceAll(secret, "[secret]"), mask(wordsOf(error)));
  const reason = storable(shorten(`The provider ${provider.name} ${status}: ${words}`, PLANNER_LIMITS.reasonChars));
  const remedy = cause === "refused" && REMEDIES.find(([about]) => about.test(reason))?.[1];
  return {
    reason: remedy ? `${reason} ${remedy}` : reason,
    cause,
    ...(lacksModel(error) && { missing: true }),
    retryAfterMs: retryAfter(error.responseHeaders),
  };
}
