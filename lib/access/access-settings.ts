import { z } from "zod";
import { invalidInput, issuesOf } from "@/lib/base/errors";
import { DEFAULT_QUOTAS, RATES } from "@/lib/base/limits/access";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { processWide } from "@/lib/base/process-wide";

export interface SsoSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** What the sign-in button calls the provider. */
  name: string;
  scopes: string;
  groupsClaim: string;
  /** Takes an email address from the provider even without `email_verified`. */
  trustEmails: boolean;
}

export interface AccessSettings {
  sso: SsoSettings | undefined;
  openSignUp: boolean;
  quotas: Record<keyof typeof DEFAULT_QUOTAS, number>;
  apiRequestsPerMinute: number;
}

const count = (fallback: number): z.ZodType<number> =>
  z.coerce.number().int().min(1).max(FIELD_LIMITS.quota).default(fallback);

const environmentSchema = z
  .object({
    REINS_OIDC_ISSUER: z.url({ protocol: /^https?$/ }).optional(),
    REINS_OIDC_CLIENT_ID: z.string().default(""),
    REINS_OIDC_CLIENT_SECRET: z.string().default(""),
    REINS_OIDC_NAME: z.string().default("single sign-on"),
    REINS_OIDC_SCOPES: z.string().default("openid email profile"),
    REINS_OIDC_GROUPS_CLAIM: z.string().default("groups"),
    REINS_OIDC_TRUST_EMAILS: z.stringbool().default(false),
    REINS_SIGN_UP: z.enum(["closed", "open"]).default("closed"),
    REINS_QUOTA_RUNS_PER_DAY: count(DEFAULT_QUOTAS.runsPerDay),
    REINS_QUOTA_ACTIVE_RUNS: count(DEFAULT_QUOTAS.activeRuns),
    REINS_QUOTA_MEMBERS: count(DEFAULT_QUOTAS.members),
    REINS_QUOTA_WORKSPACES: count(DEFAULT_QUOTAS.workspaces),
    REINS_API_RATE: count(RATES.apiRequests.max),
  })
  .refine((env) => !env.REINS_OIDC_ISSUER || (env.REINS_OIDC_CLIENT_ID && env.REINS_OIDC_CLIENT_SECRET), {
    path: ["REINS_OIDC_ISSUER"],
    message: "Set REINS_OIDC_CLIENT_ID and REINS_OIDC_CLIENT_SECRET too.",
  });

function parse(environment: Record<string, string | undefined>): AccessSettings {
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const { data: env, error } = environmentSchema.safeParse(given);
  if (error) throw invalidInput(issuesOf(error));
  const sso = {
    clientId: env.REINS_OIDC_CLIENT_ID,
    clientSecret: env.REINS_OIDC_CLIENT_SECRET,
    name: env.REINS_OIDC_NAME,
    scopes: env.REINS_OIDC_SCOPES,
    groupsClaim: env.REINS_OIDC_GROUPS_CLAIM,
    trustEmails: env.REINS_OIDC_TRUST_EMAILS,
  };
  return {
    sso: env.REINS_OIDC_ISSUER ? { ...sso, issuer: env.REINS_OIDC_ISSUER } : undefined,
    openSignUp: env.REINS_SIGN_UP === "open",
    quotas: {
      runsPerDay: env.REINS_QUOTA_RUNS_PER_DAY,
      activeRuns: env.REINS_QUOTA_ACTIVE_RUNS,
      members: env.REINS_QUOTA_MEMBERS,
      workspaces: env.REINS_QUOTA_WORKSPACES,
    },
    apiRequestsPerMinute: env.REINS_API_RATE,
  };
}

const held = processWide<{ settings?: AccessSettings }>("accessSettings", () => ({}));

/** Reads the environment, and throws an error that names any setting at fault. */
export function loadAccessSettings(environment: Record<string, string | undefined> = process.env): AccessSettings {
  return (held.settings = parse(environment));
}

export function accessSettings(): AccessSettings {
  return held.settings ?? loadAccessSettings();
}
