import { z } from "zod";
import { exportPeriod, exportPeriodSchema, exportRun, sinceSchema } from "@/lib/audit/export/exports";
import { EXPORT_MEDIA_TYPE } from "@/lib/audit/export/format";
import { getAuditKey } from "@/lib/audit/log/audit-key";
import { getCheckpoint, listCheckpoints, listCheckpointsSchema } from "@/lib/audit/log/checkpoints";
import { checkpointSchema } from "@/lib/audit/log/statements";
import { idSchema } from "@/lib/runs/queries/ids";
import { download } from "../_rest/download";
import { defineRoute, pageOf } from "../_rest/route";

const PEM = "application/x-pem-file";
const byId = z.object({ id: idSchema });

export const auditRoutes = [
  defineRoute({
    method: "GET",
    path: "/runs/{id}/export",
    summary: "Export a finished run",
    description: "JSON Lines for `reins verify`, with the proofs and all that its verdicts consulted.",
    auth: "read",
    params: byId,
    query: sinceSchema,
    produces: [EXPORT_MEDIA_TYPE],
    handle: async ({ actor, params: { id }, query }) =>
      download(await exportRun(actor, { ...query, runId: id }), EXPORT_MEDIA_TYPE, `${id}.jsonl`),
  }),
  defineRoute({
    method: "GET",
    path: "/audit/export",
    summary: "Export a period",
    description:
      "Has every leaf of the log between two checkpoints, so that `reins verify` notices a run that is left out.",
    auth: "read",
    query: exportPeriodSchema,
    produces: [EXPORT_MEDIA_TYPE],
    handle: async ({ actor, query }) =>
      download(await exportPeriod(actor, query), EXPORT_MEDIA_TYPE, "reins-export.jsonl"),
  }),
  defineRoute({
    method: "GET",
    path: "/audit/key",
    summary: "Get the public key that signs checkpoints",
    auth: "read",
    produces: [PEM],
    handle: ({ actor }) => download([getAuditKey(actor)], PEM, "reins-audit-key.pem"),
  }),
  defineRoute({
    method: "GET",
    path: "/audit/checkpoint",
    summary: "Get a checkpoint that covers everything up to now",
    description: "Keep it outside Reins, for `reins verify --since`.",
    auth: "read",
    response: checkpointSchema,
    handle: ({ actor }) => getCheckpoint(actor),
  }),
  defineRoute({
    method: "GET",
    path: "/audit/checkpoints",
    summary: "List checkpoints, newest first",
    auth: "read",
    query: listCheckpointsSchema,
    response: pageOf(checkpointSchema),
    handle: ({ actor, query }) => listCheckpoints(actor, query),
  }),
];
