import type { Things } from "./things";

export const skillOf = (t: Things) => ({ name: t.name(), description: "How to greet.", body: "Say hello." });

export const triggerOf = (t: Things) => ({
  name: t.name(),
  kind: "schedule",
  agent: "main",
  cron: "0 9 * * *",
  input: "Report.",
});

export async function memoryOf(t: Things) {
  const key = t.name();
  await t.api("PUT", `/agents/main/memories/${key}`, { text: "Be brief." });
  return key;
}

export const caseOf = async (t: Things) => (await t.api("POST", "/cases", { runId: t.finishedRun })).id;

export async function evaluationOf(t: Things) {
  await caseOf(t);
  return (await t.api("POST", "/agents/main/evaluations", {})).id;
}
