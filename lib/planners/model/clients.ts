import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogle } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4StreamPart } from "@ai-sdk/provider";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import { serverOutbound } from "@/lib/base/outbound/dispatcher";
import { fetchThrough } from "@/lib/base/outbound/fetch";
import type { LiveProvider } from "@/lib/catalog/authority-types";
import { headersAmong } from "@/lib/catalog/connections/headers";
import { refuseWebPage } from "../failure";
import { askCompatible } from "./compatible/client";

/** A model at a provider. `model` is the two together, as an agent names them. */
export interface ModelTarget {
  model: string;
  modelId: string;
  provider: LiveProvider;
}

export type ModelClient = (options: LanguageModelV4CallOptions) => AsyncIterable<LanguageModelV4StreamPart>;

const DEFAULT_REGION = "us-east-1";

/** Otherwise OpenAI keeps each response, and history is sent as references to its copy. */
export const PROVIDER_OPTIONS = { openai: { store: false } };

export function baseUrlOf({ kind, baseUrl, region = DEFAULT_REGION }: LiveProvider): string {
  if (baseUrl) return baseUrl.replace(/(?<!\/)\/+$/, "");
  if (kind === "anthropic" || kind === "claude-managed") return "https://api.anthropic.com/v1";
  if (kind === "google") return "https://generativelanguage.googleapis.com/v1beta";
  if (kind === "bedrock") return `https://bedrock-runtime.${region}.amazonaws.com`;
  if (kind === "openai" || kind === "openai-agents") return "https://api.openai.com/v1";
  throw new Error("It has no base URL.");
}

/** A redirect is not followed, because it would carry the key and the prompt to wherever it points. */
function boundedFetch(successBytes: number): typeof fetch {
  const maxBytesOf = (status: number): number => (status < 300 ? successBytes : PLANNER_LIMITS.answerBytes);
  return (input, init) => fetchThrough(serverOutbound(), maxBytesOf)(input, { ...init, redirect: "manual" });
}

export const providerFetch = boundedFetch(PLANNER_LIMITS.answerBytes);
export const streamFetch = boundedFetch(PLANNER_LIMITS.streamBytes);

/** Adds a provider's `headers` to each request. They replace any of the same name. */
export function withHeadersOf({ credentials }: LiveProvider, inner: typeof fetch): typeof fetch {
  const own = headersAmong(credentials);
  return (input, init) =>
    inner(input, { ...init, headers: { ...Object.fromEntries(new Headers(init?.headers)), ...own } });
}

function throughSdk(model: LanguageModelV4): ModelClient {
  return async function* (options) {
    const { stream, response } = await model.doStream(options);
    refuseWebPage(response?.headers?.["content-type"]);
    yield* stream;
  };
}

/** Every setting is given, even if empty: the SDKs fill a missing one from the environment, which is the operator's. */
function connect(provider: LiveProvider, modelId: string): ModelClient {
  const { apiKey = "", accessKeyId = "", secretAccessKey = "", sessionToken } = provider.credentials;
  const settings = { baseURL: baseUrlOf(provider), apiKey, fetch: withHeadersOf(provider, streamFetch) };
  switch (provider.kind) {
    case "openai":
      return throughSdk(createOpenAI(settings).responses(modelId));
    case "anthropic":
      return throughSdk(createAnthropic(settings)(modelId));
    case "google":
      return throughSdk(createGoogle(settings)(modelId));
    case "bedrock": {
      const region = provider.region ?? DEFAULT_REGION;
      return throughSdk(
        createAmazonBedrock({ ...settings, region, accessKeyId, secretAccessKey, sessionToken })(modelId),
      );
    }
    case "openai-compatible": {
      const usual = { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
      const headers = { ...usual, ...Object.fromEntries(new Headers(headersAmong(provider.credentials))) };
      const model = { url: new URL(`${settings.baseURL}/chat/completions`), headers, modelId };
      return (options) => askCompatible(model, options);
    }
    case "openai-agents":
    case "claude-managed":
      throw new Error("A managed harness is not asked like a model.");
  }
}

const clients = new WeakMap<LiveProvider, Map<string, ModelClient>>();

export function clientFor({ provider, modelId }: Omit<ModelTarget, "model">): ModelClient {
  const byModel = clients.get(provider) ?? new Map<string, ModelClient>();
  const client = byModel.get(modelId) ?? connect(provider, modelId);
  clients.set(provider, byModel.set(modelId, client));
  return client;
}
