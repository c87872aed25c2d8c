/** Bounds on what a workspace configures. */
export const CATALOG_LIMITS = {
  /** Providers, connections, policies or agents in one manifest, each. */
  itemsPerManifest: 500,
  /** A manifest file, before it is parsed. */
  manifestBytes: 8 * 1024 * 1024,
  /** How deeply a manifest or a listed tool nests. */
  depth: 64,
  /** YAML aliases in a manifest, each counted as often as it is expanded. */
  yamlAliases: 1000,
  toolsPerConnection: 5000,
  toolNameChars: 200,
  toolDescriptionChars: 20_000,
  /** One tool as a server lists it, as JSON. */
  toolListingChars: 200_000,
  /** Tags or labels on one tool or connection. */
  marks: 50,
  headers: 50,
  secretChars: 16_384,
  urlChars: 2000,
  summaryChars: 300,
  /** One argument, where a summary quotes it. */
  summaryValueChars: 80,
  timeoutSeconds: 3600,
  retries: 10,
  pricedModels: 500,
  /** Servers asked for their tools at the same time. */
  parallelDiscoveries: 8,
  /** How many of a workspace's newest calls are searched for when each tool was last used. */
  recentCalls: 20_000,
  /** Workspaces whose authority one process keeps in memory. */
  cachedAuthorities: 500,
  cachedAgentVersions: 5000,
} as const;
