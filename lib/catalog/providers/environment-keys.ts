import { z } from "zod";
import { type Actor, can, requirePermission } from "@/lib/access/actor";
import { notFound, parseInput } from "@/lib/base/errors";
import { db } from "@/lib/db/client";
import { PROVIDER_KINDS } from "../authority-types";
import type { Change } from "../change";
import { providerSchema } from "./provider-config";
import { createProvider } from "./providers";

export const environmentKeySchema = z.object({ kind: z.enum(PROVIDER_KINDS), variable: z.string() });
export type EnvironmentKey = z.output<typeof environmentKeySchema>;

/** A key that comes with an address of its own belongs to some gateway, and must not be sent to the provider. */
const CONVENTIONS = [
  { kind: "openai", variables: ["OPENAI_API_KEY"], address: "OPENAI_BASE_URL" },
  { kind: "anthropic", variables: ["ANTHROPIC_API_KEY"], address: "ANTHROPIC_BASE_URL" },
  { kind: "google", variables: ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY"], address: "GOOGLE_GEMINI_BASE_URL" },
] as const;

/** The server's environment is its operator's, so only an owner of the install's first workspace is offered its keys. */
export async function listEnvironmentKeys(actor: Actor): Promise<EnvironmentKey[]> {
  requirePermission(actor, "read");
  if (!can(actor, "administer")) return [];
  const first = await db().workspace.findFirst({
    orderBy: [{ createdAt: "asc" }, { id: "asc" }],
    select: { id: true },
  });
  if (first?.id !== actor.workspaceId) return [];
  const taken = await db().provider.findMany({ where: { workspaceId: first.id }, select: { kind: true, name: true } });
  return CONVENTIONS.flatMap(({ kind, variables, address }) => {
    const variable = variables.find((name) => process.env[name]?.trim());
    const configured = taken.some((provider) => provider.kind === kind || provider.name === kind);
    return variable && !process.env[address] && !configured ? [{ kind, variable }] : [];
  });
}

export const adoptKeySchema = z.strictObject({ variable: z.string().max(100) });

/** Makes a provider, named after its kind, from one of the keys on offer. */
export async function adoptEnvironmentKey(
  actor: Actor,
  { variable }: z.output<typeof adoptKeySchema>,
): Promise<Change> {
  requirePermission(actor, "administer");
  const offer = (await listEnvironmentKeys(actor)).find((key) => key.variable === variable);
  if (!offer) throw notFound("That key");
  return createProvider(
    actor,
    parseInput(providerSchema, { name: offer.kind, kind: offer.kind, apiKey: process.env[variable] }),
  );
}
