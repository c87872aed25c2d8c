import { type PageQuery, pageQuerySchema } from "@/lib/base/page";

export interface SearchProps {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

/** The first value of a page's search parameter, unless it is empty. */
export async function searchValue({ searchParams }: SearchProps, name: string): Promise<string | undefined> {
  return [(await searchParams)[name]].flat()[0] || undefined;
}

/** A broken cursor gives the first page. */
export async function searchPage(props: SearchProps): Promise<PageQuery> {
  return pageQuerySchema.safeParse({ cursor: await searchValue(props, "cursor") }).data ?? pageQuerySchema.parse({});
}
