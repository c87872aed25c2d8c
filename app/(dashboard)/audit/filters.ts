import type { z } from "zod";
import type { SearchProps } from "@/app/_server/search";
import { endOfDay } from "@/components/audit/days";

type Filters<Schema extends z.ZodType> = { input: z.output<Schema>; csvQuery: string; filtered: boolean };

/** A page's filters as its use case takes them, or nothing if they make no sense. The page's last day is included. */
export async function readFilters<Schema extends z.ZodType>(
  { searchParams }: SearchProps,
  schema: Schema,
): Promise<Filters<Schema> | undefined> {
  const given = Object.entries(await searchParams).filter(
    (entry): entry is [string, string] => typeof entry[1] === "string" && entry[1] !== "",
  );
  const { cursor, ...values } = Object.fromEntries(given);
  if (values.to) values.to = endOfDay(values.to);
  const { data: input } = schema.safeParse({ ...values, cursor });
  if (input === undefined || (values.from && values.to && Date.parse(values.from) >= Date.parse(values.to)))
    return undefined;
  return { input, csvQuery: new URLSearchParams(values).toString(), filtered: Object.keys(values).length > 0 };
}
