import { afterEach, expect, test, vi } from "vitest";
import { newTeam } from "@/e2e/support/catalog";
import { useDatabase } from "@/e2e/support/database";
import { startToolServer } from "@/e2e/support/tool-server";
import { tryProvider } from "@/lib/planners/try-provider";
import { currentAuthority } from "../authority";
import { adoptEnvironmentKey, listEnvironmentKeys } from "./environment-keys";
import { createProvider } from "./providers";

useDatabase();
afterEach(() => void vi.unstubAllEnvs());

test("a key in the server's environment is offered to the first workspace's owner alone", async () => {
  const [first, second] = [await newTeam(), await newTeam()];
  const environment = { OPENAI_API_KEY: "sk-from-env", OPENAI_BASE_URL: "", ANTHROPIC_API_KEY: "for-a-gateway", ANTHROPIC_BASE_URL: "https://gateway.example.com", GEMINI_API_KEY: "", GOOGLE_GENERATIVE_AI_API_KEY: "" };
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  const variable = "OPENAI_API_KEY";
  expect(await Promise.all([first.owner, first.builder, second.owner].map(listEnvironmentKeys))).toEqual([[{ kind: "openai", variable }], [], []]);
  await expect(adoptEnvironmentKey(second.owner, { variable })).rejects.toMatchObject({ status: 404 });
  await expect(adoptEnvironmentKey(first.owner, { variable: "DATABASE_URL" })).rejects.toMatchObject({ status: 404 });
  await adoptEnvironmentKey(first.owner, { variable });
  expect((await currentAuthority(first.owner.workspaceId)).providers.get("openai")?.credentials).toEqual({ apiKey: "sk-from-env" });
  expect(await listEnvironmentKeys(first.owner)).toEqual([]);
});

test("a connection test sends a stored key only to its own origin, and never shows it", async () => {
  const { builder } = await newTeam();
  const [home, elsewhere] = [await startToolServer(), await startToolServer()];
  const apiKey = "sk-stored-7c1e55aa";
  const provider = { name: "local", kind: "openai-compatible", baseUrl: home.url, prices: {} } as const;
  await createProvider(builder, { ...provider, apiKey });
  home.on("/models", { status: 400, body: { error: { message: `Unknown key ${apiKey}` } } });
  const { ok, message } = await tryProvider(builder, { provider });
  await tryProvider(builder, { provider: { ...provider, baseUrl: elsewhere.url } });
  await Promise.all([home.close(), elsewhere.close()]);
  expect([ok, message.includes("Unknown key [secret]")]).toEqual([false, true]);
  expect([...home.hits(), ...elsewhere.hits()].map(({ headers }) => headers.authorization)).toEqual([`Bearer ${apiKey}`, undefined]);
});
