import type { z } from "zod";
import { SCHEMA_LIMITS } from "./limits/schemas";

// Zod keeps every fault that it finds, at a thousand times the size of the input that has it. Its `abortEarly` passes
// over records and over faults such as a length, so the stop is put into the schemas, through `zod/v4/core`.

type Schema = z.core.$ZodType;
type Payload = z.core.ParsePayload;

/** `collection` is what the innermost list or record has made of its items so far. */
type Context = z.core.ParseContextInternal & { collection?: Payload };

const seen = new WeakSet<Schema>();
const guarded = new WeakSet<Schema>();

const isSchema = (value: unknown): value is Schema => typeof value === "object" && value !== null && "_zod" in value;

function partsOf(schema: Schema): Schema[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === "lazy") return [(schema as z.core.$ZodLazy)._zod.innerType];
  const fields: unknown[] = Object.entries(def).flatMap(([key, value]: [string, unknown]) =>
    key === "checks" ? [] : value,
  );
  return [...fields, ...(def.type === "object" ? Object.values(def.shape) : [])].filter(isSchema);
}

/** The parts that run once for each item of the input. */
function itemsOf(schema: Schema): Schema[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === "array") return [def.element];
  if (def.type === "record") return [def.keyType, def.valueType];
  const rest = def.type === "tuple" ? def.rest : def.type === "object" ? def.catchall : undefined;
  return rest && !["never", "unknown"].includes(rest._zod.def.type) ? [rest] : [];
}

/** Whether it has enough faults. Then no later check reads its value, in which some items stay unparsed. */
function cutShort({ issues }: Payload): boolean {
  const last = issues[SCHEMA_LIMITS.faultsCollected - 1];
  if (!last) return false;
  issues.length = SCHEMA_LIMITS.faultsCollected;
  Object.assign(last, { continue: false });
  return true;
}

function guard(schema: Schema): void {
  if (guarded.has(schema)) return;
  guarded.add(schema);
  const internals = schema._zod;
  // oxlint-disable-next-line typescript/unbound-method -- They are closures. Zod replaces `parse` when it is first used.
  const withChecks = internals.run === internals.parse ? undefined : internals.run;
  const run: typeof internals.run = withChecks ?? ((payload, context) => internals.parse(payload, context));
  const isCollection = itemsOf(schema).length > 0;
  internals.run = (payload, context: Context): ReturnType<typeof run> => {
    const outer = context.collection;
    if (outer && cutShort(outer)) return payload;
    if (!isCollection || context.async !== false) return run(payload, context);
    context.collection = payload;
    const result = run(payload, context) as Payload;
    context.collection = outer;
    cutShort(result);
    return result;
  };
}

/** Makes each list and record in a schema stop at its first faults. What the schema accepts stays the same. */
export function withFirstFaults<Type extends Schema>(schema: Type): Type {
  if (seen.has(schema)) return schema;
  seen.add(schema);
  const items = itemsOf(schema);
  if (items.length > 0) for (const each of [schema, ...items]) guard(each);
  for (const part of partsOf(schema)) withFirstFaults(part);
  return schema;
}
