/** Set by `proxy.ts`, because a server component cannot see the address that it renders. */
export const PATH_HEADER = "x-reins-path";

const SELF = "http://reins.invalid";

/** Where to go after signing in: always a path of this site, whatever the link said. */
export function returnPath(next: unknown): string {
  const url = typeof next === "string" ? URL.parse(next, SELF) : null;
  return url?.origin === SELF && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}

export function signInPath(next: unknown): string {
  const path = returnPath(next);
  return path === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(path)}`;
}
