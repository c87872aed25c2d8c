// Not `fetch`, which takes as long to load as Node takes to start.
import type { IncomingMessage } from "node:http";
import { jsonOrText } from "@/lib/base/json";
import { GATEWAY_LIMITS } from "@/lib/base/limits/gateway";
import type { Refusal } from "@/lib/client/api-types";
import { ReinsError, strangeAnswer, unanswered } from "@/lib/client/error";
import type { GatewayRequest, Send } from "@/lib/client/gateway-calls";

const RETRY_MS = 500;

export interface Address {
  url: string;
  token: string;
}

export async function readAll(stream: NodeJS.ReadableStream): Promise<string> {
  let text = "";
  for await (const chunk of stream.setEncoding("utf8")) text += chunk as string;
  return text;
}

async function exchange(
  { url, token }: Address,
  client: string,
  { path, method = "POST", body, session, timeoutMs }: GatewayRequest,
): Promise<{ status: number; text: string }> {
  const { request } = process.getBuiltinModule(/^https/i.test(url) ? "node:https" : "node:http");
  const headers = {
    authorization: `Bearer ${token}`,
    "content-type": "application/json",
    "user-agent": client,
    ...(session && { "reins-session": session }),
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const sent = request(`${url}/api/v1${path}`, { method, headers, timeout: timeoutMs }, resolve);
    sent.on("error", reject).on("timeout", () => sent.destroy(new Error("it took too long")));
    sent.end(body && JSON.stringify(body));
  });
  return { status: response.statusCode ?? 0, text: await readAll(response) };
}

export function sendOnce(address: Address, client: string): Send {
  return async (request) => {
    const { status, text } = await exchange(address, client, request).catch((cause: unknown) => {
      throw unanswered(address.url, new Error("No answer", { cause }));
    });
    const data = jsonOrText(text);
    if (status < 300) return { status, data };
    const { error } = (data ?? {}) as Partial<Refusal>;
    throw error?.message ? new ReinsError(status, error) : strangeAnswer(address.url, status);
  };
}

/** Tries again for as long as a restart of Reins may take. A repeat of a call that waits joins the first. */
export function ridingOutRestarts(send: Send, patienceMs = GATEWAY_LIMITS.hookRetrySeconds * 1000): Send {
  return async (request) => {
    for (let givesUpAt; ; await new Promise((resolve) => setTimeout(resolve, RETRY_MS))) {
      try {
        return await send(request);
      } catch (error) {
        givesUpAt ??= performance.now() + patienceMs;
        if (!(error instanceof ReinsError && error.passing) || performance.now() >= givesUpAt) throw error;
      }
    }
  };
}
