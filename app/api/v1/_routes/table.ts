import type { Route } from "../_rest/route";
import { manifestRoutes } from "./manifest";
import { runnerRoutes } from "./runners";
import { systemRoutes } from "./system";
import { tokenRoutes } from "./tokens";

/** Every REST route, under its heading in the API reference. */
export const routeTable: Record<string, Route[]> = {
  Manifest: manifestRoutes,
  Runners: runnerRoutes,
  Tokens: tokenRoutes,
  System: systemRoutes(() => routeTable),
};
