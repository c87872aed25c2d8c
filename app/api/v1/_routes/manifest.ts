import { z } from "zod";
import { CATALOG_LIMITS } from "@/lib/base/limits/catalog";
import { appliedSchema, applyManifest } from "@/lib/catalog/apply";
import { manifestSchema } from "@/lib/catalog/manifest";
import { defineRoute } from "../_rest/route";

export const manifestRoutes = [
  defineRoute({
    method: "POST",
    path: "/apply",
    summary: "Apply a manifest",
    description: "Creates or replaces what it names, all or nothing. With `dryRun`, only says what would change.",
    auth: "configure",
    query: z.strictObject({ dryRun: z.stringbool().default(false) }),
    body: manifestSchema,
    maxBodyBytes: CATALOG_LIMITS.manifestBytes,
    response: appliedSchema,
    handle: ({ actor, body, query }) => applyManifest(actor, body, query),
  }),
];
