import { headers } from "next/headers";
import { forbidden, notFound, redirect } from "next/navigation";
import { cache } from "react";
import { type Actor, type Permission, can } from "@/lib/access/actor";
import { followLink } from "@/lib/access/follow-link";
import type { Viewer } from "@/lib/access/viewer";
import { isAppError } from "@/lib/base/errors";
import { enterShare } from "@/lib/base/fair-share";
import { viewerFromCookie } from "./cookie";
import { PATH_HEADER, signInPath } from "./return-path";

/** A page that only refreshes itself must not pull the person back from a workspace that they have switched to. */
function opensLink(request: Pick<Headers, "get">): boolean {
  const afterSignIn = URL.parse(request.get("referer") ?? "")?.pathname === "/sign-in";
  return afterSignIn || request.get("accept")?.includes("text/html") === true;
}

/** Looked up once for each render, however many layouts and pages ask. */
export const currentViewer = cache(async (): Promise<Viewer | undefined> => {
  const request = await headers();
  const viewer = await viewerFromCookie(request.get("cookie"));
  return viewer && opensLink(request) ? followLink(viewer, request.get(PATH_HEADER) ?? "") : viewer;
});

/** Sends a stranger to sign in, and back to this address afterwards. */
export async function requireViewer(): Promise<Viewer> {
  return (await currentViewer()) ?? redirect(signInPath((await headers()).get(PATH_HEADER)));
}

/** The signed-in person with the workspace that they are looking at. */
export async function requireMember(): Promise<Required<Viewer>> {
  const { actor, workspace, ...viewer } = await requireViewer();
  if (!actor || !workspace) redirect("/workspaces");
  return { ...viewer, actor, workspace };
}

/** Every page calls this itself, because a layout does not run again on each navigation. */
export async function requireActor(permission: Permission = "read"): Promise<Actor> {
  const countAgainst = enterShare();
  const { actor } = await requireMember();
  countAgainst(actor.workspaceId);
  if (!can(actor, permission)) forbidden();
  return actor;
}

/** Awaits a use case for a page, and shows the "not found" or "not permitted" page if it refuses. */
export async function orErrorPage<Value>(loading: Promise<Value>): Promise<Value> {
  try {
    return await loading;
  } catch (error) {
    if (isAppError(error) && error.code === "not_found") notFound();
    if (isAppError(error) && error.code === "forbidden") forbidden();
    throw error;
  }
}
