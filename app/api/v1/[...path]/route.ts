import { advanceRunsAfterRequests } from "@/app/_server/advance-after";
import { serveRoutes } from "../_rest/serve";
import { routeTable } from "../_routes/table";

advanceRunsAfterRequests();

const serve = serveRoutes(Object.values(routeTable).flat());

export { serve as DELETE, serve as GET, serve as PATCH, serve as POST, serve as PUT };
