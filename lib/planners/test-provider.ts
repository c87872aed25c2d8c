import { z } from "zod";
import { clock } from "@/lib/base/clock";
import { jsonOrText } from "@/lib/base/json";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import { isManagedKind, type LiveProvider } from "@/lib/catalog/authority-types";
import { describeFailure, refusalIn } from "./failure";
import { connectHarness } from "./managed/connect";
import { harnessError } from "./managed/harness";
import { baseUrlOf, clientFor, PROVIDER_OPTIONS, providerFetch, withHeadersOf } from "./model/clients";
import type { Dialect } from "./model/compatible/client";
import { formConcession } from "./model/concessions";

export interface ProviderTest {
  ok: boolean;
  message: string;
  /** Those that the provider lists, if it does. */
  models: string[];
}

const listSchema = z.union([
  z.object({ data: z.array(z.object({ id: z.string() })) }).transform(({ data }) => data.map(({ id }) => id)),
  z.array(z.object({ id: z.string() })).transform((models) => models.map(({ id }) => id)),
  z
    .object({ models: z.array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()) })) })
    .transform(({ models }) =>
      models
        .filter((model) => model.supportedGenerationMethods.includes("generateContent"))
        .map(({ name }) => name.replace(/^models\//, "")),
    ),
]);

const errorSchema = z.object({ error: z.object({ message: z.string() }) });

function listRequest({ kind, credentials: { apiKey = "" } }: LiveProvider): [string, Record<string, string>] {
  const page = PLANNER_LIMITS.listedModels;
  if (kind === "anthropic" || kind === "claude-managed")
    return [`?limit=${page}`, { "x-api-key": apiKey, "anthropic-version": "2023-06-01" }];
  if (kind === "google") return [`?pageSize=${page}`, { "x-goog-api-key": apiKey }];
  return ["", apiKey ? { authorization: `Bearer ${apiKey}` } : {}];
}

async function listModels(provider: LiveProvider): Promise<string[]> {
  const [query, headers] = listRequest(provider);
  const signal = AbortSignal.timeout(PLANNER_LIMITS.testMs);
  const response = await withHeadersOf(provider, providerFetch)(`${baseUrlOf(provider)}/models${query}`, {
    headers,
    signal,
  });
  const body = jsonOrText(await response.text());
  if (!response.ok) {
    const hint = response.status === 404 ? "Check the base URL, which usually ends in /v1." : response.statusText;
    const message = errorSchema.safeParse(body).data?.error.message ?? hint;
    throw Object.assign(new Error(message), { statusCode: response.status });
  }
  const models = listSchema.safeParse(body).data;
  if (!models) throw new Error("Its answer is not a list of models. Check the base URL, which usually ends in /v1.");
  return models.slice(0, PLANNER_LIMITS.listedModels).sort();
}

/** Why the model could not answer one word, if it could not. */
async function tryModel(provider: LiveProvider, modelId: string, dialect: Dialect = {}): Promise<string | undefined> {
  const abortSignal = AbortSignal.timeout(PLANNER_LIMITS.testMs);
  try {
    // It streams, as a run does. OpenAI refuses a limit below 16 tokens.
    const parts = clientFor({ provider, modelId })({
      prompt: [{ role: "user", content: [{ type: "text", text: "Reply with OK." }] }],
      maxOutputTokens: 16,
      providerOptions: { ...PROVIDER_OPTIONS, compatible: { dialect: { ...dialect } } },
      abortSignal,
    });
    let answered = false;
    for await (const part of parts) {
      if (part.type === "error" && !answered) throw part.error;
      answered ||= part.type.endsWith("-delta") || (part.type === "finish" && Boolean(part.finishReason.raw));
    }
    abortSignal.throwIfAborted();
    return answered ? undefined : describeFailure("Its answer was empty.", provider).reason;
  } catch (error) {
    if (abortSignal.aborted) return `${modelId} did not answer in ${PLANNER_LIMITS.testMs / 1000} s.`;
    const change = formConcession(refusalIn(error).words, dialect);
    return change ? tryModel(provider, modelId, { ...dialect, ...change }) : describeFailure(error, provider).reason;
  }
}

/** Looks for a session that does not exist, which tests the key's access and creates nothing. */
async function testHarness(provider: LiveProvider, models: string[]): Promise<ProviderTest> {
  try {
    const harness = await connectHarness(provider, AbortSignal.timeout(PLANNER_LIMITS.testMs));
    await harness.find("none", clock.date());
    return { ok: true, message: "Connected, and the key can list sessions. No model was asked.", models };
  } catch (error) {
    return { ok: false, message: describeFailure(harnessError(error), provider).reason, models };
  }
}

/** Lists a provider's models and, given one, asks it for a word, which costs a few tokens. Never throws. */
export async function testProvider(provider: LiveProvider, modelId?: string): Promise<ProviderTest> {
  // Bedrock lists its models on another service, under another permission.
  const listing: ProviderTest =
    provider.kind === "bedrock"
      ? { ok: false, message: "Name a model to test Bedrock with.", models: [] }
      : await listModels(provider).then(
          (models) => ({ ok: true, message: `Connected. Models offered: ${models.length}.`, models }),
          (error: unknown) => ({ ok: false, message: describeFailure(error, provider).reason, models: [] }),
        );
  if (isManagedKind(provider.kind)) return testHarness(provider, listing.models);
  if (!modelId) return listing;
  const fault = await tryModel(provider, modelId);
  return { ok: !fault, message: fault ?? `Connected, and ${modelId} answered.`, models: listing.models };
}
