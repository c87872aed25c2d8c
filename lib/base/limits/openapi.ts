/** Bounds on importing an OpenAPI document. */
export const OPENAPI_LIMITS = {
  /** A document. GitHub's has 13 MB. */
  documentBytes: 15_000_000,
  /** A document in YAML, which is far slower to parse than JSON. */
  yamlChars: 8_000_000,
  /** How deeply a document in JSON nests. */
  depth: 200,
  /** Fetching a document from its address. */
  fetchMs: 30_000,
  /** The operations in one document. */
  operations: 5_000,
  /** References in a row, or levels of `allOf`. */
  referenceHops: 20,
  /** Named schemas that one tool takes in. Those further from its arguments accept any value. */
  definitionsPerTool: 40,
  /** Schemas, nested ones included, that are read for one tool. */
  schemasPerTool: 5_000,
  /** All of a document's tools, as JSON. Many tools can repeat one large schema. */
  toolsChars: 50_000_000,
  /** A tool's description, which the model reads at every step. */
  descriptionChars: 1_000,
  /** The description of one argument. */
  helpChars: 400,
  /** The name of a tool or an argument: the most that all providers take. */
  nameChars: 64,
} as const;
