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
