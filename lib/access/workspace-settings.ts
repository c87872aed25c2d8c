import { z } from "zod";

/** What owners can set for a workspace. A stored value is read through this, so a new key needs a default. */
export const workspaceSettingsSchema = z.strictObject({
  /** What all runs together may spend on models in a calendar month (UTC). */
  monthlyBudgetUsd: z.number().min(0).max(1e9).optional(),
});

export type WorkspaceSettings = z.output<typeof workspaceSettingsSchema>;
