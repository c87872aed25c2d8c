// npm run client-types: writes the client's types from the OpenAPI document. With --check, fails if they are behind it.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { type JSONSchema, compile } from "json-schema-to-typescript-lite";
import { type JsonSchema, type Operation, openApiDocument } from "@/app/api/v1/_rest/openapi";
import { routeTable } from "@/app/api/v1/_routes/table";

const FILE = "lib/client/api-types.ts";

function objectOf(properties: Record<string, JsonSchema>, required = Object.keys(properties)): JsonSchema {
  return { type: "object", properties, required, additionalProperties: false };
}

function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

const withContent = ({ content }: { content?: Record<string, { schema?: JsonSchema }> }): JsonSchema =>
  objectOf({ content: objectOf(mapValues(content ?? {}, ({ schema }) => schema ?? {})) });

/** The shape that openapi-fetch reads. */
function operationSchema({ summary, parameters, requestBody, responses }: Operation): JsonSchema {
  const places = Object.groupBy(parameters, (parameter) => parameter.in);
  const needed = parameters.filter(({ required }) => required);
  const byPlace = mapValues(places, (some, place) =>
    objectOf(
      Object.fromEntries(some.map(({ name, schema }) => [name, schema])),
      needed.filter((parameter) => parameter.in === place).map(({ name }) => name),
    ),
  );
  return {
    description: summary,
    ...objectOf({
      parameters: objectOf(byPlace, [...new Set(needed.map((parameter) => parameter.in))]),
      ...(requestBody && { requestBody: withContent(requestBody) }),
      responses: objectOf(mapValues(responses, withContent)),
    }),
  };
}

/** A recursive type needs a name. */
function titled(schema: JsonSchema, title: string): JsonSchema {
  return {
    ...schema,
    title,
    $defs: mapValues(schema.$defs ?? {}, (inner, key) => ({ ...inner, title: `${title} ${key}` })),
  };
}

const { paths, components } = openApiDocument(routeTable);
const root = {
  ...objectOf(mapValues(paths, (methods) => objectOf(mapValues(methods, operationSchema)))),
  components: {
    schemas: mapValues(components.schemas, (schema, name) => titled(schema, name === "Error" ? "Refusal" : name)),
  },
};
const types = await compile(root as JSONSchema, "Paths", { additionalProperties: false, ignoreMinAndMaxItems: true });
const text = execFileSync("biome", ["format", `--stdin-file-path=${FILE}`], {
  // openapi-fetch tells success from refusal by numeric keys.
  input: `// Generated from the OpenAPI document by \`npm run client-types\`.\n\n${types.replace(/"(\d{3})":/g, "$1:")}`,
  encoding: "utf8",
});

if (!process.argv.includes("--check")) writeFileSync(FILE, text);
else if (readFileSync(FILE, "utf8") !== text) {
  console.error(`${FILE} is behind the routes. Run \`npm run client-types\`.`);
  process.exitCode = 1;
}
