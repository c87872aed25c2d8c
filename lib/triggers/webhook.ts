import { limitApiRequest } from "@/lib/access/rate-limit";
import { readSecrets } from "@/lib/access/secrets";
import { clock } from "@/lib/base/clock";
import { type EndUser, endUserSchema } from "@/lib/base/end-user";
import { AppError, issuesOf, notFound } from "@/lib/base/errors";
import { withFirstFaults } from "@/lib/base/first-faults";
import { isJsonObject, type Json } from "@/lib/base/json";
import { textNestsDeeperThan, withLargeNumbersQuoted } from "@/lib/base/json-text";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { inTurnOf, workOnBody } from "@/lib/base/turns";
import { charsetOf, textDecoder } from "@/lib/base/utf8";
import { triggerConfigOf, type WebhookConfig } from "@/lib/catalog/triggers/trigger-config";
import { db } from "@/lib/db/client";
import type { Scheduler } from "@/lib/engine/wake";
import { type Evaluator, evaluatorOf } from "@/lib/policy/expression";
import { fire, type Fired, type Firing } from "./fire";
import { type Delivery, deliveryIdOf, isAuthentic } from "./signature";

const CREDENTIAL_HEADERS = new Set(["authorization", "proxy-authorization", "cookie"]);
const MAX_DEPTH = 1000;

function bodyOf(text: string, contentType: string | null): Json {
  try {
    // Nothing could walk it, so expressions get it as text.
    if (textNestsDeeperThan(text, MAX_DEPTH)) return text;
    const value = JSON.parse(text) as Json;
    // An id beyond 2^53 stays its digits, or two tickets could share a key. A reviver would take ten times as long.
    const exact = withLargeNumbersQuoted(text);
    return exact.length === text.length ? value : (JSON.parse(exact) as Json);
  } catch {
    return contentType?.startsWith("application/x-www-form-urlencoded")
      ? Object.fromEntries(new URLSearchParams(text))
      : text;
  }
}

/** GitHub's default content type is a form, whose one field holds the JSON that it would otherwise send. */
function withoutGitHubForm(text: string, headers: Headers): string {
  const isForm = headers.has("x-github-event") && text.startsWith("payload=");
  return (isForm ? new URLSearchParams(text).get("payload") : null) ?? text;
}

/** An alert is not dropped for want of a name. */
function titleOf({ title }: WebhookConfig, evaluate: Evaluator): string | undefined {
  const result = title === undefined ? undefined : evaluate(title);
  if (!result?.ok || result.value === null) return undefined;
  return (typeof result.value === "string" ? result.value : JSON.stringify(result.value)).trim() || undefined;
}

function endUserOf(source: string, evaluate: Evaluator): EndUser {
  const refuse = (why: string): AppError =>
    new AppError("invalid", `The trigger's endUser could not be worked out: ${why}`);
  const result = evaluate(source);
  if (!result.ok) throw refuse(result.error);
  const given = isJsonObject(result.value) ? result.value : { id: result.value };
  // Many systems number their customers.
  const parsed = withFirstFaults(endUserSchema).safeParse({
    ...given,
    id: Number.isInteger(given.id) ? JSON.stringify(given.id) : given.id,
  });
  if (parsed.success) return parsed.data;
  throw refuse(
    issuesOf(parsed.error)
      .map(({ path, message }) => `${path}: ${message}`)
      .join("; "),
  );
}

function firingOf(config: WebhookConfig, { headers, body }: Delivery): Firing | undefined {
  // GitHub sends this once, to try a new webhook.
  if (headers.get("x-github-event") === "ping") return undefined;
  const sent = textDecoder(charsetOf(headers.get("content-type") ?? ""))(body);
  if (sent === undefined)
    throw new AppError("invalid", "The body is not UTF-8 text. Send UTF-8, or name its charset in Content-Type.");
  const text = withoutGitHubForm(sent, headers);
  let evaluator: Evaluator | undefined;
  function evaluate(source: string): ReturnType<Evaluator> {
    evaluator ??= evaluatorOf({
      body: bodyOf(text, headers.get("content-type")),
      headers: Object.fromEntries([...headers].filter(([name]) => !CREDENTIAL_HEADERS.has(name))),
    });
    return evaluator(source);
  }
  function pick(field: "filter" | "input" | "key" | "session"): string | undefined {
    const source = config[field];
    if (source === undefined) return undefined;
    const result = evaluate(source);
    if (!result.ok) throw new AppError("invalid", `The trigger's ${field} could not be worked out: ${result.error}`);
    // A missing id would otherwise put every request under one key.
    if (result.value === null || result.value === "")
      throw new AppError("invalid", `The trigger's ${field} is empty for this request.`);
    return typeof result.value === "string" ? result.value : JSON.stringify(result.value);
  }
  if ((pick("filter") ?? "true") !== "true") return undefined;
  const input = pick("input") ?? text;
  if (!input.trim()) throw new AppError("invalid", "The request has no body, and the trigger has no input.");
  if (input.length > RUN_LIMITS.inputChars)
    throw new AppError("too_large", `A run's input can have at most ${RUN_LIMITS.inputChars} characters.`);
  const key = pick("key") ?? deliveryIdOf(config.auth, headers);
  return {
    input,
    title: titleOf(config, evaluate),
    key,
    endUser: config.endUser === undefined ? undefined : endUserOf(config.endUser, evaluate),
    keySeconds: config.keySeconds,
    session: pick("session"),
    labels: ["untrusted"],
  };
}

/** The sender proves itself with the trigger's secret. What it sends comes from outside, and marks the session so. */
export async function receiveWebhook(triggerId: string, delivery: Delivery, scheduler?: Scheduler): Promise<Fired> {
  const trigger = await db().trigger.findUnique({ where: { id: triggerId } });
  const config = trigger && triggerConfigOf(trigger);
  if (!trigger || config?.kind !== "webhook") throw notFound("That webhook");
  const { secret } = await readSecrets(db(), { workspaceId: trigger.workspaceId, ownerId: trigger.id });
  if (!secret || !isAuthentic(config.auth, secret, delivery, clock.now())) {
    throw new AppError("unauthenticated", "The token or signature is wrong, or its timestamp is not recent.");
  }
  if (config.paused) throw new AppError("conflict", "This trigger is paused.");
  await limitApiRequest(trigger.id);
  const describe = (): Promise<Firing | undefined> => workOnBody(delivery.body, () => firingOf(config, delivery));
  return inTurnOf(trigger.workspaceId, () => fire(trigger, describe, scheduler));
}
