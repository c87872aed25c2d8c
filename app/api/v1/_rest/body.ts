import { AppError, messageOf } from "@/lib/base/errors";
import { textHoldsMoreThan, textNestsDeeperThan } from "@/lib/base/json-text";
import { API_LIMITS } from "@/lib/base/limits/access";
import { readUpTo } from "@/lib/base/outbound/send";
import { inShareOf } from "@/lib/base/fair-share";
import { workOnBody } from "@/lib/base/turns";
import { numberFaultIn } from "@/lib/base/typed-value";
import { utf8Text } from "@/lib/base/utf8";

/** Stops reading as soon as the body is known to be too large. */
export async function readBody(request: Request, maxBytes: number): Promise<Buffer> {
  const tooLarge = (): AppError => new AppError("too_large", `The body is larger than the limit of ${maxBytes} bytes.`);
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge();
  // Cancelling the stream would close the socket before the refusal is sent.
  const { bytes, complete } = await readUpTo(request.body?.values({ preventCancel: true }) ?? [], maxBytes);
  if (!complete) throw tooLarge();
  return bytes;
}

export const decodeBody = (bytes: Uint8Array): string => utf8Text(bytes, "The body is not UTF-8 text.");

/** An empty body counts as `{}`. */
export function parseJsonBody(text: string): unknown {
  if (textNestsDeeperThan(text, API_LIMITS.jsonDepth)) {
    throw new AppError("invalid", `The body nests deeper than ${API_LIMITS.jsonDepth} levels.`);
  }
  if (textHoldsMoreThan(text, API_LIMITS.jsonValues))
    throw new AppError("invalid", `The body holds more than ${API_LIMITS.jsonValues} values.`);
  try {
    return JSON.parse(text || "{}");
  } catch (error) {
    // The parser's own message quotes the text, which may hold a secret.
    const place = /\(line \d+ column \d+\)/.exec(messageOf(error))?.[0];
    throw new AppError("invalid", `The body is not valid JSON${place ? ` ${place}` : ""}.`);
  }
}

/** Reads a JSON body, and parses it in the workspace's share. */
export async function readJsonBody(
  request: Request,
  maxBytes: number,
  workspaceId?: string,
): Promise<{ text: string; value: unknown }> {
  const bytes = await readBody(request, maxBytes);
  return inShareOf(workspaceId, () =>
    workOnBody(bytes, () => {
      const text = decodeBody(bytes);
      return { text, value: parseJsonBody(text) };
    }),
  );
}

/** For a body that a person wrote, whose numbers are kept as written or refused. */
export function parseTypedBody(text: string): unknown {
  const body = parseJsonBody(text);
  const fault = numberFaultIn(text);
  if (fault) throw new AppError("invalid", fault);
  return body;
}
