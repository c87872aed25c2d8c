import { z } from "zod";
import { parseInput } from "@/lib/base/errors";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { pageQuerySchema } from "@/lib/base/page";
import { harnessSessionsSchema, listHarnessSessions } from "@/lib/planners/managed/sent";
import { dismissRun } from "@/lib/inbox/actions/dismiss-run";
import { cancelRun, pauseRun, pauseRunSchema, switchModel, switchModelSchema } from "@/lib/runs/actions/control-run";
import { forkRun, forkSchema } from "@/lib/runs/actions/fork-run";
import { messageSchema, sendMessage } from "@/lib/runs/actions/send-message";
import { idempotencyKeySchema, startRun, startRunSchema } from "@/lib/runs/actions/start-run";
import { getBlob } from "@/lib/runs/queries/blob";
import { type EventView, followRun, listEvents, RESULT_TYPES } from "@/lib/runs/queries/events";
import { excerptQuerySchema, getExcerpt, totalsSchema } from "@/lib/runs/queries/excerpt/excerpt";
import { fileChangeSchema, listFileChanges } from "@/lib/runs/queries/file-changes";
import { seqOfCursor } from "@/lib/base/id-schemas";
import { invocationViewSchema, listRunInvocations } from "@/lib/runs/queries/invocations";
import { listMessages, messageViewSchema } from "@/lib/runs/queries/messages";
import { getPrompt } from "@/lib/runs/queries/prompt";
import { getRun, listRuns, listRunsSchema, runViewSchema, waitQuerySchema } from "@/lib/runs/queries/run";
import { blobResponse } from "../_rest/blob-response";
import { defineList, defineRoute, pageOf } from "../_rest/route";
import { runStreamResponse } from "../_rest/run-stream";
import payloads from "./events.generated.json";

const eventViewSchema = z.custom<EventView>().meta({
  oneOf: Object.entries(payloads).map(([type, payload]) => ({
    type: "object",
    properties: {
      seq: { type: "integer" },
      type: { const: type },
      at: { type: "string", format: "date-time" },
      data: { anyOf: [payload, { type: "null" }], description: "Null once erased." },
      ...(RESULT_TYPES.includes(type) && {
        omittedBytes: { type: "integer", description: "The size of a long result whose `text` was left out." },
      }),
    },
    required: ["seq", "type", "at", "data"],
  })),
});

