import { setWorkspaceStopped, stopSwitchSchema } from "@/lib/runs/actions/stop-workspace";
import { defineRoute } from "../_rest/route";

export const stopRoute = defineRoute({
  method: "PUT",
  path: "/workspace/stop",
  summary: "Set the stop switch",
  description: "While it is on, nothing is dispatched and runs wait on `pause`. Only owners lift it.",
  auth: "stop",
  body: stopSwitchSchema,
  response: stopSwitchSchema,
  handle: ({ actor, body }) => setWorkspaceStopped(actor, body),
});
