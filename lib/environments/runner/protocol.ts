import { z } from "zod";
import { isJsonObject } from "@/lib/base/json";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { FOLDER_LIMITS, LINK_LIMITS } from "@/lib/base/limits/runners";
import { SKILL_ROOT, whyNoSkillPath } from "@/lib/base/skill-paths";
import type { Restrictions } from "./restrictions";
import { ENCODINGS, httpRouteOptions } from "../http/route-options";
import { postgresRouteSchema } from "../sql/route";
import { jsonObjectSchema, mcpToolsSchema, offerSchema } from "./offer";

/**
 * A runner POSTs each message as JSON to `LINK_PATH/NAME`, with this number in `PROTOCOL_HEADER`. Both ends ignore
 * fields that they do not know, so only a change that an older runner must not ignore needs a new number.
 */
export const PROTOCOL_VERSION = 1;
export const PROTOCOL_HEADER = "reins-runner-protocol";
export const LINK_PATH = "/api/runner";

/** Ids become file names in the ledger. */
const id = z.string().regex(/^[\w-]{1,100}$/);
const attemptSchema = z.object({ invocationId: id, attempt: z.number().int().min(0) });
export type AttemptRef = z.infer<typeof attemptSchema>;

export const keyOf = ({ invocationId, attempt }: AttemptRef): string => `${invocationId}.${attempt}`;

const headers = z.record(z.string(), z.string());
const routeSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("folder"), name: z.string(), guarded: z.boolean().optional() }),
  z.object({ kind: z.literal("command"), name: z.string(), argv: z.array(z.string()).optional() }),
  z.object({ kind: z.literal("stdio"), server: z.string(), name: z.string() }),
  z.object({ kind: z.literal("mcp"), url: z.string(), name: z.string(), headers }),
  postgresRouteSchema,
  z.object({
    kind: z.literal("http"),
    baseUrl: z.string(),
    method: z.enum(["GET", "POST", "PUT", "PATCH", "DELETE"]),
    path: z.string(),
    encoding: z.enum(ENCODINGS),
    fixed: jsonObjectSchema,
    headers,
    ...httpRouteOptions,
  }),
]);
export type PermitRoute = z.infer<typeof routeSchema>;

/** Only the server writes these, and it signs them. */
const restrictionsSchema = z.custom<Restrictions>(isJsonObject);

/** Ties what the server signs to one request of one runner, so that it is of no use anywhere or at any time else. */
const addressed = { protocol: z.literal(PROTOCOL_VERSION), runnerId: id, pollId: id };

const mountedSkillSchema = z.object({
  root: z.string().regex(new RegExp(`^${SKILL_ROOT.source}$`)),
  files: z.array(z.object({ path: z.string().refine((path) => !whyNoSkillPath(path)), base64: z.string() })),
  /** Why the command must not run. */
  problem: z.string().optional(),
});
export type MountedSkill = z.infer<typeof mountedSkillSchema>;

export const permitSchema = attemptSchema.extend({
  ...addressed,
  kind: z.literal("call"),
  /** The ledger that the runner had when the call was dispatched. */
  ledgerId: id,
  /** Counted from when the poll was sent, so the two clocks need not agree. Negative once it is too late. */
  startWithinMs: z.number(),
  frozen: z.looseObject({
    workspace: z.string(),
    runner: z.string(),
    folder: z.string().nullish(),
    arguments: jsonObjectSchema,
  }),
  inputHash: z.string(),
  /** Null if the call must not start any more: it was cancelled, or its tool has changed. */
  tool: z
    .object({
      route: routeSchema,
      isRead: z.boolean(),
      timeoutSeconds: z.number(),
      restrictions: restrictionsSchema.optional(),
      /** The skills whose folders a command names. */
      skills: z.array(mountedSkillSchema).optional(),
    })
    .nullable(),
  /** The bytes of the files that the arguments name, in base64. */
  files: z.array(z.string()).optional(),
  /** What the preview on the card saw. */
  expect: z.json().optional(),
  /** Whose working copy a folder's tool uses. `runId` is the session's run that the call is part of. */
  session: z.object({ id, runId: id, connection: id }).optional(),
});
export type Permit = z.infer<typeof permitSchema>;

/** Asks for the tools of an MCP server that only the runner can reach. For a database, `headers` holds the addresses to check. */
export const lookupSchema = z.object({ ...addressed, kind: z.literal("lookup"), id, url: z.string(), headers });
export type Lookup = z.infer<typeof lookupSchema>;