export const runRoutes = [
  defineRoute({
    method: "POST",
    path: "/runs",
    summary: "Start a run",
    auth: "runOwn",
    headers: { "Idempotency-Key": "The same key gives the same run, or 409 with another body." },
    body: startRunSchema,
    maxBodyBytes: RUN_LIMITS.requestBytes,
    response: runViewSchema,
    handle: ({ actor, body, request }) =>
      startRun(
        actor,
        body,
        parseInput(idempotencyKeySchema.optional(), request.headers.get("idempotency-key") ?? undefined),
      ),
  }),
  defineList({
    path: "/runs",
    summary: "List runs, newest first",
    auth: "readOwn",
    query: listRunsSchema,
    item: runViewSchema,
    handle: ({ actor, query }) => listRuns(actor, query),
  }),
  defineRoute({
    method: "GET",
    path: "/runs/{id}",
    summary: "Get a run, or wait for it",
    auth: "readOwn",
    query: waitQuerySchema,
    response: runViewSchema,
    handle: ({ actor, params, query, request }) => getRun(actor, { runId: params.id, ...query }, request.signal),
  }),
  defineRoute({
    method: "GET",
    path: "/runs/{id}/events",
    summary: "List or stream a run's journal",
    description:
      "With `Accept: text/event-stream`, each event comes with its `seq` as id, and the stream ends after the run's last. " +
      "Live text comes between them without an id, as `delta` (from the model) and `output` (from a command).",
    auth: "readOwn",
    headers: { "Last-Event-ID": "Resumes a stream after that event. So does `cursor`." },
    query: pageQuerySchema.extend({
      brief: z.stringbool().optional().describe("Leave out the text of long results."),
    }),
    response: pageOf(eventViewSchema),
    produces: ["text/event-stream"],
    async handle({ actor, params, query, request: { headers, signal } }) {
      if (!headers.get("accept")?.includes("text/event-stream")) return listEvents(actor, params.id, query);
      return runStreamResponse(
        await followRun(
          actor,
          params.id,
          seqOfCursor(headers.get("last-event-id") ?? query.cursor),
          signal,
          query.brief,
        ),
      );
    },
  }),
  defineRoute({
    method: "GET",
    path: "/runs/{id}/excerpt",
    summary: "Get a run's latest steps, or another part of its journal",
    description:
      "Gives the events of the latest steps, and of older calls and messages that are still open. Long results are left out. " +
      "Follow `/runs/{id}/events` from its last event to stay current.",
    auth: "readOwn",
    query: excerptQuerySchema,
    response: z.object({
      events: z.array(eventViewSchema),
      from: z.number().optional().describe("From this event on, none is missing."),
      totals: totalsSchema.optional().describe("Of the whole run, at the last event. Only with the latest steps."),
    }),
    handle: ({ actor, params, query }) => getExcerpt(actor, params.id, query),
  }),
  defineList({
    path: "/runs/{id}/files",
    summary: "List the files that a run's calls changed, oldest first",
    auth: "readOwn",
    item: fileChangeSchema,
    handle: ({ actor, params, query }) => listFileChanges(actor, params.id, query),
  }),
  defineList({
    path: "/runs/{id}/invocations",
    summary: "List a run's invocations, oldest first",
    auth: "readOwn",
    item: invocationViewSchema,
    handle: ({ actor, params, query }) => listRunInvocations(actor, params.id, query),
  }),
  defineRoute({
    method: "POST",
    path: "/runs/{id}/messages",
    summary: "Steer a run",
    description:
      "A `note` arrives before the next model step. An `interrupt` also withdraws calls not yet dispatched, and cancels children. " +
      "An `answer` replies to a question. A `followup` starts the session's next run when this one ends. " +
      "A `reply` goes to the end user of a conversation that has been taken over.",
    auth: "runOwn",
    body: messageSchema,
    maxBodyBytes: RUN_LIMITS.requestBytes,
    response: messageViewSchema,
    handle: ({ actor, params, body }) => sendMessage(actor, { runId: params.id, ...body }),
  }),
  defineList({
    path: "/runs/{id}/messages",
    summary: "List a run's messages",
    auth: "readOwn",
    item: messageViewSchema,
    handle: ({ actor, params, query }) => listMessages(actor, params.id, query),
  }),
  defineRoute({
    method: "POST",
    path: "/runs/{id}/cancel",
    summary: "Cancel a run and its children",
    description: "Nothing more is dispatched. The run ends once the changes under way have come back.",
    auth: "runOwn",
    response: runViewSchema,
    handle: ({ actor, params }) => cancelRun(actor, { runId: params.id }),
  }),
  defineRoute({
    method: "POST",
    path: "/runs/{id}/dismiss",
    summary: "Take a failed run off your own overview",
    auth: "readOwn",
    handle: ({ actor, params }) => dismissRun(actor, { runId: params.id }),
  }),
  defineRoute({
    method: "PUT",
    path: "/runs/{id}/pause",
    summary: "Pause or resume a run and its children",
    auth: "runOwn",
    body: pauseRunSchema.omit({ runId: true }),
    response: runViewSchema,
    handle: ({ actor, params, body }) => pauseRun(actor, { runId: params.id, ...body }),
  }),
  defineRoute({
    method: "PUT",
    path: "/runs/{id}/model",
    summary: "Switch a run's model",
    description: "Calls not yet dispatched are withdrawn.",
    auth: "run",
    body: switchModelSchema.omit({ runId: true }),
    response: runViewSchema,
    handle: ({ actor, params, body }) => switchModel(actor, { runId: params.id, ...body }),
  }),
  defineRoute({
    method: "POST",
    path: "/runs/{id}/fork",
    summary: "Start a new session from one step of a run",
    auth: "runOwn",
    body: forkSchema,
    response: runViewSchema,
    handle: ({ actor, params, body }) => forkRun(actor, { runId: params.id, ...body }),
  }),
  defineRoute({
    method: "GET",
    path: "/runs/{id}/steps/{step}/prompt",
    summary: "Get what the model was sent at one step",
    auth: "readOwn",
    params: z.object({ id: z.string(), step: z.coerce.number().int().min(1) }),
    response: z.object({ model: z.string(), messages: z.array(z.unknown()), tools: z.array(z.unknown()) }),
    handle: ({ actor, params }) => getPrompt(actor, { runId: params.id, step: params.step }),
  }),
  defineRoute({
    method: "GET",
    path: "/runs/{id}/harness",
    summary: "List what a run sent to a managed harness",
    auth: "readOwn",
    response: harnessSessionsSchema,
    handle: ({ actor, params }) => listHarnessSessions(actor, { id: params.id }),
  }),
  defineRoute({
    method: "GET",
    path: "/runs/{id}/blobs/{sha256}",
    summary: "Download an attachment, an image or a changed file",
    auth: "readOwn",
    query: z.object({
      name: z.string().max(FIELD_LIMITS.fileNameChars).optional().describe("The name to save it under."),
    }),
    produces: ["application/octet-stream"],
    handle: async ({ actor, params, query }) =>
      blobResponse(await getBlob(actor, { runId: params.id, sha256: params.sha256 }), query.name),
  }),
];
