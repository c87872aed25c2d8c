import { isJsonObject, type Json, type JsonObject } from "@/lib/base/json";

/** The JSON Schemas that a value may have, one for each tool that it may come from. Undefined means anything. */
export type Shape = readonly JsonObject[] | undefined;

/** Keywords under which a schema can have fields that its `properties` do not list. */
const OPENERS = ["$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties", "additionalProperties"];

function known(schemas: (Json | undefined)[]): Shape {
  return schemas.length > 0 && schemas.every(isJsonObject) ? schemas : undefined;
}

function propertiesOf(schema: JsonObject): JsonObject {
  return isJsonObject(schema.properties) ? schema.properties : {};
}

function isOpen(schema: JsonObject): boolean {
  return !isJsonObject(schema.properties) || OPENERS.some((keyword) => schema[keyword]);
}

export function fieldNames(shape: Shape): string[] {
  return [...new Set(shape?.flatMap((schema) => Object.keys(propertiesOf(schema))))];
}

export function lacksField(shape: Shape, name: string): boolean {
  return shape?.every((schema) => !isOpen(schema) && !Object.hasOwn(propertiesOf(schema), name)) ?? false;
}

export function fieldShape(shape: Shape, name: string): Shape {
  const holders = shape?.filter((schema) => isOpen(schema) || Object.hasOwn(propertiesOf(schema), name)) ?? [];
  return known(holders.map((schema) => propertiesOf(schema)[name]));
}

export function itemShape(shape: Shape): Shape {
  return known(shape?.map((schema) => schema.items) ?? []);
}

/** The JSON types that the value may have, with `integer` as `number`. Undefined means any. */
export function typesOf(shape: Shape): string[] | undefined {
  const types = shape?.flatMap((schema) => schema.type);
  if (!types?.every((type) => typeof type === "string")) return undefined;
  return [...new Set(types.map((type) => (type === "integer" ? "number" : type)))];
}

/** The only values that it may have, if the schemas list them. */
export function valuesOf(shape: Shape): Json[] | undefined {
  const lists = shape?.map((schema) => schema.enum);
  return lists?.every((list) => Array.isArray(list)) ? [...new Set(lists.flat())] : undefined;
}
