import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import { enrolMember, enrolMemberSchema, enrolmentSchema } from "@/lib/access/enrol";
import { AppError } from "@/lib/base/errors";
import { API_LIMITS } from "@/lib/base/limits/access";
import { statement } from "@/lib/db/sql";
import { type OpenApiDocument, openApiDocument } from "../_rest/openapi";
import { type Route, defineRoute } from "../_rest/route";

const ping = statement("SELECT 1");
const statusSchema = z.object({ status: z.string() });

async function readiness(): Promise<{ status: string }> {
  const answered = ping([]).then(
    () => true,
    () => false,
  );
  if (await Promise.race([answered, setTimeout(API_LIMITS.healthMs, false, { ref: false })]))
    return { status: "ready" };
  throw new AppError("unavailable", "The database does not answer.");
}

export function systemRoutes(table: () => Record<string, Route[]>): Route[] {
  let document: OpenApiDocument | undefined;
  return [
    defineRoute({
      method: "GET",
      path: "/health",
      summary: "Check that Reins is ready",
      description: "Answers 503 while the database does not.",
      auth: "none",
      response: statusSchema,
      handle: readiness,
    }),
    defineRoute({
      method: "GET",
      path: "/health/live",
      summary: "Check that the web process is alive",
      auth: "none",
      response: statusSchema,
      handle: () => ({ status: "alive" }),
    }),
    defineRoute({
      method: "GET",
      path: "/openapi.json",
      summary: "Get the OpenAPI document",
      auth: "none",
      produces: ["application/json"],
      handle: () => Response.json((document ??= openApiDocument(table()))),
    }),
    defineRoute({
      method: "POST",
      path: "/operator/members",
      summary: "Enrol a member",
      description:
        "Creates the workspace, the person and the membership if they are missing, and gives a personal token.",
      auth: "operator",
      body: enrolMemberSchema,
      response: enrolmentSchema,
      handle: ({ body }) => enrolMember(body),
    }),
  ];
}
