import { createHmac } from "node:crypto";
import { sameToken } from "@/lib/access/bearer";
import { clock } from "@/lib/base/clock";
import { AppError } from "@/lib/base/errors";
import { findApp, secretsOf } from "./app";
import { parseJson, pressOf } from "./buttons";
import { handlePress } from "./press";

/** As Slack advises, against a request that is played again. */
const TOLERANCE_MS = 300_000;

function isSigned(secret: string, headers: Headers, body: Uint8Array): boolean {
  const timestamp = headers.get("x-slack-request-timestamp") ?? "";
  if (!/^\d+$/.test(timestamp) || Math.abs(clock.now() - Number(timestamp) * 1000) > TOLERANCE_MS) return false;
  const signature = createHmac("sha256", secret).update(`v0:${timestamp}:`).update(body).digest("hex");
  return sameToken(headers.get("x-slack-signature") ?? "", `v0=${signature}`);
}

/** The button names its channel, whose secret must have signed the request. The answer waits for no request to Slack. */
export async function receiveSignedRequest(headers: Headers, body: Uint8Array): Promise<void> {
  const form = new URLSearchParams(new TextDecoder().decode(body));
  const payload = parseJson(form.get("payload") ?? "");
  const press = pressOf(payload);
  // Slack also reports such things as Enter in a field, and shows the user a warning unless they are acknowledged.
  if (!press && payload) return;
  const app = press && (await findApp(press.binding.channelId));
  const secret = app && (await secretsOf(app)).signingSecret;
  if (!press || !app || !secret || !isSigned(secret, headers, body))
    throw new AppError("unauthenticated", "The signature is wrong, or its timestamp is not recent.");
  const { settled } = await handlePress(app, press);
  if (!settled) throw new AppError("unavailable", "The press could not be recorded.");
}
