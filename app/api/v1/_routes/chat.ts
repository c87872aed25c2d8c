import { z } from "zod";
import { eraseEndUser, eraseEndUserSchema } from "@/lib/audit/erasure/erase-end-user";
import { erasureSchema } from "@/lib/audit/erasure/erase-session";
import { endUserIdSchema } from "@/lib/base/end-user";
import { parseInput } from "@/lib/base/errors";
import { pageQuerySchema } from "@/lib/base/page";
import { followChat } from "@/lib/chat/follow";
import { chatPageQuerySchema, chatPageSchema, pageOfChat } from "@/lib/chat/page";
import { chatMessageSchema, sendChatMessage, sentSchema } from "@/lib/chat/send-message";
import { chatSessionSchema, listChatSessions, requireOwnSession } from "@/lib/chat/sessions";
import { takeOver, takeOverSchema } from "@/lib/chat/take-over";
import type { ChatCaller } from "@/lib/chat/tokens";
import { getChat } from "@/lib/chat/view";
import { idempotencyKeySchema } from "@/lib/runs/actions/start-run";
import { runViewSchema } from "@/lib/runs/queries/run";
import { defineRoute, pageOf } from "../_rest/route";
import { eventStreamResponse } from "../_rest/run-stream";

const STREAM = "text/event-stream";
const AS_STREAM = `With \`Accept: ${STREAM}\`, it gives the session as \`message\`, \`delta\` and \`state\` events, and goes on as it changes.`;

const wantsStream = ({ headers }: Request): boolean => headers.get("accept")?.includes(STREAM) ?? false;

function chatStream(caller: ChatCaller, sessionId: string, { signal }: Request): Response {
  async function* frames(): AsyncGenerator<string> {
    for await (const batch of followChat(caller, sessionId, signal))
      yield batch.map(({ event, data }) => `event: ${event}\ndata: ${JSON.stringify(data)}\n\n`).join("") || ":\n\n";
  }
  return eventStreamResponse(frames());
}

export const chatRoutes = [
  defineRoute({
    method: "POST",
    path: "/chat/messages",
    summary: "Say something as an end user",
    description: `It answers an open question, joins the run under way, or starts the next one. ${AS_STREAM}`,
    auth: "endUser",
    headers: { "Idempotency-Key": "A repeat with the same key sends nothing, and gets the same answer." },
    produces: [STREAM],
    body: chatMessageSchema,
    response: sentSchema,
    async handle({ actor, body, request }) {
      const key = parseInput(idempotencyKeySchema.optional(), request.headers.get("idempotency-key") ?? undefined);
      const sent = await sendChatMessage(actor, body, key);
      return wantsStream(request) ? chatStream(actor, sent.sessionId, request) : sent;
    },
  }),
  defineRoute({
    method: "GET",
    path: "/chat/sessions",
    summary: "List an end user's own sessions, newest first",
    auth: "endUser",
    query: pageQuerySchema,
    response: pageOf(chatSessionSchema),
    handle: ({ actor, query }) => listChatSessions(actor, query),
  }),
  defineRoute({
    method: "GET",
    path: "/chat/sessions/{id}",
    summary: "Get a conversation, as its end user sees it",
    description: AS_STREAM,
    auth: "endUser",
    produces: [STREAM],
    query: chatPageQuerySchema,
    response: chatPageSchema,
    async handle({ actor, params, query, request }) {
      if (!wantsStream(request)) return pageOfChat(await getChat(actor, params.id), query.cursor);
      await requireOwnSession(actor, params.id);
      return chatStream(actor, params.id, request);
    },
  }),
  defineRoute({
    method: "PUT",
    path: "/runs/{id}/takeover",
    summary: "Take a conversation over from its agent, or hand it back",
    description:
      "Gives the run that holds the conversation. Write to the end user with its messages of the mode `reply`.",
    auth: "run",
    body: takeOverSchema.omit({ runId: true }),
    response: runViewSchema,
    handle: ({ actor, params, body }) => takeOver(actor, { runId: params.id, ...body }),
  }),
  defineRoute({
    method: "POST",
    path: "/end-users/{id}/erasure",
    summary: "Erase all of an end user's sessions",
    description: "Their tokens end, and their unfinished runs are cancelled first. It cannot be undone.",
    auth: "administer",
    params: z.object({ id: endUserIdSchema }),
    body: eraseEndUserSchema.omit({ endUserId: true }),
    response: erasureSchema,
    handle: ({ actor, params, body }) => eraseEndUser(actor, { ...body, endUserId: params.id }),
  }),
];
