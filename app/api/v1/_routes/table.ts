import type { Route } from "../_rest/route";
import { manifestRoutes } from "./manifest";
import { runnerRoutes } from "./runners";
import { systemRoutes } from "./system";
import { memberRoutes, workspaceRoutes } from "./team";
import { tokenRoutes } from "./tokens";
import { notificationRoutes } from "./notifications";

/** Every REST route, under its heading in the API reference. */
export const routeTable: Record<string, Route[]> = {
  Manifest: manifestRoutes,
  Runners: runnerRoutes,
  Workspace: workspaceRoutes,
  Members: memberRoutes,
  Notifications: notificationRoutes,
  Tokens: tokenRoutes,
  System: systemRoutes(() => routeTable),
};
