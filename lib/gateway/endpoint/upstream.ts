import { isJsonObject, type JsonObject, jsonOrText } from "@/lib/base/json";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import { isCredentialName } from "@/lib/base/secrets/credential-names";
import { createMasker, type Masker, maskJson } from "@/lib/base/secrets/masker";
import type { LiveProvider } from "@/lib/catalog/authority-types";
import { messageIn } from "@/lib/planners/error-body";
import { baseUrlOf, type ModelTarget, providerFetch, streamFetch, withHeadersOf } from "@/lib/planners/model/clients";
import { eventsIn } from "@/lib/planners/model/compatible/events";
import type { Protocol, Reply } from "./protocols/protocol";
import { SplitSecrets } from "./split-secrets";

export interface Upstream {
  protocol: Protocol;
  target: ModelTarget;
  /** The client's. Only those that its protocol names go on. */
  headers: Headers;
  signal: AbortSignal;
}

/** In place of the provider's words, which often quote the start and the end of the key. */
export const KEY_REFUSED = "401 It refused the key that Reins has for it.";

export function askProvider(
  { protocol, target, headers, signal }: Upstream,
  path: string,
  body: JsonObject,
): Promise<Response> {
  const { provider, modelId } = target;
  // With these, a router would fall back to models that the agent does not allow, and that no reserve covers.
  const { models: _models, fallbacks: _fallbacks, ...sent } = body;
  const send = withHeadersOf(provider, body.stream === true ? streamFetch : providerFetch);
  return send(`${baseUrlOf(provider)}/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...protocol.headers(provider.credentials.apiKey, headers) },
    body: JSON.stringify({ ...sent, model: modelId }),
    signal: AbortSignal.any([signal, AbortSignal.timeout(PLANNER_LIMITS.requestMs)]),
  });
}

const keyMaskers = new WeakMap<LiveProvider, Masker>();

/** Masks only the provider's own keys. Any other secret came from the client, and signed reasoning must not change. */
function keyMaskerOf(provider: LiveProvider): Masker {
  const known = keyMaskers.get(provider);
  if (known) return known;
  const mask = createMasker(
    Object.entries(provider.credentials).flatMap(([name, value]) => (value && isCredentialName(name) ? [value] : [])),
  );
  keyMaskers.set(provider, mask);
  return mask;
}

function eventIn(text: string, mask: Masker): JsonObject {
  const event = jsonOrText(text);
  if (!isJsonObject(event)) throw new Error("Its answer is not in the format of this protocol.");
  if (event.error) throw new Error(messageIn(event) ?? "It reported an error.");
  return mask(text) === text ? event : maskJson(mask, event);
}

const TOO_LARGE = "Its answer is larger than one turn may be.";

const chunksOf = ({ body }: Response): AsyncIterable<Uint8Array> =>
  (body ?? new Blob([]).stream()) as unknown as AsyncIterable<Uint8Array>;

/** An answer that is not streamed. If a stream was asked for, its request's own bound is far higher. */
export async function wholeTextOf(response: Response): Promise<string> {
  const decoder = new TextDecoder();
  let [text, bytes] = ["", 0];
  for await (const chunk of chunksOf(response)) {
    bytes += chunk.length;
    if (bytes > PLANNER_LIMITS.answerBytes) throw new Error(TOO_LARGE);
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}

async function* eventsOf(response: Response, mask: Masker): AsyncGenerator<JsonObject> {
  const secrets = new SplitSecrets(mask);
  for await (const batch of eventsIn(chunksOf(response))) {
    const done = batch.indexOf("[DONE]");
    for (const data of done < 0 ? batch : batch.slice(0, done)) yield* secrets.pass(eventIn(data, mask));
    if (secrets.chars > PLANNER_LIMITS.turnChars) throw new Error(TOO_LARGE);
    if (done >= 0) break;
  }
  yield* secrets.end();
}

/** Reads a provider's answer to its end, and writes on whatever may pass. */
export async function listen(
  response: Response,
  { target, reply }: { target: ModelTarget; reply: Reply },
  write: (text: string) => void,
): Promise<void> {
  const mask = keyMaskerOf(target.provider);
  if (response.headers.get("content-type")?.includes("text/event-stream")) {
    for await (const event of eventsOf(response, mask)) write(reply.hear(event));
  } else {
    const text = await wholeTextOf(response);
    reply.hearWhole(eventIn(text, mask), text);
    // Some servers answer whole although a stream was asked for.
    write(reply.replay(reply.heard.id, reply.heard.items));
  }
  const { finished, items, calls } = reply.heard;
  if (!finished) throw new Error("Its answer ended before the turn did.");
  const tooMany = items.length + calls.length > PLANNER_LIMITS.turnParts;
  if (tooMany || JSON.stringify([items, calls]).length > PLANNER_LIMITS.turnChars) throw new Error(TOO_LARGE);
}