export const lookupAnswerSchema = z.union([
  z.object({ tools: mcpToolsSchema }),
  z.object({ problem: z.string().max(FIELD_LIMITS.lookupProblemChars) }),
]);
export type LookupAnswer = z.infer<typeof lookupAnswerSchema>;

/** `signature` is Ed25519 over the UTF-8 of `payload`, which is JSON. */
const signedSchema = z.object({ payload: z.string(), signature: z.base64() });
export type Signed = z.infer<typeof signedSchema>;

const path = z.string().max(FOLDER_LIMITS.pathChars);
const fileHash = z.hash("sha256").nullable();

/** The server adds the runner's name to the source, so a runner cannot speak as anything else. */
export const resultSchema = z.object({
  status: z.enum(["succeeded", "failed", "unknown", "not_sent", "stale"]),
  text: z.string().max(LINK_LIMITS.resultChars),
  source: z
    .discriminatedUnion("kind", [
      z.object({
        kind: z.literal("runner"),
        sandbox: z.string().max(FIELD_LIMITS.sandboxKindChars).optional(),
        workingCopy: z.literal(true).optional(),
      }),
      z.object({
        kind: z.literal("http"),
        method: z.string(),
        url: z.string(),
        status: z.number().optional(),
        headers: headers.optional(),
      }),
      z.object({ kind: z.literal("mcp"), server: z.string() }),
      z.object({ kind: z.literal("postgres"), database: z.string() }),
    ])
    .optional(),
  credentialRefused: z.boolean().optional(),
  busy: z.boolean().optional(),
  retryAfterMs: z.number().min(0).optional(),
  exitCode: z.number().int().optional(),
  files: z
    .array(
      z.object({
        path,
        before: fileHash,
        after: fileHash,
        mode: z.object({ before: z.int(), after: z.int() }).optional(),
      }),
    )
    .max(FOLDER_LIMITS.changedFiles)
    .optional(),
  blobs: z
    .array(
      z.object({ mediaType: z.string().max(FIELD_LIMITS.mediaTypeChars), name: path.optional(), base64: z.base64() }),
    )
    .max(FOLDER_LIMITS.changedFiles)
    .optional(),
});
export type RunnerResult = z.infer<typeof resultSchema>;

const nothing = z.object({});
const inHandSchema = z.array(attemptSchema.extend({ cancelled: z.boolean() })).max(LINK_LIMITS.callsInHand);

export const MESSAGES = {
  /** The only message without a token: it trades a pairing code for one. */
  pair: {
    request: z.object({ code: z.string().max(FIELD_LIMITS.pairingCodeChars) }),
    answer: z.object({ token: z.string() }),
  },
  /** The process that said hello last is the runner. Polls of any earlier one are refused. */
  hello: {
    request: z.object({ instanceId: id, offer: offerSchema, ledgerId: id }),
    answer: nothing,
  },
  identify: {
    request: nothing,
    answer: z.object({ runnerId: id, workspaceId: id, name: z.string(), permitKey: z.string() }),
  },
  /** Answered as soon as a running call is not among `inHand`, or one of those is newly cancelled. */
  poll: {
    request: z.object({
      instanceId: id,
      pollId: id,
      inHand: inHandSchema,
      lookupsInHand: z.array(id).max(LINK_LIMITS.callsInHand),
    }),
    answer: z.object({
      permits: z.array(signedSchema),
      lookups: z.array(signedSchema),
      cancel: z.array(attemptSchema),
    }),
  },
  /** The poll of a runner that is stopping: it takes no more calls, and still hears which to cancel. */
  drain: {
    request: z.object({ instanceId: id, inHand: inHandSchema }),
    answer: z.object({ cancel: z.array(attemptSchema) }),
  },
  output: { request: z.object({ invocationId: id, text: z.string().max(LINK_LIMITS.outputChars) }), answer: nothing },
  report: { request: attemptSchema.extend({ result: resultSchema }), answer: nothing },
  found: { request: z.object({ id, answer: lookupAnswerSchema }), answer: nothing },
  goodbye: { request: z.object({ instanceId: id }), answer: nothing },
} as const;

export type MessageName = keyof typeof MESSAGES;
export type Sent<Name extends MessageName> = z.input<(typeof MESSAGES)[Name]["request"]>;
export type Received<Name extends MessageName> = z.output<(typeof MESSAGES)[Name]["request"]>;
export type Answer<Name extends MessageName> = z.output<(typeof MESSAGES)[Name]["answer"]>;
