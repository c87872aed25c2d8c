import { upgrade } from "@scalar/openapi-parser";
import { AppError, messageOf } from "@/lib/base/errors";
import { isJsonObject, type JsonObject, objectOf, textOf } from "@/lib/base/json";
import { textHoldsMoreThan, textNestsDeeperThan } from "@/lib/base/json-text";
import { API_LIMITS } from "@/lib/base/limits/access";
import { OPENAPI_LIMITS } from "@/lib/base/limits/openapi";
import { serverOutbound } from "@/lib/base/outbound/dispatcher";
import { readUpTo, send } from "@/lib/base/outbound/send";
import { shorten } from "@/lib/base/text";
import { expandYaml, readYaml } from "@/lib/catalog/read-yaml";
import { whyFailed } from "@/lib/base/outbound/failure";
import { documentText, NOT_UTF8, TOO_LARGE } from "./document-text";
import { BYTES_TYPE, listOf } from "./references";
import { completeSwagger } from "./swagger";

export async function fetchDocument(url: string): Promise<string> {
  try {
    const { status, body } = await send(serverOutbound().general, {
      url: new URL(url),
      method: "GET",
      headers: { accept: "application/json, application/yaml, */*;q=0.8" },
      signal: AbortSignal.timeout(OPENAPI_LIMITS.fetchMs),
      followRedirects: true,
    });
    const { bytes, complete } = await readUpTo(body, OPENAPI_LIMITS.documentBytes);
    if (status >= 300)
      throw new Error(`The server answered ${status}. If it needs a sign-in, upload the file instead.`);
    if (!complete) throw new Error(TOO_LARGE);
    return documentText(bytes);
  } catch (error) {
    throw new AppError("invalid", `The document could not be fetched. ${whyFailed(error)}`);
  }
}

function parseJson(text: string): unknown {
  const { depth } = OPENAPI_LIMITS;
  if (textNestsDeeperThan(text, depth)) throw new Error(`It nests more than ${depth} levels deep`);
  if (textHoldsMoreThan(text, API_LIMITS.jsonValues))
    throw new Error(`It holds more than ${API_LIMITS.jsonValues} values`);
  return JSON.parse(text.trimStart());
}

function parseYaml(text: string): unknown {
  const options = { merge: true, uniqueKeys: false, logLevel: "error" } as const;
  const { document, lineAt } = readYaml(text.replace(/\r\n?/g, "\n"), options);
  const [fault] = document.errors;
  if (fault) throw new Error(`${fault.message} at line ${lineAt(fault.pos[0])}`);
  return expandYaml(document, OPENAPI_LIMITS.documentBytes);
}

function parseText(text: string): unknown {
  const isJson = text.trimStart().startsWith("{");
  if (!isJson && text.length > OPENAPI_LIMITS.yamlChars) {
    throw new AppError(
      "too_large",
      `A YAML document can have ${OPENAPI_LIMITS.yamlChars / 1e6} MB. Use its JSON form.`,
    );
  }
  try {
    return isJson ? parseJson(text) : parseYaml(text);
  } catch (error) {
    const cause = shorten(messageOf(error).split("\n")[0]?.replace(/:$/, "") ?? "", 300);
    throw new AppError("invalid", `The document is not valid ${isJson ? "JSON" : "YAML"}: ${cause}`);
  }
}

/** The upgrade leaves nothing of a body's `format: binary`, which alone tells a file from JSON under a wildcard type. */
function markBinaryBodies(document: JsonObject): void {
  const operations = Object.values(objectOf(document.paths)).flatMap((item) =>
    Object.values(objectOf(item)).map(objectOf),
  );
  const bodies = [
    ...operations.map((it) => it.requestBody),
    ...Object.values(objectOf(objectOf(document.components).requestBodies)),
  ];
  const holders = [
    ...bodies.flatMap((body) => Object.values(objectOf(objectOf(body).content))),
    ...operations.flatMap((it) => listOf(it.parameters)),
  ];
  for (const schema of holders.map((holder) => objectOf(objectOf(holder).schema))) {
    if (schema.format === "binary" || schema.type === "file") schema.contentMediaType ??= BYTES_TYPE;
  }
}

/** An OpenAPI 3 or Swagger 2 document, in JSON or YAML, as OpenAPI 3.1 or later. */
export function readDocument(text: string): JsonObject {
  if (text.length > OPENAPI_LIMITS.documentBytes) throw new AppError("too_large", TOO_LARGE);
  if (text.includes("\0")) throw new AppError("invalid", NOT_UTF8);
  if (text.trimStart().startsWith("<")) {
    throw new AppError("invalid", "This is a web page. Give the document itself, which is often named openapi.json.");
  }
  const parsed = parseText(text);
  const document = isJsonObject(parsed) ? parsed : {};
  // YAML reads an unquoted 2.0 as a number.
  const stated = document.openapi ?? document.swagger;
  const version = typeof stated === "number" ? stated.toFixed(1) : textOf(stated);
  if (!/^[23]\./.test(version)) {
    throw new AppError(
      "invalid",
      "This is not an OpenAPI document: it has neither `openapi: 3.x` nor `swagger: 2.0` at its top.",
    );
  }
  try {
    const versioned = version.startsWith("2") ? completeSwagger(document) : { ...document, openapi: version };
    markBinaryBodies(versioned);
    return upgrade(versioned).specification as JsonObject;
  } catch (error) {
    throw new AppError(
      "invalid",
      `The document could not be read as version ${shorten(version, 20)}: ${shorten(messageOf(error), 300)}`,
    );
  }
}
