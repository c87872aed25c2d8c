import type { Route } from "../_rest/route";
import { manifestRoutes } from "./manifest";
import { runnerRoutes } from "./runners";
import { systemRoutes } from "./system";
import { memberRoutes, workspaceRoutes } from "./team";
import { tokenRoutes } from "./tokens";

/** Every REST route, under its heading in the API reference. */
export const routeTable: Record<string, Route[]> = {
  Manifest: manifestRoutes,
  Runners: runnerRoutes,
  Workspace: workspaceRoutes,
  Members: memberRoutes,
  Tokens: tokenRoutes,
  System: systemRoutes(() => routeTable),
};
