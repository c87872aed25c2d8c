/** Bounds on what a workspace configures. */
export const CATALOG_LIMITS = {
  /** Providers, connections, policies or agents in one manifest, each. */
  itemsPerManifest: 500,
  /** A manifest file, before it is parsed. */
  manifestBytes: 8 * 1024 * 1024,
  /** How deeply a manifest or a listed tool nests. */
  depth: 64,
  /** How often one YAML anchor is expanded, counting the aliases inside it. */
  yamlAliases: 1000,
  /** Anchors and aliases that are written in one YAML document. */
  yamlReferences: 20_000,
  /** The tokens of a YAML document: about 220,000 lines. `reins apply` takes as many as its heap holds. */
  yamlTokens: 1_000_000,
  /** How deeply a YAML document nests. */
  yamlDepth: 200,
  /** The tools of one connection. */
  toolsPerConnection: 5000,
  /** A tool's name, as a server lists it. */
  toolNameChars: 200,
  /** A tool's description, as it is stored. */
  toolDescriptionChars: 20_000,
  /** One tool as a server lists it, as JSON. */
  toolListingChars: 200_000,
  /** Tags or labels on one tool or connection. */
  marks: 50,
  /** The headers that are configured in one place. */
  headers: 50,
  /** One credential. */
  secretChars: 16_384,
  /** An address or a path. */
  urlChars: 2000,
  /** The template of a card's summary. */
  summaryChars: 300,
  /** One argument, where a summary quotes it. */
  summaryValueChars: 80,
  /** The longest timeout that a tool may have. */
  timeoutSeconds: 3600,
  /** The most retries that a tool may have. */
  retries: 10,
  /** The models with a price at one provider. */
  pricedModels: 500,
  // Servers asked for their tools at the same time.
  parallelDiscoveries: 8,
  /** How many of a workspace's newest calls are searched for when each tool was last used. */
  recentCalls: 20_000,
} as const;
