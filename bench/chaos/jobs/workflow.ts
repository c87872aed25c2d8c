import type { Context, Job, Target } from "./job";

const stage = (kind: string, after: string[] = []) => ({
  id: kind,
  agent: "helper",
  after,
  input: `"Job ${kind}-" + input + "."`,
});

/** Two stages side by side, and one after both. Its input is the job's name. */
export const WORKFLOW = {
  name: "join",
  stages: [stage("allowed"), stage("idempotent"), stage("asked", ["allowed", "idempotent"])],
};

export function workflowJob({ deployment, ledger }: Context, shop: Target): Job {
  return {
    target: shop,
    turns: () => [],
    async start(job) {
      ledger.runs.set((await deployment.api.start(job, { workflow: WORKFLOW.name })).id, job);
    },
    setting: { workflows: [WORKFLOW] },
  };
}
