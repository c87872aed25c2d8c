import { useEffect } from "react";
import { loadAfresh } from "./load-afresh";

/** A browser's tabs share one sign-in. A tab left on another workspace would show one and act on the other. */
export function useOneWorkspace(workspaceId: string): void {
  useEffect(() => {
    const tabs = new BroadcastChannel("reins-workspace");
    tabs.addEventListener("message", ({ data }) => {
      if (data !== workspaceId) void loadAfresh();
    });
    tabs.postMessage(workspaceId);
    return () => tabs.close();
  }, [workspaceId]);
}
