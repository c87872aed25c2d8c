import { z } from "zod";
import { AppError, type ErrorCode, messageOf } from "@/lib/base/errors";
import { jsonOrText } from "@/lib/base/json";
import { settings } from "@/lib/base/settings";

const refusalSchema = z.object({
  error: z.object({
    message: z.string(),
    issues: z.array(z.object({ path: z.string(), message: z.string() })).default([]),
  }),
});

const CODES: Record<number, ErrorCode> = {
  401: "unauthenticated",
  403: "forbidden",
  404: "not_found",
  409: "conflict",
  422: "invalid",
};

/** Calls the REST API at `REINS_URL` with `REINS_TOKEN`. A refusal is thrown with the server's own words. */
export async function requestApi(
  method: string,
  path: string,
  body?: unknown,
  init: Pick<RequestInit, "signal"> & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const { url } = settings();
  const token = process.env.REINS_TOKEN?.trim();
  if (!token || !/^[\x21-\x7e]+$/.test(token)) {
    throw new AppError("unauthenticated", `Set REINS_TOKEN to a token from ${url}/settings/tokens.`);
  }
  const response = await fetch(`${url}/api/v1${path}`, {
    ...init,
    method,
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...init.headers },
    body: body === undefined ? null : JSON.stringify(body),
    // Following a redirect would send the body, with its secrets, to wherever it points.
    redirect: "manual",
  }).catch((error: unknown) => {
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    throw new AppError(
      "unavailable",
      `Reins did not answer at ${url} (${messageOf(cause) || "no connection"}). Is REINS_URL right?`,
    );
  });
  if (response.ok) return response;
  const refusal = refusalSchema.safeParse(jsonOrText(await response.text())).data?.error;
  const message = refusal?.message ?? `${url} answered ${response.status}, and not as Reins would. Is REINS_URL right?`;
  throw new AppError(CODES[response.status] ?? "unavailable", message, refusal?.issues);
}

export async function callApi<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
  const answer = jsonOrText(await (await requestApi(method, path, body)).text());
  if (typeof answer !== "object")
    throw new AppError("unavailable", `${settings().url} did not answer as Reins would. Is REINS_URL right?`);
  return answer as Answer;
}
