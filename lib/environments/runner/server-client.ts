import { setTimeout as sleep } from "node:timers/promises";
import { EnvHttpProxyAgent, request } from "undici";
import { z } from "zod";
import { jsonOrText } from "@/lib/base/json";
import { LINK_LIMITS } from "@/lib/base/limits/runners";
import { whyFailed } from "@/lib/base/outbound/failure";
import { type Answer, LINK_PATH, MESSAGES, type MessageName, PROTOCOL_HEADER, PROTOCOL_VERSION } from "./protocol";
import type { Sent } from "./protocol";

/** The server understood a message and will never accept it. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const errorSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const FIRST_PAUSE_MS = 100;
/** What even a slow line uploads. */
const CHARS_PER_MS = 10;

/** An answer that takes longer was lost on the way, and without one to its poll a runner would soon count as offline. */
function patienceFor(name: MessageName, body: string): number {
  const uploadMs = name === "poll" ? 0 : Math.ceil(body.length / CHARS_PER_MS);
  return Math.min(LINK_LIMITS.pollMs * 1.5 + uploadMs, LINK_LIMITS.requestMs);
}

/** A runner's requests to Reins. They follow `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, except to this machine. */
export class ServerClient {
  readonly #url: string;
  readonly #token: string | undefined;
  #dispatcher: EnvHttpProxyAgent;
  #closed = false;

  constructor(url: string, token?: string) {
    this.#url = url.replace(/\/+$/, "");
    this.#token = token;
    this.#dispatcher = this.#newDispatcher();
  }

  #newDispatcher(): EnvHttpProxyAgent {
    return new EnvHttpProxyAgent(LOOPBACK.test(new URL(this.#url).hostname) ? { noProxy: "*" } : {});
  }

  /** What silenced one connection may have silenced the idle ones too. Requests under way go on. */
  #replace(silent: EnvHttpProxyAgent): void {
    if (silent !== this.#dispatcher || this.#closed) return;
    this.#dispatcher = this.#newDispatcher();
    silent.close().catch(() => undefined);
  }

  async send<Name extends MessageName>(name: Name, message: Sent<Name>, signal?: AbortSignal): Promise<Answer<Name>> {
    const [text, dispatcher] = [JSON.stringify(message), this.#dispatcher];
    const timeout = AbortSignal.timeout(patienceFor(name, text));
    const { statusCode, body } = await request(`${this.#url}${LINK_PATH}/${name}`, {
      method: "POST",
      dispatcher,
      headers: {
        "content-type": "application/json",
        [PROTOCOL_HEADER]: String(PROTOCOL_VERSION),
        ...(this.#token && { authorization: `Bearer ${this.#token}` }),
      },
      body: text,
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    }).catch((error: unknown) => {
      if (timeout.aborted) this.#replace(dispatcher);
      throw error;
    });
    const answer = jsonOrText(await body.text());
    if (statusCode === 200) return MESSAGES[name].answer.parse(answer) as Answer<Name>;
    // Any other error may be a proxy's while Reins restarts. Only a size limit will be the same next time.
    const ours = errorSchema.safeParse(answer).data?.error;
    const reason = ours?.message ?? `${this.#url} answered with HTTP status ${statusCode}.`;
    const final = statusCode === 413 || (ours && statusCode < 500 && statusCode !== 429);
    throw final ? new Refusal(statusCode, reason) : new Error(reason);
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.#dispatcher.destroy();
  }
}

/** Tries until it works, is refused or `signal` aborts. */
export async function persist<Value>(
  attempt: () => Promise<Value>,
  signal: AbortSignal,
  onFailure?: (reason: string) => void,
): Promise<Value> {
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LINK_LIMITS.reconnectMs)) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof Refusal || signal.aborted) throw error;
      onFailure?.(whyFailed(error));
      await sleep(pauseMs * (0.5 + Math.random() / 2), undefined, { signal });
    }
  }
}
