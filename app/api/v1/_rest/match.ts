import { AppError } from "@/lib/base/errors";
import { API_LIMITS } from "@/lib/base/limits/access";
import type { Route } from "./route";

export interface Match {
  route: Route;
  params: Record<string, string>;
}

const isParam = (part: string): boolean => part.startsWith("{");

function decodePart(part: string): string {
  let text: string;
  try {
    text = decodeURIComponent(part);
  } catch {
    throw new AppError("invalid", "The path has a broken percent-escape.");
  }
  if (text.includes("\0")) throw new AppError("invalid", "The path holds a NUL character.");
  if (text.length > API_LIMITS.pathPartChars) {
    throw new AppError("invalid", `A part of the path is longer than ${API_LIMITS.pathPartChars} characters.`);
  }
  return text;
}

/** Gives the function that finds a path's routes, of any method. `/runs/export` comes before `/runs/{id}`. */
export function createMatcher(routes: Route[]): (path: string) => Match[] {
  const patterns = routes
    .map((route) => ({ route, parts: route.path.split("/").slice(1) }))
    .sort((a, b) => a.parts.filter(isParam).length - b.parts.filter(isParam).length);
  const byFirstPart = Map.groupBy(patterns, ({ parts }) => parts[0]);
  return (path) => {
    const given = path.split("/").slice(1).map(decodePart);
    return (byFirstPart.get(given[0]) ?? [])
      .filter(
        ({ parts }) => parts.length === given.length && parts.every((part, i) => isParam(part) || part === given[i]),
      )
      .map(({ route, parts }) => ({
        route,
        params: Object.fromEntries(
          parts.flatMap((part, i) => (isParam(part) ? [[part.slice(1, -1), given[i] ?? ""]] : [])),
        ),
      }));
  };
}

/** An empty value counts as absent, and a repeated name gives a list. */
export function queryOf(search: URLSearchParams): Record<string, string | string[]> {
  const query = new Map<string, string | string[]>();
  for (const [name, value] of search) {
    if (`${name}${value}`.includes("\0")) throw new AppError("invalid", "The query holds a NUL character.");
    const earlier = query.get(name);
    if (value) query.set(name, earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(query);
}
