import { z } from "zod";
import { ACCESS_LIMITS } from "@/lib/base/limits/access";
import { AUDIT_LIMITS } from "@/lib/base/limits/audit";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { displayNameSchema, roleSchema } from "./fields";

/** What owners can set for a workspace. A stored value is read through this, so a new key needs a default. */
export const workspaceSettingsSchema = z.strictObject({
  /** What all runs together may spend on models in a calendar month (UTC). */
  monthlyBudgetUsd: z.number().min(0).max(FIELD_LIMITS.monthlyBudgetUsd).optional(),
  /** A session is erased once this many days have passed since its last run ended. */
  retentionDays: z.int().min(1).max(AUDIT_LIMITS.retentionDays).optional(),
  /** Whether a change that loosens a policy needs a second person. */
  reviewLoosening: z.boolean().optional(),
  /** Members can enter in the browser only after a single sign-on. */
  ssoRequired: z.boolean().optional(),
  /** Whoever signs in with one of these groups becomes a member, with its role. */
  ssoRoles: z
    .array(z.strictObject({ group: displayNameSchema, role: roleSchema }))
    .max(ACCESS_LIMITS.ssoMappings)
    .optional(),
});

export type WorkspaceSettings = z.output<typeof workspaceSettingsSchema>;
