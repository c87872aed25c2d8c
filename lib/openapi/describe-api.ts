import { z } from "zod";
import { AppError, isAppError } from "@/lib/base/errors";
import { type Json, type JsonObject, objectOf, textOf } from "@/lib/base/json";
import { OPENAPI_LIMITS } from "@/lib/base/limits/openapi";
import { shorten } from "@/lib/base/text";
import { takeTurn } from "@/lib/base/turns";
import { EFFECTS } from "@/lib/policy/types";
import { type HttpTool, httpToolSchema } from "@/lib/catalog/connections/kinds/http";
import { parseConfig } from "@/lib/manifest/manifest";
import { listOf, resolve, unsupported, ifSupported } from "./references";
import {
  type Credential,
  credentialOf,
  isCredential,
  noteOnScheme,
  requirementsOf,
  securitySchemes,
  unmetSchemes,
} from "./credentials";
import { freeName } from "./free-name";
import { readResponses } from "./responses";
import { notesOnServer, otherServer, serverUrls } from "./servers";
import { toolInputOf } from "./tool-input";

const EFFECT_OF_METHOD = { GET: "read", POST: "write", PUT: "write", PATCH: "write", DELETE: "destructive" } as const;
type Method = keyof typeof EFFECT_OF_METHOD;

export const apiOperationSchema = z.object({
  name: z.string(),
  method: z.string(),
  path: z.string(),
  summary: z.string(),
  effect: z.enum(EFFECTS),
  deprecated: z.boolean(),
  notes: z.array(z.string()).describe("What its tool leaves out."),
  fault: z.string().optional().describe("Why it cannot become a tool."),
});
type ApiOperation = z.output<typeof apiOperationSchema> & { tool?: HttpTool };

export interface Api {
  title: string;
  servers: string[];
  credential?: Credential;
  notes: string[];
  operations: ApiOperation[];
}

interface Found {
  method: string;
  path: string;
  item: JsonObject;
  operation: JsonObject;
}

/** The methods that a path item can have, and a tool cannot. */
const OTHER_METHODS = new Set(["HEAD", "OPTIONS", "TRACE", "QUERY"]);
const isMethod = (method: string): method is Method => Object.hasOwn(EFFECT_OF_METHOD, method);

/** The operation's own replace its path's. A credential is the connection's to give, never the model's. */
function parametersOf(document: JsonObject, { item, operation }: Found): JsonObject[] {
  const keyOf = ({ in: place, name }: JsonObject): string =>
    `${textOf(place)} ${place === "header" ? textOf(name).toLowerCase() : textOf(name)}`;
  const all = [...listOf(item.parameters), ...listOf(operation.parameters)].map((parameter) =>
    resolve(document, parameter),
  );
  const located = all.map((parameter) => ({ ...parameter, in: textOf(parameter.in).trim().toLowerCase() }));
  const byKey = new Map<string, JsonObject>(located.map((parameter) => [keyOf(parameter), parameter]));
  for (const scheme of securitySchemes(document)) byKey.delete(keyOf(scheme));
  return [...byKey.values()];
}

/** The credential of the document's first scheme that has a header, or else a header that most operations take as one. */
function apiCredential(document: JsonObject, found: Found[]): Credential | undefined {
  const stated = securitySchemes(document).map(credentialOf).find(Boolean);
  if (stated) return stated;
  const headers = found
    .flatMap((each) => ifSupported(() => parametersOf(document, each)) ?? [])
    .filter((it) => it.in === "header" && it.required === true && isCredential(it));
  const [header] =
    [...Map.groupBy(headers, ({ name }) => textOf(name))].find(([, uses]) => uses.length > found.length / 2) ?? [];
  return header === undefined ? undefined : { header, prefix: "" };
}

