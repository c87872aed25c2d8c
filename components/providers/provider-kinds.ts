import type { ProviderKind } from "@/lib/catalog/authority-types";

export const PROVIDER_LABELS: Record<ProviderKind, string> = {
  openai: "OpenAI",
  anthropic: "Anthropic",
  google: "Google Gemini",
  bedrock: "Amazon Bedrock",
  "openai-compatible": "OpenAI-compatible server",
  "openai-agents": "OpenAI Agents (managed harness)",
  "claude-managed": "Claude Managed Agents (managed harness)",
};
