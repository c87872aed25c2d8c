"use client";

import { useEffect, useEffectEvent, useState } from "react";
import { saveDraftAction } from "@/app/(dashboard)/agents/actions";
import { type ActionStatus, useAction } from "@/components/ui/use-action";
import type { AgentConfig } from "@/lib/catalog/agent-config";

const PAUSE_MS = 700;

export interface Draft {
  config: AgentConfig;
  change: (patch: Partial<AgentConfig>) => void;
  /** Whether the server lacks some of the edits. */
  unsaved: boolean;
  status: ActionStatus;
  /** For a caller that saves `config` by other means. */
  markSaved: (config: AgentConfig) => void;
  /** Starts again from what the server has. */
  restart: (config: AgentConfig) => void;
}

/** An agent's settings while they are edited, saved as its draft after each pause and on leaving. */
export function useDraft(initial: AgentConfig): Draft {
  const [config, setConfig] = useState(initial);
  const [saved, markSaved] = useState(initial);
  const save = useAction(async (sent: AgentConfig) => {
    const result = await saveDraftAction(sent);
    if (result.ok) markSaved(sent);
    return result;
  });
  const unsaved = config !== saved;

  const saveNow = useEffectEvent(() => {
    if (unsaved) save.run(config);
  });
  useEffect(() => {
    const timer = setTimeout(() => saveNow(), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [config]);
  useEffect(() => () => saveNow(), []);
  useEffect(() => {
    const warn = (event: BeforeUnloadEvent): void => event.preventDefault();
    if (unsaved) window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [unsaved]);

  return {
    config,
    unsaved,
    markSaved,
    status: save,
    change: (patch) => setConfig((current) => ({ ...current, ...patch })),
    restart(next) {
      setConfig(next);
      markSaved(next);
      save.reset();
    },
  };
}
