import type { Job } from "@/lib/db/jobs";

export interface Service {
  stop(): Promise<void>;
}

/** The pg-boss jobs that every worker takes, the periodic ones included. */
export const JOBS: Job<never>[] = [];

/** The loops that every worker keeps going. */
export const SERVICES: (() => Service)[] = [];