function toolOf(
  document: JsonObject,
  found: Found,
  name: string,
  credential: Credential | undefined,
): Pick<ApiOperation, "tool" | "notes"> {
  const { method, operation } = found;
  if (!isMethod(method)) throw unsupported(`Tools cannot use the method ${method}.`);
  // Some documents tell operations on one path apart by a fragment.
  const path = found.path.replace(/#.*/, "").replaceAll(" ", "%20");
  const unmet = unmetSchemes(requirementsOf(document, operation), credential);
  const { notes, ...wire } = toolInputOf(document, {
    method,
    path,
    parameters: parametersOf(document, found),
    requestBody: operation.requestBody,
    queryKeys: unmet.filter((scheme) => scheme.in === "query").map((scheme) => textOf(scheme.name)),
  });
  const { notes: onAnswers, ...result } = readResponses(document, operation.responses);
  notes.push(...unmet.map(noteOnScheme), ...onAnswers);
  if (Object.keys(objectOf(operation.callbacks)).length > 0)
    notes.push("Its callbacks are left out. A webhook trigger can receive them.");
  const texts = new Set([operation.summary, operation.description].map((text) => textOf(text).trim()).filter(Boolean));
  const whole = [...texts].join("\n\n") || `${method} ${path}`;
  const description = shorten(whole, OPENAPI_LIMITS.descriptionChars);
  if (description !== whole) notes.push(`Its description is cut to ${OPENAPI_LIMITS.descriptionChars} characters.`);
  const effect = EFFECT_OF_METHOD[method];
  return { notes, tool: parseConfig(httpToolSchema, { name, description, effect, method, ...wire, ...result }) };
}

function notesOnApi(document: JsonObject, credential: Credential | undefined): string[] {
  const schemes = securitySchemes(document);
  const webhooks = Object.keys(objectOf(document.webhooks ?? document["x-webhooks"])).length;
  const first = schemes.find(credentialOf);
  const unsent = !credential && schemes.find((scheme) => scheme.type === "apiKey" && scheme.in === "query");
  return [
    unsent && `The API takes its key in the query (${textOf(unsent.name)}). Add it to each tool's fixed values.`,
    (first?.type === "oauth2" || first?.type === "openIdConnect") &&
      "The API signs in with OAuth. Give an access token, which Reins sends but does not renew.",
    webhooks > 0 && `Its webhooks (${webhooks}) are left out. A webhook trigger can receive them.`,
    document["x-ms-paths"] !== undefined && "The operations under x-ms-paths are left out.",
  ].filter((note): note is string => Boolean(note));
}

function findOperations(document: JsonObject, notes: string[]): Found[] {
  const paths = Object.entries(objectOf(document.paths)).filter(([path]) => !path.startsWith("x-"));
  const found = paths.flatMap(([path, given]): Found[] => {
    try {
      if (!path.startsWith("/")) throw unsupported("A path must start with a slash.");
      const item = resolve(document, given);
      const usual = Object.entries(item).filter(
        ([key]) => isMethod(key.toUpperCase()) || OTHER_METHODS.has(key.toUpperCase()),
      );
      return [...usual, ...Object.entries(objectOf(item.additionalOperations))].map(([method, operation]) => ({
        method: method.toUpperCase(),
        path,
        item,
        operation: objectOf(operation),
      }));
    } catch (error) {
      if (!isAppError(error)) throw error;
      notes.push(`${path} is left out. ${error.message}`);
      return [];
    }
  });
  // Those that can be tools choose their names first.
  return found.toSorted((a, b) => Number(isMethod(b.method)) - Number(isMethod(a.method)));
}

/**
 * The tools that a document describes. An operation that cannot become one is listed with the reason. A `baseUrl` that
 * is some operations' own server chooses those in place of the rest.
 */
export async function describeApi(document: JsonObject, documentUrl?: string, baseUrl?: string): Promise<Api> {
  const notes: string[] = [];
  const found = findOperations(document, notes);
  if (found.length === 0) throw new AppError("invalid", notes[0] ?? "The document has no operations under `paths`.");
  if (found.length > OPENAPI_LIMITS.operations)
    throw new AppError("too_large", `The document has more than ${OPENAPI_LIMITS.operations} operations.`);
  const stated = listOf(document.servers ?? found[0]?.operation.servers ?? found[0]?.item.servers);
  const main = stated.length > 0 ? stated : [{ url: "/" }];
  const ownServers = ({ item, operation }: Found): Json[] => listOf(operation.servers ?? item.servers);
  const given = [{ url: baseUrl ?? "" }];
  const isAt = (servers: Json[]): boolean =>
    serverUrls(servers, documentUrl).includes(serverUrls(given, undefined)[0] ?? "");
  const usual = !isAt(main) && found.some((each) => isAt(ownServers(each))) ? given : main;
  const credential = apiCredential(document, found);
  notes.push(...notesOnServer(objectOf(usual[0]), documentUrl), ...notesOnApi(document, credential));

  const operations = new Map<string, ApiOperation>();
  let size = 0;
  for (const each of found) {
    await takeTurn();
    const { method, path, operation } = each;
    const name = freeName(textOf(operation.operationId) || `${method.toLowerCase()}${path}`, (taken) =>
      operations.has(taken),
    );
    const summary = shorten(textOf(operation.summary ?? operation.description).trim(), OPENAPI_LIMITS.helpChars);
    const listed: Omit<ApiOperation, "notes"> = {
      name,
      method,
      path,
      summary,
      effect: isMethod(method) ? EFFECT_OF_METHOD[method] : OTHER_METHODS.has(method) ? "read" : "write",
      deprecated: operation.deprecated === true,
    };
    try {
      const elsewhere = otherServer(ownServers(each).length > 0 ? ownServers(each) : main, usual, documentUrl);
      if (elsewhere)
        throw unsupported(`It is served from ${elsewhere}. Import it into a connection with that base URL.`);
      const made = toolOf(document, each, name, credential);
      size += JSON.stringify(made).length;
      operations.set(name, { ...listed, ...made });
    } catch (error) {
      if (!isAppError(error) && !(error instanceof RangeError)) throw error;
      operations.set(name, {
        ...listed,
        notes: [],
        fault: isAppError(error) ? error.message : "Its schema nests too deeply.",
      });
    }
    if (size > OPENAPI_LIMITS.toolsChars)
      throw new AppError("too_large", "The document's tools are too large together. Import a part of it.");
  }

  return {
    title: textOf(objectOf(document.info).title),
    servers: serverUrls(usual, documentUrl),
    ...(credential && { credential }),
    notes,
    operations: [...operations.values()],
  };
}
