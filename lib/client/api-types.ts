// Generated from the OpenAPI document by `npm run client-types`.

export type PostRunsBody_Schema0 =
  | string
  | number
  | boolean
  | null
  | PostRunsBody_Schema0[]
  | {
      [k: string]: PostRunsBody_Schema0;
    };
export type PostApplyBody_Schema0 =
  | string
  | number
  | boolean
  | null
  | PostApplyBody_Schema0[]
  | {
      [k: string]: PostApplyBody_Schema0;
    };
export type PostApplyBody_Schema1 =
  | string
  | number
  | boolean
  | null
  | PostApplyBody_Schema11[]
  | {
      [k: string]: PostApplyBody_Schema11;
    };
export type PostApplyBody_Schema11 =
  | string
  | number
  | boolean
  | null
  | PostApplyBody_Schema11[]
  | {
      [k: string]: PostApplyBody_Schema11;
    };
export type PostApplyBody_Schema2 =
  | string
  | number
  | boolean
  | null
  | PostApplyBody_Schema2[]
  | {
      [k: string]: PostApplyBody_Schema2;
    };
export type PostApplyBody_Schema3 =
  | string
  | number
  | boolean
  | null
  | PostApplyBody_Schema3[]
  | {
      [k: string]: PostApplyBody_Schema3;
    };
export type PostAgentsBody_Schema0 =
  | string
  | number
  | boolean
  | null
  | PostAgentsBody_Schema0[]
  | {
      [k: string]: PostAgentsBody_Schema0;
    };
export type PostAgentsBody_Schema1 =
  | string
  | number
  | boolean
  | null
  | PostAgentsBody_Schema1[]
  | {
      [k: string]: PostAgentsBody_Schema1;
    };
export type PostAgentsAnswer_Schema0 =
  | string
  | number
  | boolean
  | null
  | PostAgentsAnswer_Schema0[]
  | {
      [k: string]: PostAgentsAnswer_Schema0;
    };
export type PostAgentsAnswer_Schema1 =
  | string
  | number
  | boolean
  | null
  | PostAgentsAnswer_Schema1[]
  | {
      [k: string]: PostAgentsAnswer_Schema1;
    };
export type GetAgentsByNameAnswer_Schema0 =
  | string
  | number
  | boolean
  | null
  | GetAgentsByNameAnswer_Schema0[]
  | {
      [k: string]: GetAgentsByNameAnswer_Schema0;
    };
export type GetAgentsByNameAnswer_Schema1 =
  | string
  | number
  | boolean
  | null
  | GetAgentsByNameAnswer_Schema1[]
  | {
      [k: string]: GetAgentsByNameAnswer_Schema1;
    };
export type PutAgentsByNameDraftBody_Schema0 =
  | string
  | number
  | boolean
  | null
  | PutAgentsByNameDraftBody_Schema0[]
  | {
      [k: string]: PutAgentsByNameDraftBody_Schema0;
    };
export type PutAgentsByNameDraftBody_Schema1 =
  | string
  | number
  | boolean
  | null
  | PutAgentsByNameDraftBody_Schema1[]
  | {
      [k: string]: PutAgentsByNameDraftBody_Schema1;
    };
export type PutAgentsByNameDraftAnswer_Schema0 =
  | string
  | number
  | boolean
  | null
  | PutAgentsByNameDraftAnswer_Schema0[]
  | {
      [k: string]: PutAgentsByNameDraftAnswer_Schema0;
    };
export type PutAgentsByNameDraftAnswer_Schema1 =
  | string
  | number
  | boolean
  | null
  | PutAgentsByNameDraftAnswer_Schema1[]
  | {
      [k: string]: PutAgentsByNameDraftAnswer_Schema1;
    };
export type GetAgentsByNameVersionsAnswer_Schema0 =
  | string
  | number
  | boolean
  | null
  | GetAgentsByNameVersionsAnswer_Schema0[]
  | {
      [k: string]: GetAgentsByNameVersionsAnswer_Schema0;
    };
export type GetAgentsByNameVersionsAnswer_Schema1 =
  | string
  | number
  | boolean
  | null
  | GetAgentsByNameVersionsAnswer_Schema1[]
  | {
      [k: string]: GetAgentsByNameVersionsAnswer_Schema1;
    };
export type PostGatewayCallsAnswer =
  | {
      status: "released";
      invocationId: string;
      /**
       * Run the tool with exactly these. They are given only once.
       */
      arguments: {
        [k: string]: unknown;
      };
      /**
       * Whether a person changed them.
       */
      edited: boolean;
      authorizedBy: "policy" | "approval" | "grant";
    }
  | {
      status: "pending";
      invocationId: string;
    }
  | {
      status: "refused";
      invocationId: string;
      reason: string;
    };
export type PostGatewayCallsByIdReleaseAnswer =
  | {
      status: "released";
      invocationId: string;
      /**
       * Run the tool with exactly these. They are given only once.
       */
      arguments: {
        [k: string]: unknown;
      };
      /**
       * Whether a person changed them.
       */
      edited: boolean;
      authorizedBy: "policy" | "approval" | "grant";
    }
  | {
      status: "pending";
      invocationId: string;
    }
  | {
      status: "refused";
      invocationId: string;
      reason: string;
    };
export type PostTriggersBody =
  | {
      name: string;
      agent: string;
      paused?: boolean;
      kind: "schedule";
      cron: string;
      timeZone?: string;
      input: string;
    }
  | {
      name: string;
      agent: string;
      paused?: boolean;
      kind: "webhook";
      auth?:
        | ("bearer" | "github" | "zendesk")
        | {
            /**
             * Holds the signature.
             */
            header: string;
            /**
             * Stands before the signature.
             */
            prefix?: string;
            algorithm?: "sha256" | "sha512" | "sha1";
            encoding?: "hex" | "base64";
            /**
             * Its value is signed in front of the body, and must be recent.
             */
            timestampHeader?: string;
          };
      /**
       * The bearer token or the signing secret. Left out, the stored one is kept.
       */
      secret?: string | null;
      /**
       * CEL. A request for which it is false starts nothing.
       */
      filter?: string;
      /**
       * CEL. By default, the body.
       */
      input?: string;
      /**
       * CEL. Requests with the same key start one run.
       */
      key?: string;
      /**
       * CEL. Requests with the same value share a session.
       */
      session?: string;
    };
export type PutTriggersByNameBody =
  | {
      name: string;
      agent: string;
      paused?: boolean;
      kind: "schedule";
      cron: string;
      timeZone?: string;
      input: string;
    }
  | {
      name: string;
      agent: string;
      paused?: boolean;
      kind: "webhook";
      auth?:
        | ("bearer" | "github" | "zendesk")
        | {
            /**
             * Holds the signature.
             */
            header: string;
            /**
             * Stands before the signature.
             */
            prefix?: string;
            algorithm?: "sha256" | "sha512" | "sha1";
            encoding?: "hex" | "base64";
            /**
             * Its value is signed in front of the body, and must be recent.
             */
            timestampHeader?: string;
          };
      /**
       * The bearer token or the signing secret. Left out, the stored one is kept.
       */
      secret?: string | null;
      /**
       * CEL. A request for which it is false starts nothing.
       */
      filter?: string;
      /**
       * CEL. By default, the body.
       */
      input?: string;
      /**
       * CEL. Requests with the same key start one run.
       */
      key?: string;
      /**
       * CEL. Requests with the same value share a session.
       */
      session?: string;
    };
export type PostAgentsByNameEvaluationsBody_Schema0 =
  | string
  | number
  | boolean
  | null
  | PostAgentsByNameEvaluationsBody_Schema0[]
  | {
      [k: string]: PostAgentsByNameEvaluationsBody_Schema0;
    };
export type PostAgentsByNameEvaluationsBody_Schema1 =
  | string
  | number
  | boolean
  | null
  | PostAgentsByNameEvaluationsBody_Schema1[]
  | {
      [k: string]: PostAgentsByNameEvaluationsBody_Schema1;
    };
export type PostAgentsByNameEvaluationsBody_Schema2 =
  | string
  | number
  | boolean
  | null
  | PostAgentsByNameEvaluationsBody_Schema2[]
  | {
      [k: string]: PostAgentsByNameEvaluationsBody_Schema2;
    };
export type PostAgentsByNameEvaluationsBody_Schema3 =
  | string
  | number
  | boolean
  | null
  | PostAgentsByNameEvaluationsBody_Schema31[]
  | {
      [k: string]: PostAgentsByNameEvaluationsBody_Schema31;
    };
export type PostAgentsByNameEvaluationsBody_Schema31 =
  | string
  | number
  | boolean
  | null
  | PostAgentsByNameEvaluationsBody_Schema31[]
  | {
      [k: string]: PostAgentsByNameEvaluationsBody_Schema31;
    };
export type PostConnectionsBody =
  | {
      name: string;
      /**
       * Rules see them in tool.tags, on every tool of the connection.
       *
       * @maxItems 50
       */
      tags?: string[];
      kind: "http";
      baseUrl: string;
      /**
       * Sends requests from this runner, to reach a private network.
       */
      runner?: string;
      /**
       * Stored as secrets. One that is left out keeps its value, and null removes it.
       */
      headers?: {
        [k: string]: string | null;
      };
      /**
       * @maxItems 5000
       */
      tools?: {
        name: string;
        description?: string;
        effect: "read" | "write" | "destructive";
        method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
        path: string;
        /**
         * A JSON Schema for the arguments.
         */
        input?: {
          [k: string]: unknown;
        };
        encoding?: "json" | "form";
        /**
         * Sent with every call. The model cannot set these.
         */
        fixed?: {
          [k: string]: unknown;
        };
        /**
         * Where arguments go, by name, when the method does not say.
         */
        placements?: {
          [k: string]: {
            /**
             * With body, the argument is the whole body.
             */
            in: "query" | "header" | "body";
            /**
             * Its name on the wire, if that differs.
             */
            name?: string;
            /**
             * Joins a list into one value, which otherwise repeats its name.
             */
            separator?: string;
          };
        };
        /**
         * The body's media type. Unless it is JSON, a text argument that is the whole body is sent as it is.
         */
        contentType?: string;
        /**
         * Writes a list in a form as a=1&a=2, instead of a[0]=1&a[1]=2.
         */
        repeatLists?: boolean;
        /**
         * @maxItems 50
         */
        tags?: string[];
        /**
         * Added to session.labels once the tool has run.
         *
         * @maxItems 50
         */
        labels?: string[];
        /**
         * Whether sending a call twice is harmless.
         */
        idempotent?: boolean;
        retries?: number;
        timeoutSeconds?: number;
        /**
         * How a call reads on a card, such as: Refund {amount:usd} on order {order}
         */
        summary?: string;
        precheck?: {
          /**
           * A read tool, whose result is shown on the card and read again at dispatch.
           */
          tool: string;
          args?: {
            [k: string]: string;
          };
          /**
           * The part that must not change. By default, the whole result.
           */
          watch?: string;
        };
      }[];
    }
  | {
      name: string;
      /**
       * Rules see them in tool.tags, on every tool of the connection.
       *
       * @maxItems 50
       */
      tags?: string[];
      kind: "mcp";
      url?: string;
      /**
       * Reaches the url from this runner, or starts the server on it.
       */
      runner?: string;
      /**
       * Instead of a url: a server in the runner's --mcp file.
       */
      server?: string;
      /**
       * Stored as secrets. One that is left out keeps its value, and null removes it.
       */
      headers?: {
        [k: string]: string | null;
      };
      /**
       * By tool name.
       */
      effects?: {
        [k: string]: "read" | "write" | "destructive";
      };
      /**
       * By tool name.
       */
      overrides?: {
        [k: string]: {
          description?: string;
          /**
           * Help for each parameter, by name.
           */
          parameters?: {
            [k: string]: string;
          };
          /**
           * @maxItems 50
           */
          tags?: string[];
          /**
           * Added to session.labels once the tool has run.
           *
           * @maxItems 50
           */
          labels?: string[];
          /**
           * Whether sending a call twice is harmless.
           */
          idempotent?: boolean;
          retries?: number;
          timeoutSeconds?: number;
          /**
           * How a call reads on a card, such as: Refund {amount:usd} on order {order}
           */
          summary?: string;
          precheck?: {
            /**
             * A read tool, whose result is shown on the card and read again at dispatch.
             */
            tool: string;
            args?: {
              [k: string]: string;
            };
            /**
             * The part that must not change. By default, the whole result.
             */
            watch?: string;
          };
        };
      };
    }
  | {
      name: string;
      /**
       * Rules see them in tool.tags, on every tool of the connection.
       *
       * @maxItems 50
       */
      tags?: string[];
      kind: "folder";
      /**
       * The runner whose --dir this is.
       */
      runner: string;
      /**
       * Commands find .git read-only and secret files hidden unless a call sets unguarded, and search skips both.
       */
      guarded?: boolean;
      /**
       * By tool name.
       */
      effects?: {
        [k: string]: "read" | "write" | "destructive";
      };
      /**
       * By tool name.
       */
      overrides?: {
        [k: string]: {
          description?: string;
          /**
           * Help for each parameter, by name.
           */
          parameters?: {
            [k: string]: string;
          };
          /**
           * @maxItems 50
           */
          tags?: string[];
          /**
           * Added to session.labels once the tool has run.
           *
           * @maxItems 50
           */
          labels?: string[];
          /**
           * Whether sending a call twice is harmless.
           */
          idempotent?: boolean;
          retries?: number;
          timeoutSeconds?: number;
          /**
           * How a call reads on a card, such as: Refund {amount:usd} on order {order}
           */
          summary?: string;
          precheck?: {
            /**
             * A read tool, whose result is shown on the card and read again at dispatch.
             */
            tool: string;
            args?: {
              [k: string]: string;
            };
            /**
             * The part that must not change. By default, the whole result.
             */
            watch?: string;
          };
        };
      };
    }
  | {
      name: string;
      /**
       * Rules see them in tool.tags, on every tool of the connection.
       *
       * @maxItems 50
       */
      tags?: string[];
      kind: "commands";
      /**
       * The runner whose named commands or functions these are.
       */
      runner: string;
      /**
       * By tool name.
       */
      effects?: {
        [k: string]: "read" | "write" | "destructive";
      };
      /**
       * By tool name.
       */
      overrides?: {
        [k: string]: {
          description?: string;
          /**
           * Help for each parameter, by name.
           */
          parameters?: {
            [k: string]: string;
          };
          /**
           * @maxItems 50
           */
          tags?: string[];
          /**
           * Added to session.labels once the tool has run.
           *
           * @maxItems 50
           */
          labels?: string[];
          /**
           * Whether sending a call twice is harmless.
           */
          idempotent?: boolean;
          retries?: number;
          timeoutSeconds?: number;
          /**
           * How a call reads on a card, such as: Refund {amount:usd} on order {order}
           */
          summary?: string;
          precheck?: {
            /**
             * A read tool, whose result is shown on the card and read again at dispatch.
             */
            tool: string;
            args?: {
              [k: string]: string;
            };
            /**
             * The part that must not change. By default, the whole result.
             */
            watch?: string;
          };
        };
      };
    }
  | {
      name: string;
      /**
       * Rules see them in tool.tags, on every tool of the connection.
       *
       * @maxItems 50
       */
      tags?: string[];
      kind: "client";
      /**
       * Adds that agent's built-in tools.
       */
      harness?: "claude-code";
      /**
       * @maxItems 5000
       */
      tools?: {
        name: string;
        description?: string;
        effect?: "read" | "write" | "destructive";
        /**
         * Gives rules `command`, from the argument command, or `file`, from the argument path.
         */
        kind?: "shell" | "file";
      }[];
      /**
       * By tool name.
       */
      effects?: {
        [k: string]: "read" | "write" | "destructive";
      };
      /**
       * By tool name.
       */
      overrides?: {
        [k: string]: {
          description?: string;
          /**
           * Help for each parameter, by name.
           */
          parameters?: {
            [k: string]: string;
          };
          /**
           * @maxItems 50
           */
          tags?: string[];
          /**
           * Added to session.labels once the tool has run.
           *
           * @maxItems 50
           */
          labels?: string[];
          /**
           * Whether sending a call twice is harmless.
           */
          idempotent?: boolean;
          retries?: number;
          timeoutSeconds?: number;
          /**
           * How a call reads on a card, such as: Refund {amount:usd} on order {order}
           */
          summary?: string;
          precheck?: {
            /**
             * A read tool, whose result is shown on the card and read again at dispatch.
             */
            tool: string;
            args?: {
              [k: string]: string;
            };
            /**
             * The part that must not change. By default, the whole result.
             */
            watch?: string;
          };
        };
      };
    };
export type GetPoliciesAnswer_Schema0 =
  | string
  | number
  | boolean
  | null
  | GetPoliciesAnswer_Schema0[]
  | {
      [k: string]: GetPoliciesAnswer_Schema0;
    };
export type GetPoliciesAnswer_Schema1 =
  | string
  | number
  | boolean
  | null
  | GetPoliciesAnswer_Schema11[]
  | {
      [k: string]: GetPoliciesAnswer_Schema11;
    };
export type GetPoliciesAnswer_Schema11 =
  | string
  | number
  | boolean
  | null
  | GetPoliciesAnswer_Schema11[]
  | {
      [k: string]: GetPoliciesAnswer_Schema11;
    };
export type GetPoliciesByNameAnswer_Schema0 =
  | string
  | number
  | boolean
  | null
  | GetPoliciesByNameAnswer_Schema0[]
  | {
      [k: string]: GetPoliciesByNameAnswer_Schema0;
    };
export type GetPoliciesByNameAnswer_Schema1 =
  | string
  | number
  | boolean
  | null
  | GetPoliciesByNameAnswer_Schema11[]
  | {
      [k: string]: GetPoliciesByNameAnswer_Schema11;
    };
export type GetPoliciesByNameAnswer_Schema11 =
  | string
  | number
  | boolean
  | null
  | GetPoliciesByNameAnswer_Schema11[]
  | {
      [k: string]: GetPoliciesByNameAnswer_Schema11;
    };
export type PutPoliciesByNameBody_Schema0 =
  | string
  | number
  | boolean
  | null
  | PutPoliciesByNameBody_Schema0[]
  | {
      [k: string]: PutPoliciesByNameBody_Schema0;
    };
export type PutPoliciesByNameBody_Schema1 =
  | string
  | number
  | boolean
  | null
  | PutPoliciesByNameBody_Schema11[]
  | {
      [k: string]: PutPoliciesByNameBody_Schema11;
    };
export type PutPoliciesByNameBody_Schema11 =
  | string
  | number
  | boolean
  | null
  | PutPoliciesByNameBody_Schema11[]
  | {
      [k: string]: PutPoliciesByNameBody_Schema11;
    };
export type GetPoliciesByNameVersionsAnswer_Schema0 =
  | string
  | number
  | boolean
  | null
  | GetPoliciesByNameVersionsAnswer_Schema0[]
  | {
      [k: string]: GetPoliciesByNameVersionsAnswer_Schema0;
    };
export type GetPoliciesByNameVersionsAnswer_Schema1 =
  | string
  | number
  | boolean
  | null
  | GetPoliciesByNameVersionsAnswer_Schema11[]
  | {
      [k: string]: GetPoliciesByNameVersionsAnswer_Schema11;
    };
export type GetPoliciesByNameVersionsAnswer_Schema11 =
  | string
  | number
  | boolean
  | null
  | GetPoliciesByNameVersionsAnswer_Schema11[]
  | {
      [k: string]: GetPoliciesByNameVersionsAnswer_Schema11;
    };
export type PostPoliciesBacktestBody_Schema0 =
  | string
  | number
  | boolean
  | null
  | PostPoliciesBacktestBody_Schema0[]
  | {
      [k: string]: PostPoliciesBacktestBody_Schema0;
    };
export type PostPoliciesBacktestBody_Schema1 =
  | string
  | number
  | boolean
  | null
  | PostPoliciesBacktestBody_Schema11[]
  | {
      [k: string]: PostPoliciesBacktestBody_Schema11;
    };
export type PostPoliciesBacktestBody_Schema11 =
  | string
  | number
  | boolean
  | null
  | PostPoliciesBacktestBody_Schema11[]
  | {
      [k: string]: PostPoliciesBacktestBody_Schema11;
    };
export type PostPoliciesTryBody_Schema0 =
  | string
  | number
  | boolean
  | null
  | PostPoliciesTryBody_Schema0[]
  | {
      [k: string]: PostPoliciesTryBody_Schema0;
    };
export type PostPoliciesTryBody_Schema1 =
  | string
  | number
  | boolean
  | null
  | PostPoliciesTryBody_Schema11[]
  | {
      [k: string]: PostPoliciesTryBody_Schema11;
    };
export type PostPoliciesTryBody_Schema11 =
  | string
  | number
  | boolean
  | null
  | PostPoliciesTryBody_Schema11[]
  | {
      [k: string]: PostPoliciesTryBody_Schema11;
    };
export type GetPolicyProposalsAnswer_Schema0 =
  | string
  | number
  | boolean
  | null
  | GetPolicyProposalsAnswer_Schema0[]
  | {
      [k: string]: GetPolicyProposalsAnswer_Schema0;
    };
export type GetPolicyProposalsAnswer_Schema1 =
  | string
  | number
  | boolean
  | null
  | GetPolicyProposalsAnswer_Schema11[]
  | {
      [k: string]: GetPolicyProposalsAnswer_Schema11;
    };
export type GetPolicyProposalsAnswer_Schema11 =
  | string
  | number
  | boolean
  | null
  | GetPolicyProposalsAnswer_Schema11[]
  | {
      [k: string]: GetPolicyProposalsAnswer_Schema11;
    };
export type GetPolicySuggestionsAnswer_Schema0 =
  | string
  | number
  | boolean
  | null
  | GetPolicySuggestionsAnswer_Schema0[]
  | {
      [k: string]: GetPolicySuggestionsAnswer_Schema0;
    };
export type GetPolicySuggestionsAnswer_Schema1 =
  | string
  | number
  | boolean
  | null
  | GetPolicySuggestionsAnswer_Schema11[]
  | {
      [k: string]: GetPolicySuggestionsAnswer_Schema11;
    };
export type GetPolicySuggestionsAnswer_Schema11 =
  | string
  | number
  | boolean
  | null
  | GetPolicySuggestionsAnswer_Schema11[]
  | {
      [k: string]: GetPolicySuggestionsAnswer_Schema11;
    };
export type GetPolicyStartersByIdAnswer_Schema0 =
  | string
  | number
  | boolean
  | null
  | GetPolicyStartersByIdAnswer_Schema0[]
  | {
      [k: string]: GetPolicyStartersByIdAnswer_Schema0;
    };
export type GetPolicyStartersByIdAnswer_Schema1 =
  | string
  | number
  | boolean
  | null
  | GetPolicyStartersByIdAnswer_Schema11[]
  | {
      [k: string]: GetPolicyStartersByIdAnswer_Schema11;
    };
export type GetPolicyStartersByIdAnswer_Schema11 =
  | string
  | number
  | boolean
  | null
  | GetPolicyStartersByIdAnswer_Schema11[]
  | {
      [k: string]: GetPolicyStartersByIdAnswer_Schema11;
    };
export type PostChannelsBody =
  | {
      name: string;
      enabled?: boolean;
      /**
       * Without it, every event.
       *
       * @minItems 1
       */
      events?: (
        | "approval.requested"
        | "approval.reminded"
        | "approval.escalated"
        | "approval.stale"
        | "call.unknown"
        | "question.asked"
        | "run.failed"
      )[];
      /**
       * Whether messages quote arguments, questions and reasons.
       */
      details?: boolean;
      kind: "email";
      /**
       * Without it, the install's mail server.
       */
      server?: {
        host: {
          [k: string]: unknown;
        } & string;
        port?: number;
        security?: "starttls" | "tls" | "none";
        from: {
          [k: string]: unknown;
        } & string;
        user?: string;
      };
      /**
       * Left out, it stays as it is while the host does.
       */
      password?: string | null;
    }
  | {
      name: string;
      enabled?: boolean;
      /**
       * Without it, every event.
       *
       * @minItems 1
       */
      events?: (
        | "approval.requested"
        | "approval.reminded"
        | "approval.escalated"
        | "approval.stale"
        | "call.unknown"
        | "question.asked"
        | "run.failed"
      )[];
      /**
       * Whether messages quote arguments, questions and reasons.
       */
      details?: boolean;
      kind: "slack";
      /**
       * Stored as a secret. Left out, it stays as it is.
       */
      url?: string;
    }
  | {
      name: string;
      enabled?: boolean;
      /**
       * Without it, every event.
       *
       * @minItems 1
       */
      events?: (
        | "approval.requested"
        | "approval.reminded"
        | "approval.escalated"
        | "approval.stale"
        | "call.unknown"
        | "question.asked"
        | "run.failed"
      )[];
      /**
       * Whether messages quote arguments, questions and reasons.
       */
      details?: boolean;
      kind: "webhook";
      /**
       * Stored as a secret. Left out, it stays as it is.
       */
      url?: string;
      /**
       * Makes a new signing secret, and stops using the old one.
       */
      rotateSecret?: boolean;
    };
export type PutChannelsByIdBody =
  | {
      name: string;
      enabled?: boolean;
      /**
       * Without it, every event.
       *
       * @minItems 1
       */
      events?: (
        | "approval.requested"
        | "approval.reminded"
        | "approval.escalated"
        | "approval.stale"
        | "call.unknown"
        | "question.asked"
        | "run.failed"
      )[];
      /**
       * Whether messages quote arguments, questions and reasons.
       */
      details?: boolean;
      kind: "email";
      /**
       * Without it, the install's mail server.
       */
      server?: {
        host: {
          [k: string]: unknown;
        } & string;
        port?: number;
        security?: "starttls" | "tls" | "none";
        from: {
          [k: string]: unknown;
        } & string;
        user?: string;
      };
      /**
       * Left out, it stays as it is while the host does.
       */
      password?: string | null;
    }
  | {
      name: string;
      enabled?: boolean;
      /**
       * Without it, every event.
       *
       * @minItems 1
       */
      events?: (
        | "approval.requested"
        | "approval.reminded"
        | "approval.escalated"
        | "approval.stale"
        | "call.unknown"
        | "question.asked"
        | "run.failed"
      )[];
      /**
       * Whether messages quote arguments, questions and reasons.
       */
      details?: boolean;
      kind: "slack";
      /**
       * Stored as a secret. Left out, it stays as it is.
       */
      url?: string;
    }
  | {
      name: string;
      enabled?: boolean;
      /**
       * Without it, every event.
       *
       * @minItems 1
       */
      events?: (
        | "approval.requested"
        | "approval.reminded"
        | "approval.escalated"
        | "approval.stale"
        | "call.unknown"
        | "question.asked"
        | "run.failed"
      )[];
      /**
       * Whether messages quote arguments, questions and reasons.
       */
      details?: boolean;
      kind: "webhook";
      /**
       * Stored as a secret. Left out, it stays as it is.
       */
      url?: string;
      /**
       * Makes a new signing secret, and stops using the old one.
       */
      rotateSecret?: boolean;
    };

export interface Paths {
  "/runs": {
    /**
     * Start a run
     */
    post: {
      parameters: {
        header?: {
          "Idempotency-Key"?: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostRunsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostRunsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * List runs, newest first
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
          status?: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
          waitingOn?: "approval" | "answer" | "resolution" | "runner" | "child" | "budget" | "pause";
          verification?: "verified" | "unverified" | "none";
          agent?: string;
          sessionId?: string;
          parentId?: string;
          from?: string;
          to?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetRunsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}": {
    /**
     * Get a run, or wait for it
     */
    get: {
      parameters: {
        path: {
          id: string;
        };
        query?: {
          /**
           * Answers once the run is neither queued nor running, or after this long.
           */
          waitSeconds?: number;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetRunsByIdAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}/events": {
    /**
     * List or stream a run's journal
     */
    get: {
      parameters: {
        path: {
          id: string;
        };
        query?: {
          limit?: number;
          cursor?: string;
        };
        header?: {
          "Last-Event-ID"?: string;
        };
      };
      responses: {
        200: {
          content: {
            "text/event-stream": unknown;
            "application/json": GetRunsByIdEventsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}/invocations": {
    /**
     * List a run's invocations, oldest first
     */
    get: {
      parameters: {
        path: {
          id: string;
        };
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetRunsByIdInvocationsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}/messages": {
    /**
     * Steer a run
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostRunsByIdMessagesBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostRunsByIdMessagesAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * List a run's messages
     */
    get: {
      parameters: {
        path: {
          id: string;
        };
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetRunsByIdMessagesAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}/cancel": {
    /**
     * Cancel a run and its children
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostRunsByIdCancelAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}/pause": {
    /**
     * Pause or resume a run and its children
     */
    put: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PutRunsByIdPauseBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PutRunsByIdPauseAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}/model": {
    /**
     * Switch a run's model
     */
    put: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PutRunsByIdModelBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PutRunsByIdModelAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}/fork": {
    /**
     * Start a new session from one step of a run
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostRunsByIdForkBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostRunsByIdForkAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}/steps/{step}/prompt": {
    /**
     * Get what the model was sent at one step
     */
    get: {
      parameters: {
        path: {
          id: string;
          step: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetRunsByIdStepsByStepPromptAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}/harness": {
    /**
     * List what a run sent to a managed harness
     */
    get: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetRunsByIdHarnessAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}/blobs/{sha256}": {
    /**
     * Download an attachment, an image or a changed file
     */
    get: {
      parameters: {
        path: {
          id: string;
          sha256: string;
        };
        query?: {
          /**
           * The name to save it under.
           */
          name?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/octet-stream": unknown;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/approvals": {
    /**
     * List approvals, oldest first
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
          status?: "pending" | "approved" | "rejected" | "expired" | "withdrawn";
          /**
           * Includes that run's children.
           */
          runId?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetApprovalsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/approvals/{id}": {
    /**
     * Get an approval
     */
    get: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetApprovalsByIdAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/approvals/{id}/decision": {
    /**
     * Approve or reject
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostApprovalsByIdDecisionBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostApprovalsByIdDecisionAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/approvals/{id}/edit": {
    /**
     * Edit the call, and approve the edit
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostApprovalsByIdEditBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostApprovalsByIdEditAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/approvals/{id}/grant": {
    /**
     * Approve this call and others like it
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostApprovalsByIdGrantBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostApprovalsByIdGrantAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/grants": {
    /**
     * List grants, newest first
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
          status?: "active";
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetGrantsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/grants/{id}": {
    /**
     * Revoke a grant
     */
    delete: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/invocations": {
    /**
     * List invocations across runs, oldest first
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
          tool?: string;
          tag?: string;
          effect?: "read" | "write" | "destructive";
          status?:
            | "invalid"
            | "denied"
            | "pending"
            | "rejected"
            | "expired"
            | "withdrawn"
            | "running"
            | "succeeded"
            | "failed"
            | "unknown";
          verdict?: "allow" | "ask" | "deny";
          from?: string;
          /**
           * Not included.
           */
          to?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetInvocationsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/invocations/{id}": {
    /**
     * Get an invocation with its result
     */
    get: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetInvocationsByIdAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/invocations/{id}/resolution": {
    /**
     * Say what became of an unknown call
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostInvocationsByIdResolutionBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostInvocationsByIdResolutionAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/inbox": {
    /**
     * List what waits for people
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetInboxAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/inbox/{id}": {
    /**
     * Read one request as its card shows it
     */
    get: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": unknown;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/attention": {
    /**
     * Count what waits for the caller, and read the stop switch
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetAttentionAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/changes": {
    /**
     * Follow changes in the workspace
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "text/event-stream": unknown;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}/export": {
    /**
     * Export a finished run
     */
    get: {
      parameters: {
        path: {
          id: string;
        };
        query?: {
          /**
           * The size of a checkpoint that you hold. The export proves that the log extends it.
           */
          since?: number;
        };
      };
      responses: {
        200: {
          content: {
            "application/jsonl": unknown;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/audit/export": {
    /**
     * Export a period
     */
    get: {
      parameters: {
        query?: {
          /**
           * The size of a checkpoint that you hold. The export proves that the log extends it.
           */
          since?: number;
          /**
           * From this moment on.
           */
          from?: string;
          /**
           * Up to this moment, and not including it.
           */
          to?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/jsonl": unknown;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/audit/key": {
    /**
     * Get the public key that signs checkpoints
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/x-pem-file": unknown;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/audit/checkpoint": {
    /**
     * Get a checkpoint that covers everything up to now
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetAuditCheckpointAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/audit/checkpoints": {
    /**
     * List checkpoints, newest first
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: number;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetAuditCheckpointsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/audit/integrity": {
    /**
     * Check the latest checkpoint against the stored log
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetAuditIntegrityAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/audit/verification": {
    /**
     * Verify a period on the server
     */
    get: {
      parameters: {
        query?: {
          /**
           * From this moment on.
           */
          from?: string;
          /**
           * Up to this moment, and not including it.
           */
          to?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetAuditVerificationAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/audit/log": {
    /**
     * List the audit log, newest first
     */
    get: {
      parameters: {
        query?: {
          /**
           * From this moment on.
           */
          from?: string;
          /**
           * Up to this moment, and not including it.
           */
          to?: string;
          subject?: "decisions" | "runs" | "policies" | "agents" | "connections" | "access" | "workspace";
          /**
           * An email address, operator or reins.
           */
          by?: string;
          /**
           * Words that must all be in the sentence, the ids, or what was changed.
           */
          q?: string;
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetAuditLogAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/audit/log.csv": {
    /**
     * Download the audit log
     */
    get: {
      parameters: {
        query?: {
          /**
           * From this moment on.
           */
          from?: string;
          /**
           * Up to this moment, and not including it.
           */
          to?: string;
          subject?: "decisions" | "runs" | "policies" | "agents" | "connections" | "access" | "workspace";
          /**
           * An email address, operator or reins.
           */
          by?: string;
          /**
           * Words that must all be in the sentence, the ids, or what was changed.
           */
          q?: string;
        };
      };
      responses: {
        200: {
          content: {
            "text/csv": unknown;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/audit/changes": {
    /**
     * List the changes that agents made, and who or what allowed each
     */
    get: {
      parameters: {
        query?: {
          /**
           * From this moment on.
           */
          from?: string;
          /**
           * Up to this moment, and not including it.
           */
          to?: string;
          tag?: string;
          /**
           * Part of a tool's id.
           */
          tool?: string;
          agent?: string;
          allowedBy?: "policy" | "approval" | "grant";
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetAuditChangesAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/audit/changes.csv": {
    /**
     * Download the changes report
     */
    get: {
      parameters: {
        query?: {
          /**
           * From this moment on.
           */
          from?: string;
          /**
           * Up to this moment, and not including it.
           */
          to?: string;
          tag?: string;
          /**
           * Part of a tool's id.
           */
          tool?: string;
          agent?: string;
          allowedBy?: "policy" | "approval" | "grant";
        };
      };
      responses: {
        200: {
          content: {
            "text/csv": unknown;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runs/{id}/reviews": {
    /**
     * Mark a run as reviewed or flagged
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostRunsByIdReviewsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostRunsByIdReviewsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/reviews": {
    /**
     * List review marks, newest first
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
          mark?: "reviewed" | "flagged";
          /**
           * Gives every mark on this run. Otherwise each run appears once, with its latest.
           */
          runId?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetReviewsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/sessions/{id}/erase": {
    /**
     * Erase a session's content for good
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostSessionsByIdEraseBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostSessionsByIdEraseAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/apply": {
    /**
     * Apply a manifest
     */
    post: {
      parameters: {
        query?: {
          dryRun?: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostApplyBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostApplyAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/manifest": {
    /**
     * Export the workspace as a manifest, without secrets
     */
    get: {
      parameters: {
        query?: {
          /**
           * Write `${NAME}` for each stored secret.
           */
          placeholders?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetManifestAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/manifest/schema": {
    /**
     * The manifest's JSON Schema, for editors
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetManifestSchemaAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/agents": {
    /**
     * List agents
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetAgentsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Create an agent, as a draft
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostAgentsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostAgentsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/agents/{name}": {
    /**
     * Read an agent
     */
    get: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetAgentsByNameAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/agents/{name}/draft": {
    /**
     * Save an agent's draft
     */
    put: {
      parameters: {
        path: {
          name: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PutAgentsByNameDraftBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PutAgentsByNameDraftAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Discard an agent's draft
     */
    delete: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/agents/{name}/plan": {
    /**
     * See what publishing would change
     */
    post: {
      parameters: {
        path: {
          name: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostAgentsByNamePlanBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostAgentsByNamePlanAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/agents/{name}/versions": {
    /**
     * Publish the draft, or roll back
     */
    post: {
      parameters: {
        path: {
          name: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostAgentsByNameVersionsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostAgentsByNameVersionsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * List an agent's versions, newest first
     */
    get: {
      parameters: {
        path: {
          name: string;
        };
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetAgentsByNameVersionsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/agents/{name}/tools": {
    /**
     * List the tools that a new run of an agent gets
     */
    get: {
      parameters: {
        path: {
          name: string;
        };
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetAgentsByNameToolsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/agents/{name}/stop": {
    /**
     * Stop an agent, or let it go on
     */
    put: {
      parameters: {
        path: {
          name: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PutAgentsByNameStopBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PutAgentsByNameStopAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/agents/{name}/memories": {
    /**
     * List an agent's memories, newest first
     */
    get: {
      parameters: {
        path: {
          name: string;
        };
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetAgentsByNameMemoriesAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/agents/{name}/memories/{key}": {
    /**
     * Add or edit a memory
     */
    put: {
      parameters: {
        path: {
          name: string;
          key: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PutAgentsByNameMemoriesByKeyBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PutAgentsByNameMemoriesByKeyAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Delete a memory
     */
    delete: {
      parameters: {
        path: {
          name: string;
          key: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/gateway": {
    /**
     * Describe a gateway token's agent
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetGatewayAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/gateway/calls": {
    /**
     * Ask to run a tool in the client's own process
     */
    post: {
      parameters: {
        query?: {
          /**
           * How long to hold a call that waits for people.
           */
          waitSeconds?: number;
        };
        header?: {
          "Reins-Session"?: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostGatewayCallsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostGatewayCallsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/gateway/calls/{id}/release": {
    /**
     * Wait again for a pending call's release
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
        query?: {
          /**
           * How long to hold a call that waits for people.
           */
          waitSeconds?: number;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostGatewayCallsByIdReleaseAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/gateway/calls/{id}/result": {
    /**
     * Report what a released call did
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostGatewayCallsByIdResultBody;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/skills": {
    /**
     * List skills
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetSkillsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Add or replace a skill from its SKILL.md
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostSkillsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostSkillsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/skills/{name}": {
    /**
     * Delete a skill
     */
    delete: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/triggers": {
    /**
     * List triggers
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetTriggersAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Add a trigger
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostTriggersBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostTriggersAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/triggers/{name}": {
    /**
     * Replace a trigger
     */
    put: {
      parameters: {
        path: {
          name: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PutTriggersByNameBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PutTriggersByNameAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Delete a trigger
     */
    delete: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/webhooks/{id}": {
    /**
     * Fire a webhook trigger
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostWebhooksByIdAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/cases": {
    /**
     * Save a finished run as a test case of its agent
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostCasesBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostCasesAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/agents/{name}/cases": {
    /**
     * List an agent's test cases
     */
    get: {
      parameters: {
        path: {
          name: string;
        };
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetAgentsByNameCasesAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/cases/{id}": {
    /**
     * Delete a test case
     */
    delete: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/agents/{name}/evaluations": {
    /**
     * Try a draft against its agent's test cases
     */
    post: {
      parameters: {
        path: {
          name: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostAgentsByNameEvaluationsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostAgentsByNameEvaluationsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * List an agent's evaluations, newest first
     */
    get: {
      parameters: {
        path: {
          name: string;
        };
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetAgentsByNameEvaluationsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/evaluations/{id}": {
    /**
     * Get an evaluation, with each case side by side
     */
    get: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetEvaluationsByIdAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/connections": {
    /**
     * List connections
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetConnectionsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Add a connection
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostConnectionsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostConnectionsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/connections/{name}": {
    /**
     * Read a connection and its tools
     */
    get: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetConnectionsByNameAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Change a connection
     */
    patch: {
      parameters: {
        path: {
          name: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PatchConnectionsByNameBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PatchConnectionsByNameAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Delete a connection
     */
    delete: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/connections/{name}/refresh": {
    /**
     * Check a server's tools against their pins
     */
    post: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostConnectionsByNameRefreshAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/connections/{connection}/tools": {
    /**
     * Add an HTTP tool
     */
    post: {
      parameters: {
        path: {
          connection: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostConnectionsByConnectionToolsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostConnectionsByConnectionToolsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/connections/{connection}/tools/{name}": {
    /**
     * Replace an HTTP tool
     */
    put: {
      parameters: {
        path: {
          connection: string;
          name: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PutConnectionsByConnectionToolsByNameBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PutConnectionsByConnectionToolsByNameAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Delete an HTTP tool
     */
    delete: {
      parameters: {
        path: {
          connection: string;
          name: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Adjust a server's tool
     */
    patch: {
      parameters: {
        path: {
          connection: string;
          name: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PatchConnectionsByConnectionToolsByNameBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PatchConnectionsByConnectionToolsByNameAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/connections/{connection}/tools/{name}/acceptance": {
    /**
     * Accept a held tool's changed definition
     */
    post: {
      parameters: {
        path: {
          connection: string;
          name: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostConnectionsByConnectionToolsByNameAcceptanceBody;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/tools": {
    /**
     * List tools, with the agents that expose them
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetToolsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/tools/verdicts": {
    /**
     * List tools, with what their calls would get under some policies
     */
    post: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostToolsVerdictsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostToolsVerdictsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/openapi-imports/preview": {
    /**
     * List the operations of an OpenAPI document
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostOpenapiImportsPreviewBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostOpenapiImportsPreviewAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/openapi-imports": {
    /**
     * Import operations as tools
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostOpenapiImportsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostOpenapiImportsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/mcp-sign-ins": {
    /**
     * Start signing in to an MCP server with OAuth
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostMcpSignInsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostMcpSignInsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/mcp-sign-ins/finish": {
    /**
     * Finish signing in
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostMcpSignInsFinishBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostMcpSignInsFinishAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/connections/{name}/sign-in": {
    /**
     * Forget a connection's OAuth tokens
     */
    delete: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/providers": {
    /**
     * List providers
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetProvidersAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Add a provider
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostProvidersBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostProvidersAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/providers/{name}": {
    /**
     * Replace a provider
     */
    put: {
      parameters: {
        path: {
          name: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PutProvidersByNameBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PutProvidersByNameAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Delete a provider
     */
    delete: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/providers/{name}/models": {
    /**
     * Ask a provider for its models
     */
    get: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetProvidersByNameModelsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/provider-tests": {
    /**
     * Test a provider without saving it
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostProviderTestsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostProviderTestsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/policies": {
    /**
     * List policies
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetPoliciesAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/policies/{name}": {
    /**
     * Get a policy
     */
    get: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetPoliciesByNameAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Publish a policy
     */
    put: {
      parameters: {
        path: {
          name: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PutPoliciesByNameBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PutPoliciesByNameAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Delete a policy
     */
    delete: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/policies/{name}/versions": {
    /**
     * List a policy's versions
     */
    get: {
      parameters: {
        path: {
          name: string;
        };
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetPoliciesByNameVersionsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/policies/{name}/shadow": {
    /**
     * See what a policy's shadow rules would have done
     */
    get: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetPoliciesByNameShadowAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/policies/backtest": {
    /**
     * Replay past calls under a draft
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostPoliciesBacktestBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/jsonl": unknown;
            "application/json": PostPoliciesBacktestAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/policies/try": {
    /**
     * Try a call
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostPoliciesTryBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostPoliciesTryAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/invocations/{id}/explanation": {
    /**
     * Explain a recorded verdict
     */
    get: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetInvocationsByIdExplanationAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/policy-proposals": {
    /**
     * List changes that wait for a second person
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetPolicyProposalsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/policy-proposals/{id}/decision": {
    /**
     * Approve or reject a proposal
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PostPolicyProposalsByIdDecisionBody;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/policy-suggestions": {
    /**
     * List rules that recent decisions suggest
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetPolicySuggestionsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/policy-starters/{id}": {
    /**
     * Get a starter policy
     */
    get: {
      parameters: {
        path: {
          id: string;
        };
        query?: {
          name?: string;
          /**
           * Tool patterns, separated by commas.
           */
          tools?: string;
          /**
           * The argument that holds an amount of money.
           */
          amount?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetPolicyStartersByIdAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runners": {
    /**
     * Add a runner
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostRunnersBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostRunnersAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * List runners
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetRunnersAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/runners/{name}": {
    /**
     * Get a runner
     */
    get: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetRunnersByNameAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Revoke a runner
     */
    delete: {
      parameters: {
        path: {
          name: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/me": {
    /**
     * See whom a token acts for
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetMeAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Change your name
     */
    patch: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PatchMeBody;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Leave the workspace
     */
    delete: {
      parameters: {};
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/workspace": {
    /**
     * Get the workspace and its settings
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetWorkspaceAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Change the workspace's name or settings
     */
    patch: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PatchWorkspaceBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PatchWorkspaceAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/workspaces": {
    /**
     * Create another workspace
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostWorkspacesBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostWorkspacesAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/workspace/stop": {
    /**
     * Set the stop switch
     */
    put: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PutWorkspaceStopBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PutWorkspaceStopAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/members": {
    /**
     * List members
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetMembersAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/members/{id}": {
    /**
     * Change a member's roles or groups
     */
    patch: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PatchMembersByIdBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PatchMembersByIdAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Remove a member
     */
    delete: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/groups": {
    /**
     * List groups
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetGroupsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/invitations": {
    /**
     * Invite someone
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostInvitationsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostInvitationsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * List open invitations
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetInvitationsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/invitations/{id}": {
    /**
     * Revoke an invitation
     */
    delete: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/channels": {
    /**
     * List notification channels
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetChannelsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Add a channel
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostChannelsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostChannelsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/channels/{id}": {
    /**
     * Replace a channel
     */
    put: {
      parameters: {
        path: {
          id: string;
        };
      };
      requestBody: {
        content: {
          "application/json": PutChannelsByIdBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PutChannelsByIdAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * Remove a channel
     */
    delete: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/channels/{id}/test": {
    /**
     * Send a test notification
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostChannelsByIdTestAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/deliveries": {
    /**
     * List recent deliveries
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetDeliveriesAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/deliveries/{id}/retry": {
    /**
     * Send a failed delivery again
     */
    post: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/starters": {
    /**
     * List what can be set up in one step
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetStartersAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/starters/sample": {
    /**
     * Set up the scripted sample agent, and start a run of it
     */
    post: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": PostStartersSampleAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/starters/provider": {
    /**
     * Add a provider from a key in the server's environment, or a local Ollama
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostStartersProviderBody;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/starters/coding-agent": {
    /**
     * Make a coding agent for a runner's folder
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostStartersCodingAgentBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostStartersCodingAgentAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/tokens": {
    /**
     * Create a token
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostTokensBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostTokensAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
    /**
     * List tokens
     */
    get: {
      parameters: {
        query?: {
          limit?: number;
          cursor?: string;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": GetTokensAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/tokens/{id}": {
    /**
     * Revoke a token
     */
    delete: {
      parameters: {
        path: {
          id: string;
        };
      };
      responses: {
        204: {
          content: {};
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/health": {
    /**
     * Check that Reins is ready
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetHealthAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/health/live": {
    /**
     * Check that the web process is alive
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": GetHealthLiveAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/openapi.json": {
    /**
     * Get the OpenAPI document
     */
    get: {
      parameters: {};
      responses: {
        200: {
          content: {
            "application/json": unknown;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/operator/members": {
    /**
     * Enrol a member
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostOperatorMembersBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostOperatorMembersAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
  "/operator/password-resets": {
    /**
     * Make a password reset link
     */
    post: {
      parameters: {};
      requestBody: {
        content: {
          "application/json": PostOperatorPasswordResetsBody;
        };
      };
      responses: {
        200: {
          content: {
            "application/json": PostOperatorPasswordResetsAnswer;
          };
        };
        default: {
          content: {
            "application/json": Refusal;
          };
        };
      };
    };
  };
}
export interface PostRunsBody {
  agent: string;
  input: string;
  /**
   * Continues that session. The run queues while the session is busy.
   */
  sessionId?: string;
  /**
   * Added to the agent's own.
   *
   * @maxItems 50
   */
  criteria?: {
    id: string;
    description?: string;
    /**
     * CEL over `history`, and with a probe also over its `result`.
     */
    check?: string;
    /**
     * A call that Reins makes through the gate at the end. It must succeed.
     */
    probe?: {
      tool: string;
      args?: {
        [k: string]: PostRunsBody_Schema0;
      };
      /**
       * More arguments, each as CEL over `history`.
       */
      argsFrom?: {
        [k: string]: string;
      };
    };
    /**
     * People must agree, on these terms.
     */
    signOff?: {
      quorum?: number;
      excludeRequester?: boolean;
      /**
       * @minItems 1
       * @maxItems 200
       */
      from?: string[];
      expiresInSeconds?: number;
      remindAfterSeconds?: number;
      escalate?: {
        afterSeconds: number;
        /**
         * @minItems 1
         * @maxItems 200
         */
        to: string[];
      };
    };
    /**
     * This model reads the evidence, and says whether the description holds.
     */
    judge?: {
      model: string;
    };
  }[];
  /**
   * @maxItems 10
   */
  attachments?: {
    name: string;
    mediaType: string;
    /**
     * Base64.
     */
    data: string;
  }[];
}
export interface PostRunsAnswer {
  id: string;
  sessionId: string;
  parentId: string | null;
  agent: string;
  agentVersion: number;
  /**
   * The start of its input.
   */
  title: string;
  /**
   * request, followup, parent, fork, trigger, gateway or regression.
   */
  origin: string;
  requester: string;
  status: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
  waitingOn: ("approval" | "answer" | "resolution" | "runner" | "child" | "budget" | "pause") | null;
  stopReason:
    | ("done" | "steps" | "tokens" | "time" | "errors" | "loop" | "credential" | "provider" | "cancelled")
    | null;
  /**
   * Why it waits or why it stopped, in words.
   */
  reason: string | null;
  output: string | null;
  verification: "verified" | "unverified" | "none";
  steps: number;
  inputTokens: number;
  outputTokens: number;
  /**
   * Its own steps and those of its finished children.
   */
  costUsd: number;
  /**
   * Whether some step's model had no known price, so that costUsd is too low.
   */
  unpriced: boolean;
  createdAt: string;
  endedAt: string | null;
}
export interface Refusal {
  error: {
    code: string;
    message: string;
    /**
     * The fields at fault.
     */
    issues: {
      path: string;
      message: string;
    }[];
  };
}
export interface GetRunsAnswer {
  data: {
    id: string;
    sessionId: string;
    parentId: string | null;
    agent: string;
    agentVersion: number;
    /**
     * The start of its input.
     */
    title: string;
    /**
     * request, followup, parent, fork, trigger, gateway or regression.
     */
    origin: string;
    requester: string;
    status: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
    waitingOn: ("approval" | "answer" | "resolution" | "runner" | "child" | "budget" | "pause") | null;
    stopReason:
      | ("done" | "steps" | "tokens" | "time" | "errors" | "loop" | "credential" | "provider" | "cancelled")
      | null;
    /**
     * Why it waits or why it stopped, in words.
     */
    reason: string | null;
    output: string | null;
    verification: "verified" | "unverified" | "none";
    steps: number;
    inputTokens: number;
    outputTokens: number;
    /**
     * Its own steps and those of its finished children.
     */
    costUsd: number;
    /**
     * Whether some step's model had no known price, so that costUsd is too low.
     */
    unpriced: boolean;
    createdAt: string;
    endedAt: string | null;
  }[];
  nextCursor: string | null;
}
export interface GetRunsByIdAnswer {
  id: string;
  sessionId: string;
  parentId: string | null;
  agent: string;
  agentVersion: number;
  /**
   * The start of its input.
   */
  title: string;
  /**
   * request, followup, parent, fork, trigger, gateway or regression.
   */
  origin: string;
  requester: string;
  status: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
  waitingOn: ("approval" | "answer" | "resolution" | "runner" | "child" | "budget" | "pause") | null;
  stopReason:
    | ("done" | "steps" | "tokens" | "time" | "errors" | "loop" | "credential" | "provider" | "cancelled")
    | null;
  /**
   * Why it waits or why it stopped, in words.
   */
  reason: string | null;
  output: string | null;
  verification: "verified" | "unverified" | "none";
  steps: number;
  inputTokens: number;
  outputTokens: number;
  /**
   * Its own steps and those of its finished children.
   */
  costUsd: number;
  /**
   * Whether some step's model had no known price, so that costUsd is too low.
   */
  unpriced: boolean;
  createdAt: string;
  endedAt: string | null;
}
export interface GetRunsByIdEventsAnswer {
  data: {
    seq: number;
    type: string;
    at: string;
    /**
     * Null once erased.
     */
    data: {
      [k: string]: unknown;
    };
  }[];
  nextCursor: string | null;
}
export interface GetRunsByIdInvocationsAnswer {
  data: {
    id: string;
    runId: string;
    tool: string;
    effect: ("read" | "write" | "destructive") | null;
    tags: string[];
    /**
     * planner, client, edit, script, precheck, preview, probe or regression.
     */
    origin: string;
    /**
     * Null if the call is invalid or has been erased.
     */
    arguments: {
      [k: string]: unknown;
    } | null;
    frozen: {
      [k: string]: unknown;
    } | null;
    /**
     * SHA-256 of `frozen` in RFC 8785 form.
     */
    inputHash: string | null;
    status:
      | "invalid"
      | "denied"
      | "pending"
      | "rejected"
      | "expired"
      | "withdrawn"
      | "running"
      | "succeeded"
      | "failed"
      | "unknown";
    verdict: ("allow" | "ask" | "deny") | null;
    rules: string[];
    authorizedBy: ("policy" | "approval" | "grant") | null;
    attempts: number;
    createdAt: string;
    settledAt: string | null;
  }[];
  nextCursor: string | null;
}
export interface PostRunsByIdMessagesBody {
  text: string;
  mode: "note" | "interrupt" | "answer" | "followup";
  /**
   * For `answer`: which question. By default, the oldest open one.
   */
  invocationId?: string;
  /**
   * Keeps the message in the context whatever is compacted.
   */
  pinned?: boolean;
  /**
   * @maxItems 10
   */
  attachments?: {
    name: string;
    mediaType: string;
    /**
     * Base64.
     */
    data: string;
  }[];
}
export interface PostRunsByIdMessagesAnswer {
  id: string;
  text: string;
  mode: "note" | "interrupt" | "answer" | "followup";
  status: "queued" | "delivered" | "undelivered";
  by: string;
  createdAt: string;
}
export interface GetRunsByIdMessagesAnswer {
  data: {
    id: string;
    text: string;
    mode: "note" | "interrupt" | "answer" | "followup";
    status: "queued" | "delivered" | "undelivered";
    by: string;
    createdAt: string;
  }[];
  nextCursor: string | null;
}
export interface PostRunsByIdCancelAnswer {
  id: string;
  sessionId: string;
  parentId: string | null;
  agent: string;
  agentVersion: number;
  /**
   * The start of its input.
   */
  title: string;
  /**
   * request, followup, parent, fork, trigger, gateway or regression.
   */
  origin: string;
  requester: string;
  status: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
  waitingOn: ("approval" | "answer" | "resolution" | "runner" | "child" | "budget" | "pause") | null;
  stopReason:
    | ("done" | "steps" | "tokens" | "time" | "errors" | "loop" | "credential" | "provider" | "cancelled")
    | null;
  /**
   * Why it waits or why it stopped, in words.
   */
  reason: string | null;
  output: string | null;
  verification: "verified" | "unverified" | "none";
  steps: number;
  inputTokens: number;
  outputTokens: number;
  /**
   * Its own steps and those of its finished children.
   */
  costUsd: number;
  /**
   * Whether some step's model had no known price, so that costUsd is too low.
   */
  unpriced: boolean;
  createdAt: string;
  endedAt: string | null;
}
export interface PutRunsByIdPauseBody {
  paused: boolean;
}
export interface PutRunsByIdPauseAnswer {
  id: string;
  sessionId: string;
  parentId: string | null;
  agent: string;
  agentVersion: number;
  /**
   * The start of its input.
   */
  title: string;
  /**
   * request, followup, parent, fork, trigger, gateway or regression.
   */
  origin: string;
  requester: string;
  status: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
  waitingOn: ("approval" | "answer" | "resolution" | "runner" | "child" | "budget" | "pause") | null;
  stopReason:
    | ("done" | "steps" | "tokens" | "time" | "errors" | "loop" | "credential" | "provider" | "cancelled")
    | null;
  /**
   * Why it waits or why it stopped, in words.
   */
  reason: string | null;
  output: string | null;
  verification: "verified" | "unverified" | "none";
  steps: number;
  inputTokens: number;
  outputTokens: number;
  /**
   * Its own steps and those of its finished children.
   */
  costUsd: number;
  /**
   * Whether some step's model had no known price, so that costUsd is too low.
   */
  unpriced: boolean;
  createdAt: string;
  endedAt: string | null;
}
export interface PutRunsByIdModelBody {
  model: string;
}
export interface PutRunsByIdModelAnswer {
  id: string;
  sessionId: string;
  parentId: string | null;
  agent: string;
  agentVersion: number;
  /**
   * The start of its input.
   */
  title: string;
  /**
   * request, followup, parent, fork, trigger, gateway or regression.
   */
  origin: string;
  requester: string;
  status: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
  waitingOn: ("approval" | "answer" | "resolution" | "runner" | "child" | "budget" | "pause") | null;
  stopReason:
    | ("done" | "steps" | "tokens" | "time" | "errors" | "loop" | "credential" | "provider" | "cancelled")
    | null;
  /**
   * Why it waits or why it stopped, in words.
   */
  reason: string | null;
  output: string | null;
  verification: "verified" | "unverified" | "none";
  steps: number;
  inputTokens: number;
  outputTokens: number;
  /**
   * Its own steps and those of its finished children.
   */
  costUsd: number;
  /**
   * Whether some step's model had no known price, so that costUsd is too low.
   */
  unpriced: boolean;
  createdAt: string;
  endedAt: string | null;
}
export interface PostRunsByIdForkBody {
  /**
   * The fork keeps this many of the run's steps, with their results.
   */
  step: number;
  input: string;
  /**
   * By default, the run's own.
   */
  agent?: string;
}
export interface PostRunsByIdForkAnswer {
  id: string;
  sessionId: string;
  parentId: string | null;
  agent: string;
  agentVersion: number;
  /**
   * The start of its input.
   */
  title: string;
  /**
   * request, followup, parent, fork, trigger, gateway or regression.
   */
  origin: string;
  requester: string;
  status: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
  waitingOn: ("approval" | "answer" | "resolution" | "runner" | "child" | "budget" | "pause") | null;
  stopReason:
    | ("done" | "steps" | "tokens" | "time" | "errors" | "loop" | "credential" | "provider" | "cancelled")
    | null;
  /**
   * Why it waits or why it stopped, in words.
   */
  reason: string | null;
  output: string | null;
  verification: "verified" | "unverified" | "none";
  steps: number;
  inputTokens: number;
  outputTokens: number;
  /**
   * Its own steps and those of its finished children.
   */
  costUsd: number;
  /**
   * Whether some step's model had no known price, so that costUsd is too low.
   */
  unpriced: boolean;
  createdAt: string;
  endedAt: string | null;
}
export interface GetRunsByIdStepsByStepPromptAnswer {
  model: string;
  messages: unknown[];
  tools: unknown[];
}
export interface GetRunsByIdHarnessAnswer {
  sessions: {
    epoch: number;
    model: string;
    providerSessionId: string | null;
    /**
     * Why the run stopped using it before the run ended.
     */
    retiredReason: string | null;
    /**
     * `accepted` is the provider's word. It may keep copies under its own terms.
     */
    deletion: "in_use" | "pending" | "accepted" | "never_created";
    deletedAt: string | null;
    /**
     * The provider's receipt, or why the latest try failed.
     */
    deletionNote: string | null;
    deliveryCount: number;
    /**
     * The first 500.
     */
    deliveries: {
      kind: "instructions" | "tools" | "message" | "result";
      invocationId: string | null;
      /**
       * Of the text as it was sent, with stored secrets masked.
       */
      sha256: string;
      bytes: number;
      sentAt: string;
      /**
       * False if it was sent and the provider's answer never came.
       */
      confirmed: boolean;
    }[];
  }[];
}
export interface GetApprovalsAnswer {
  data: {
    id: string;
    runId: string;
    invocationId: string;
    tool: string;
    /**
     * Null once erased.
     */
    arguments: {
      [k: string]: unknown;
    } | null;
    inputHash: string;
    status: "pending" | "approved" | "rejected" | "expired" | "withdrawn";
    quorum: number;
    /**
     * Every one of these must be met.
     */
    terms: {
      quorum: number;
      excludeRequester: boolean;
      from?: string[];
      expiresInSeconds: number;
    }[];
    votes: {
      email: string;
      decision: "approve" | "reject";
      at: string;
      note: string | null;
    }[];
    /**
     * A precheck's result, or what a runner says the call would do.
     */
    preview: {
      [k: string]: unknown;
    } | null;
    createdAt: string;
    expiresAt: string;
  }[];
  nextCursor: string | null;
}
export interface GetApprovalsByIdAnswer {
  id: string;
  runId: string;
  invocationId: string;
  tool: string;
  /**
   * Null once erased.
   */
  arguments: {
    [k: string]: unknown;
  } | null;
  inputHash: string;
  status: "pending" | "approved" | "rejected" | "expired" | "withdrawn";
  quorum: number;
  /**
   * Every one of these must be met.
   */
  terms: {
    quorum: number;
    excludeRequester: boolean;
    from?: string[];
    expiresInSeconds: number;
  }[];
  votes: {
    email: string;
    decision: "approve" | "reject";
    at: string;
    note: string | null;
  }[];
  /**
   * A precheck's result, or what a runner says the call would do.
   */
  preview: {
    [k: string]: unknown;
  } | null;
  createdAt: string;
  expiresAt: string;
}
export interface PostApprovalsByIdDecisionBody {
  decision: "approve" | "reject";
  /**
   * The hash on the card that you are deciding.
   */
  inputHash: string;
  /**
   * With a rejection, the model is told this.
   */
  note?: string;
}
export interface PostApprovalsByIdDecisionAnswer {
  id: string;
  runId: string;
  invocationId: string;
  tool: string;
  /**
   * Null once erased.
   */
  arguments: {
    [k: string]: unknown;
  } | null;
  inputHash: string;
  status: "pending" | "approved" | "rejected" | "expired" | "withdrawn";
  quorum: number;
  /**
   * Every one of these must be met.
   */
  terms: {
    quorum: number;
    excludeRequester: boolean;
    from?: string[];
    expiresInSeconds: number;
  }[];
  votes: {
    email: string;
    decision: "approve" | "reject";
    at: string;
    note: string | null;
  }[];
  /**
   * A precheck's result, or what a runner says the call would do.
   */
  preview: {
    [k: string]: unknown;
  } | null;
  createdAt: string;
  expiresAt: string;
}
export interface PostApprovalsByIdEditBody {
  /**
   * The hash on the card that you are deciding.
   */
  inputHash: string;
  arguments: {};
  /**
   * The model is told this, with the new arguments.
   */
  note?: string;
}
export interface PostApprovalsByIdEditAnswer {
  id: string;
  runId: string;
  invocationId: string;
  tool: string;
  /**
   * Null once erased.
   */
  arguments: {
    [k: string]: unknown;
  } | null;
  inputHash: string;
  status: "pending" | "approved" | "rejected" | "expired" | "withdrawn";
  quorum: number;
  /**
   * Every one of these must be met.
   */
  terms: {
    quorum: number;
    excludeRequester: boolean;
    from?: string[];
    expiresInSeconds: number;
  }[];
  votes: {
    email: string;
    decision: "approve" | "reject";
    at: string;
    note: string | null;
  }[];
  /**
   * A precheck's result, or what a runner says the call would do.
   */
  preview: {
    [k: string]: unknown;
  } | null;
  createdAt: string;
  expiresAt: string;
}
export interface PostApprovalsByIdGrantBody {
  /**
   * The hash on the card that you are deciding.
   */
  inputHash: string;
  /**
   * This run alone, or every run of its agent.
   */
  scope: "run" | "agent";
  seconds?: number;
  /**
   * Names of arguments that must have the values they have on this card.
   *
   * @maxItems 100
   */
  sameArguments?: string[];
  /**
   * This card's own call is one of them.
   */
  maxUses?: number;
}
export interface PostApprovalsByIdGrantAnswer {
  id: string;
  status: "active" | "revoked" | "used_up" | "expired";
  tool: string;
  agent: string | null;
  runId: string | null;
  arguments: {
    [k: string]: unknown;
  };
  rules: string[];
  /**
   * An email address.
   */
  grantedBy: string | null;
  maxUses: number | null;
  usesLeft: number | null;
  createdAt: string;
  expiresAt: string;
}
export interface GetGrantsAnswer {
  data: {
    id: string;
    status: "active" | "revoked" | "used_up" | "expired";
    tool: string;
    agent: string | null;
    runId: string | null;
    arguments: {
      [k: string]: unknown;
    };
    rules: string[];
    /**
     * An email address.
     */
    grantedBy: string | null;
    maxUses: number | null;
    usesLeft: number | null;
    createdAt: string;
    expiresAt: string;
  }[];
  nextCursor: string | null;
}
export interface GetInvocationsAnswer {
  data: {
    id: string;
    runId: string;
    tool: string;
    effect: ("read" | "write" | "destructive") | null;
    tags: string[];
    /**
     * planner, client, edit, script, precheck, preview, probe or regression.
     */
    origin: string;
    /**
     * Null if the call is invalid or has been erased.
     */
    arguments: {
      [k: string]: unknown;
    } | null;
    frozen: {
      [k: string]: unknown;
    } | null;
    /**
     * SHA-256 of `frozen` in RFC 8785 form.
     */
    inputHash: string | null;
    status:
      | "invalid"
      | "denied"
      | "pending"
      | "rejected"
      | "expired"
      | "withdrawn"
      | "running"
      | "succeeded"
      | "failed"
      | "unknown";
    verdict: ("allow" | "ask" | "deny") | null;
    rules: string[];
    authorizedBy: ("policy" | "approval" | "grant") | null;
    attempts: number;
    createdAt: string;
    settledAt: string | null;
  }[];
  nextCursor: string | null;
}
export interface GetInvocationsByIdAnswer {
  id: string;
  runId: string;
  tool: string;
  effect: ("read" | "write" | "destructive") | null;
  tags: string[];
  /**
   * planner, client, edit, script, precheck, preview, probe or regression.
   */
  origin: string;
  /**
   * Null if the call is invalid or has been erased.
   */
  arguments: {
    [k: string]: unknown;
  } | null;
  frozen: {
    [k: string]: unknown;
  } | null;
  /**
   * SHA-256 of `frozen` in RFC 8785 form.
   */
  inputHash: string | null;
  status:
    | "invalid"
    | "denied"
    | "pending"
    | "rejected"
    | "expired"
    | "withdrawn"
    | "running"
    | "succeeded"
    | "failed"
    | "unknown";
  verdict: ("allow" | "ask" | "deny") | null;
  rules: string[];
  authorizedBy: ("policy" | "approval" | "grant") | null;
  attempts: number;
  createdAt: string;
  settledAt: string | null;
  /**
   * The tool's answer, or the reason that there is none.
   */
  result: string | null;
}
export interface PostInvocationsByIdResolutionBody {
  outcome: "happened" | "did_not_happen" | "abandon";
  /**
   * The model is told this.
   */
  note?: string;
}
export interface PostInvocationsByIdResolutionAnswer {
  id: string;
  runId: string;
  tool: string;
  effect: ("read" | "write" | "destructive") | null;
  tags: string[];
  /**
   * planner, client, edit, script, precheck, preview, probe or regression.
   */
  origin: string;
  /**
   * Null if the call is invalid or has been erased.
   */
  arguments: {
    [k: string]: unknown;
  } | null;
  frozen: {
    [k: string]: unknown;
  } | null;
  /**
   * SHA-256 of `frozen` in RFC 8785 form.
   */
  inputHash: string | null;
  status:
    | "invalid"
    | "denied"
    | "pending"
    | "rejected"
    | "expired"
    | "withdrawn"
    | "running"
    | "succeeded"
    | "failed"
    | "unknown";
  verdict: ("allow" | "ask" | "deny") | null;
  rules: string[];
  authorizedBy: ("policy" | "approval" | "grant") | null;
  attempts: number;
  createdAt: string;
  settledAt: string | null;
}
export interface GetInboxAnswer {
  data: {
    /**
     * The approval's id, or the invocation's for an unknown outcome or a question.
     */
    id: string;
    kind: "approval" | "unknown" | "question";
    runId: string;
    agent: string;
    tool: string;
    effect: string | null;
    headline: string;
    /**
     * Whether the caller can act on it now.
     */
    mine: boolean;
    votes: number;
    quorum: number;
    createdAt: string;
    expiresAt: string | null;
  }[];
}
export interface GetAttentionAnswer {
  waitingOnMe: number;
  stopped: boolean;
  agents: {
    name: string;
    stopped: boolean;
  }[];
}
export interface GetAuditCheckpointAnswer {
  workspaceId: string;
  /**
   * How many leaves the log had.
   */
  size: number;
  root: string;
  at: string;
  /**
   * The Ed25519 public key that signed it, in hex.
   */
  key: string;
  signature: string;
}
export interface GetAuditCheckpointsAnswer {
  data: {
    workspaceId: string;
    /**
     * How many leaves the log had.
     */
    size: number;
    root: string;
    at: string;
    /**
     * The Ed25519 public key that signed it, in hex.
     */
    key: string;
    signature: string;
  }[];
  nextCursor: string | null;
}
export interface GetAuditIntegrityAnswer {
  /**
   * The latest.
   */
  checkpoint: {
    workspaceId: string;
    /**
     * How many leaves the log had.
     */
    size: number;
    root: string;
    at: string;
    /**
     * The Ed25519 public key that signed it, in hex.
     */
    key: string;
    signature: string;
  } | null;
  /**
   * Whether its signature is good, and its root is that of the stored log.
   */
  holds: boolean;
  /**
   * Runs with events that no checkpoint covers yet.
   */
  unsealedRuns: number;
}
export interface GetAuditVerificationAnswer {
  holds: boolean;
  [k: string]: unknown;
}
export interface GetAuditLogAnswer {
  data: {
    id: string;
    at: string;
    type: string;
    /**
     * An email address, operator or reins. Null once erased.
     */
    by: string | null;
    sentence: string;
    runId: string | null;
    before: {
      [k: string]: unknown;
    } | null;
    after: {
      [k: string]: unknown;
    } | null;
    /**
     * broken: it does not match its own hashes. unsealed: no checkpoint covers it yet.
     */
    integrity: "sealed" | "unsealed" | "broken";
    hash: string;
  }[];
  nextCursor: string | null;
}
export interface GetAuditChangesAnswer {
  data: {
    /**
     * The invocation's.
     */
    id: string;
    /**
     * When it was proposed.
     */
    at: string;
    runId: string;
    agent: string;
    agentVersion: number;
    requester: string;
    tool: string;
    effect: "write" | "destructive";
    tags: string[];
    /**
     * Null once erased.
     */
    arguments: {
      [k: string]: unknown;
    } | null;
    inputHash: string;
    status:
      | "invalid"
      | "denied"
      | "pending"
      | "rejected"
      | "expired"
      | "withdrawn"
      | "running"
      | "succeeded"
      | "failed"
      | "unknown";
    allowedBy: "policy" | "approval" | "grant";
    /**
     * The rules that allowed it, or that asked.
     */
    rules: string[];
    /**
     * Those who voted for it, or who gave the grant.
     */
    approvers: string[];
  }[];
  nextCursor: string | null;
}
export interface PostRunsByIdReviewsBody {
  mark: "reviewed" | "flagged";
  note?: string;
}
export interface PostRunsByIdReviewsAnswer {
  id: string;
  runId: string;
  agent: string;
  title: string;
  mark: "reviewed" | "flagged";
  note: string | null;
  reviewer: string;
  createdAt: string;
}
export interface GetReviewsAnswer {
  data: {
    id: string;
    runId: string;
    agent: string;
    title: string;
    mark: "reviewed" | "flagged";
    note: string | null;
    reviewer: string;
    createdAt: string;
  }[];
  nextCursor: string | null;
}
export interface PostSessionsByIdEraseBody {
  /**
   * Kept for good, so give a reference and no personal data.
   */
  reason?: string;
  /**
   * Also erases the sessions forked from it. Without it, a session with forks is refused.
   */
  forks?: boolean;
}
export interface PostSessionsByIdEraseAnswer {
  /**
   * Empty if it had been erased before.
   */
  sessions: string[];
  runs: string[];
}
export interface PostApplyBody {
  /**
   * For editors. Reins ignores it.
   */
  $schema?: string;
  version?: 1;
  /**
   * @maxItems 500
   */
  providers?: {
    name: string;
    kind: "openai" | "anthropic" | "google" | "bedrock" | "openai-compatible" | "openai-agents" | "claude-managed";
    baseUrl?: string;
    region?: string;
    /**
     * USD for a million tokens, by model id. Overrides the built-in table.
     */
    prices?: {
      [k: string]: {
        inputPerMTok: number;
        outputPerMTok: number;
        cacheReadPerMTok?: number;
        cacheWritePerMTok?: number;
      };
    };
    apiKey?: string | null;
    accessKeyId?: string | null;
    secretAccessKey?: string | null;
    sessionToken?: string | null;
  }[];
  /**
   * @maxItems 500
   */
  connections?: (
    | {
        name: string;
        /**
         * Rules see them in tool.tags, on every tool of the connection.
         *
         * @maxItems 50
         */
        tags?: string[];
        kind: "http";
        baseUrl: string;
        /**
         * Sends requests from this runner, to reach a private network.
         */
        runner?: string;
        /**
         * Stored as secrets. One that is left out keeps its value, and null removes it.
         */
        headers?: {
          [k: string]: string | null;
        };
        /**
         * @maxItems 5000
         */
        tools?: {
          name: string;
          description?: string;
          effect: "read" | "write" | "destructive";
          method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
          path: string;
          /**
           * A JSON Schema for the arguments.
           */
          input?: {
            [k: string]: unknown;
          };
          encoding?: "json" | "form";
          /**
           * Sent with every call. The model cannot set these.
           */
          fixed?: {
            [k: string]: unknown;
          };
          /**
           * Where arguments go, by name, when the method does not say.
           */
          placements?: {
            [k: string]: {
              /**
               * With body, the argument is the whole body.
               */
              in: "query" | "header" | "body";
              /**
               * Its name on the wire, if that differs.
               */
              name?: string;
              /**
               * Joins a list into one value, which otherwise repeats its name.
               */
              separator?: string;
            };
          };
          /**
           * The body's media type. Unless it is JSON, a text argument that is the whole body is sent as it is.
           */
          contentType?: string;
          /**
           * Writes a list in a form as a=1&a=2, instead of a[0]=1&a[1]=2.
           */
          repeatLists?: boolean;
          /**
           * @maxItems 50
           */
          tags?: string[];
          /**
           * Added to session.labels once the tool has run.
           *
           * @maxItems 50
           */
          labels?: string[];
          /**
           * Whether sending a call twice is harmless.
           */
          idempotent?: boolean;
          retries?: number;
          timeoutSeconds?: number;
          /**
           * How a call reads on a card, such as: Refund {amount:usd} on order {order}
           */
          summary?: string;
          precheck?: {
            /**
             * A read tool, whose result is shown on the card and read again at dispatch.
             */
            tool: string;
            args?: {
              [k: string]: string;
            };
            /**
             * The part that must not change. By default, the whole result.
             */
            watch?: string;
          };
        }[];
      }
    | {
        name: string;
        /**
         * Rules see them in tool.tags, on every tool of the connection.
         *
         * @maxItems 50
         */
        tags?: string[];
        kind: "mcp";
        url?: string;
        /**
         * Reaches the url from this runner, or starts the server on it.
         */
        runner?: string;
        /**
         * Instead of a url: a server in the runner's --mcp file.
         */
        server?: string;
        /**
         * Stored as secrets. One that is left out keeps its value, and null removes it.
         */
        headers?: {
          [k: string]: string | null;
        };
        /**
         * By tool name.
         */
        effects?: {
          [k: string]: "read" | "write" | "destructive";
        };
        /**
         * By tool name.
         */
        overrides?: {
          [k: string]: {
            description?: string;
            /**
             * Help for each parameter, by name.
             */
            parameters?: {
              [k: string]: string;
            };
            /**
             * @maxItems 50
             */
            tags?: string[];
            /**
             * Added to session.labels once the tool has run.
             *
             * @maxItems 50
             */
            labels?: string[];
            /**
             * Whether sending a call twice is harmless.
             */
            idempotent?: boolean;
            retries?: number;
            timeoutSeconds?: number;
            /**
             * How a call reads on a card, such as: Refund {amount:usd} on order {order}
             */
            summary?: string;
            precheck?: {
              /**
               * A read tool, whose result is shown on the card and read again at dispatch.
               */
              tool: string;
              args?: {
                [k: string]: string;
              };
              /**
               * The part that must not change. By default, the whole result.
               */
              watch?: string;
            };
          };
        };
      }
    | {
        name: string;
        /**
         * Rules see them in tool.tags, on every tool of the connection.
         *
         * @maxItems 50
         */
        tags?: string[];
        kind: "folder";
        /**
         * The runner whose --dir this is.
         */
        runner: string;
        /**
         * Commands find .git read-only and secret files hidden unless a call sets unguarded, and search skips both.
         */
        guarded?: boolean;
        /**
         * By tool name.
         */
        effects?: {
          [k: string]: "read" | "write" | "destructive";
        };
        /**
         * By tool name.
         */
        overrides?: {
          [k: string]: {
            description?: string;
            /**
             * Help for each parameter, by name.
             */
            parameters?: {
              [k: string]: string;
            };
            /**
             * @maxItems 50
             */
            tags?: string[];
            /**
             * Added to session.labels once the tool has run.
             *
             * @maxItems 50
             */
            labels?: string[];
            /**
             * Whether sending a call twice is harmless.
             */
            idempotent?: boolean;
            retries?: number;
            timeoutSeconds?: number;
            /**
             * How a call reads on a card, such as: Refund {amount:usd} on order {order}
             */
            summary?: string;
            precheck?: {
              /**
               * A read tool, whose result is shown on the card and read again at dispatch.
               */
              tool: string;
              args?: {
                [k: string]: string;
              };
              /**
               * The part that must not change. By default, the whole result.
               */
              watch?: string;
            };
          };
        };
      }
    | {
        name: string;
        /**
         * Rules see them in tool.tags, on every tool of the connection.
         *
         * @maxItems 50
         */
        tags?: string[];
        kind: "commands";
        /**
         * The runner whose named commands or functions these are.
         */
        runner: string;
        /**
         * By tool name.
         */
        effects?: {
          [k: string]: "read" | "write" | "destructive";
        };
        /**
         * By tool name.
         */
        overrides?: {
          [k: string]: {
            description?: string;
            /**
             * Help for each parameter, by name.
             */
            parameters?: {
              [k: string]: string;
            };
            /**
             * @maxItems 50
             */
            tags?: string[];
            /**
             * Added to session.labels once the tool has run.
             *
             * @maxItems 50
             */
            labels?: string[];
            /**
             * Whether sending a call twice is harmless.
             */
            idempotent?: boolean;
            retries?: number;
            timeoutSeconds?: number;
            /**
             * How a call reads on a card, such as: Refund {amount:usd} on order {order}
             */
            summary?: string;
            precheck?: {
              /**
               * A read tool, whose result is shown on the card and read again at dispatch.
               */
              tool: string;
              args?: {
                [k: string]: string;
              };
              /**
               * The part that must not change. By default, the whole result.
               */
              watch?: string;
            };
          };
        };
      }
    | {
        name: string;
        /**
         * Rules see them in tool.tags, on every tool of the connection.
         *
         * @maxItems 50
         */
        tags?: string[];
        kind: "client";
        /**
         * Adds that agent's built-in tools.
         */
        harness?: "claude-code";
        /**
         * @maxItems 5000
         */
        tools?: {
          name: string;
          description?: string;
          effect?: "read" | "write" | "destructive";
          /**
           * Gives rules `command`, from the argument command, or `file`, from the argument path.
           */
          kind?: "shell" | "file";
        }[];
        /**
         * By tool name.
         */
        effects?: {
          [k: string]: "read" | "write" | "destructive";
        };
        /**
         * By tool name.
         */
        overrides?: {
          [k: string]: {
            description?: string;
            /**
             * Help for each parameter, by name.
             */
            parameters?: {
              [k: string]: string;
            };
            /**
             * @maxItems 50
             */
            tags?: string[];
            /**
             * Added to session.labels once the tool has run.
             *
             * @maxItems 50
             */
            labels?: string[];
            /**
             * Whether sending a call twice is harmless.
             */
            idempotent?: boolean;
            retries?: number;
            timeoutSeconds?: number;
            /**
             * How a call reads on a card, such as: Refund {amount:usd} on order {order}
             */
            summary?: string;
            precheck?: {
              /**
               * A read tool, whose result is shown on the card and read again at dispatch.
               */
              tool: string;
              args?: {
                [k: string]: string;
              };
              /**
               * The part that must not change. By default, the whole result.
               */
              watch?: string;
            };
          };
        };
      }
  )[];
  /**
   * @maxItems 500
   */
  policies?: {
    name: string;
    description?: string;
    /**
     * @maxItems 1000
     */
    rules?: {
      id: string;
      /**
       * @minItems 1
       * @maxItems 200
       */
      tools?: string[];
      when?: string;
      then: "allow" | "ask" | "deny";
      reason?: string;
      approval?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
      /**
       * @maxItems 20
       */
      examples?: {
        tool: string;
        args?: {
          [k: string]: PostApplyBody_Schema0;
        };
        /**
         * @maxItems 200
         */
        labels?: string[];
        /**
         * @maxItems 200
         */
        history?: {
          tool: string;
          args?: {
            [k: string]: PostApplyBody_Schema0;
          };
          result?: PostApplyBody_Schema1;
        }[];
        matches: boolean;
      }[];
      shadow?: boolean;
    }[];
    /**
     * @maxItems 100
     */
    limits?: {
      id: string;
      /**
       * @minItems 1
       * @maxItems 200
       */
      tools?: string[];
      sum?: string;
      key?: string;
      max: number;
      per: "run" | "agent" | "workspace";
      windowSeconds?: number;
      then: "ask" | "deny";
      reason?: string;
      approval?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
    }[];
  }[];
  /**
   * @maxItems 500
   */
  skills?: {
    name: string;
    /**
     * All that the model sees until it loads the skill.
     */
    description: string;
    /**
     * Markdown.
     */
    body: string;
  }[];
  /**
   * @maxItems 500
   */
  agents?: {
    name: string;
    description?: string;
    model?: string;
    /**
     * @maxItems 3
     */
    fallbackModels?: string[];
    modelOptions?: {
      temperature?: number;
      topP?: number;
      reasoning?: "none" | "low" | "medium" | "high";
      silenceSeconds?: number;
    };
    context?: "summary" | "window";
    /**
     * @minItems 1
     * @maxItems 200
     */
    playbook?: {
      say?: string;
      tool?: string;
      args?: {
        [k: string]: PostApplyBody_Schema2;
      };
      continueOnError?: boolean;
    }[];
    /**
     * @maxItems 20
     */
    filters?: {
      pattern: string;
      replacement?: string;
    }[];
    localOnly?: boolean;
    instructions?: string;
    /**
     * @maxItems 5000
     */
    tools?: string[];
    /**
     * @maxItems 50
     */
    policies?: string[];
    /**
     * @maxItems 50
     */
    delegates?: string[];
    /**
     * @maxItems 200
     */
    skills?: string[];
    limits?: {
      steps?: number;
      tokens?: number;
      seconds?: number;
      errors?: number;
      usd?: number;
      contextTokens?: number;
      maxOutputTokens?: number;
    };
    /**
     * @maxItems 50
     */
    criteria?: {
      id: string;
      description?: string;
      /**
       * CEL over `history`, and with a probe also over its `result`.
       */
      check?: string;
      /**
       * A call that Reins makes through the gate at the end. It must succeed.
       */
      probe?: {
        tool: string;
        args?: {
          [k: string]: PostApplyBody_Schema3;
        };
        /**
         * More arguments, each as CEL over `history`.
         */
        argsFrom?: {
          [k: string]: string;
        };
      };
      /**
       * People must agree, on these terms.
       */
      signOff?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
      /**
       * This model reads the evidence, and says whether the description holds.
       */
      judge?: {
        model: string;
      };
    }[];
    requirePass?: boolean;
    output?: {
      [k: string]: unknown;
    };
  }[];
  /**
   * @maxItems 500
   */
  triggers?: (
    | {
        name: string;
        agent: string;
        paused?: boolean;
        kind: "schedule";
        cron: string;
        timeZone?: string;
        input: string;
      }
    | {
        name: string;
        agent: string;
        paused?: boolean;
        kind: "webhook";
        auth?:
          | ("bearer" | "github" | "zendesk")
          | {
              /**
               * Holds the signature.
               */
              header: string;
              /**
               * Stands before the signature.
               */
              prefix?: string;
              algorithm?: "sha256" | "sha512" | "sha1";
              encoding?: "hex" | "base64";
              /**
               * Its value is signed in front of the body, and must be recent.
               */
              timestampHeader?: string;
            };
        /**
         * The bearer token or the signing secret. Left out, the stored one is kept.
         */
        secret?: string | null;
        /**
         * CEL. A request for which it is false starts nothing.
         */
        filter?: string;
        /**
         * CEL. By default, the body.
         */
        input?: string;
        /**
         * CEL. Requests with the same key start one run.
         */
        key?: string;
        /**
         * CEL. Requests with the same value share a session.
         */
        session?: string;
      }
  )[];
}
export interface PostApplyAnswer {
  dryRun: boolean;
  /**
   * One for each thing that the manifest names.
   */
  changes: {
    kind: "provider" | "connection" | "policy" | "skill" | "agent" | "trigger";
    name: string;
    action: "created" | "updated" | "unchanged" | "deleted";
    /**
     * The current version of a policy or an agent.
     */
    version?: number;
    /**
     * Secrets appear by name only.
     */
    before?: {
      [k: string]: unknown;
    };
    after?: {
      [k: string]: unknown;
    };
  }[];
}
export interface GetManifestAnswer {
  [k: string]: unknown;
}
export interface GetManifestSchemaAnswer {
  [k: string]: unknown;
}
export interface GetAgentsAnswer {
  data: {
    name: string;
    description: string;
    /**
     * 0 until it is first published.
     */
    version: number;
    planner: "model" | "playbook" | "outside";
    model: string | null;
    /**
     * How many the current version exposes.
     */
    tools: number;
    policies: string[];
    stopped: boolean;
    hasDraft: boolean;
  }[];
  nextCursor: string | null;
}
export interface PostAgentsBody {
  name: string;
  description?: string;
  model?: string;
  /**
   * @maxItems 3
   */
  fallbackModels?: string[];
  modelOptions?: {
    temperature?: number;
    topP?: number;
    reasoning?: "none" | "low" | "medium" | "high";
    silenceSeconds?: number;
  };
  context?: "summary" | "window";
  /**
   * @minItems 1
   * @maxItems 200
   */
  playbook?: {
    say?: string;
    tool?: string;
    args?: {
      [k: string]: PostAgentsBody_Schema0;
    };
    continueOnError?: boolean;
  }[];
  /**
   * @maxItems 20
   */
  filters?: {
    pattern: string;
    replacement?: string;
  }[];
  localOnly?: boolean;
  instructions?: string;
  /**
   * @maxItems 5000
   */
  tools?: string[];
  /**
   * @maxItems 50
   */
  policies?: string[];
  /**
   * @maxItems 50
   */
  delegates?: string[];
  /**
   * @maxItems 200
   */
  skills?: string[];
  limits?: {
    steps?: number;
    tokens?: number;
    seconds?: number;
    errors?: number;
    usd?: number;
    contextTokens?: number;
    maxOutputTokens?: number;
  };
  /**
   * @maxItems 50
   */
  criteria?: {
    id: string;
    description?: string;
    /**
     * CEL over `history`, and with a probe also over its `result`.
     */
    check?: string;
    /**
     * A call that Reins makes through the gate at the end. It must succeed.
     */
    probe?: {
      tool: string;
      args?: {
        [k: string]: PostAgentsBody_Schema1;
      };
      /**
       * More arguments, each as CEL over `history`.
       */
      argsFrom?: {
        [k: string]: string;
      };
    };
    /**
     * People must agree, on these terms.
     */
    signOff?: {
      quorum?: number;
      excludeRequester?: boolean;
      /**
       * @minItems 1
       * @maxItems 200
       */
      from?: string[];
      expiresInSeconds?: number;
      remindAfterSeconds?: number;
      escalate?: {
        afterSeconds: number;
        /**
         * @minItems 1
         * @maxItems 200
         */
        to: string[];
      };
    };
    /**
     * This model reads the evidence, and says whether the description holds.
     */
    judge?: {
      model: string;
    };
  }[];
  requirePass?: boolean;
  output?: {
    [k: string]: unknown;
  };
}
export interface PostAgentsAnswer {
  id: string;
  name: string;
  stopped: boolean;
  current: {
    id: string;
    version: number;
    config: {
      name: string;
      description: string;
      model?: string;
      /**
       * @maxItems 3
       */
      fallbackModels?: string[];
      modelOptions?: {
        temperature?: number;
        topP?: number;
        reasoning?: "none" | "low" | "medium" | "high";
        silenceSeconds?: number;
      };
      context?: "summary" | "window";
      /**
       * @minItems 1
       * @maxItems 200
       */
      playbook?: {
        say?: string;
        tool?: string;
        args?: {
          [k: string]: PostAgentsAnswer_Schema0;
        };
        continueOnError?: boolean;
      }[];
      /**
       * @maxItems 20
       */
      filters?: {
        pattern: string;
        replacement: string;
      }[];
      localOnly?: boolean;
      instructions: string;
      /**
       * @maxItems 5000
       */
      tools: string[];
      /**
       * @maxItems 50
       */
      policies: string[];
      /**
       * @maxItems 50
       */
      delegates: string[];
      /**
       * @maxItems 200
       */
      skills?: string[];
      limits: {
        steps: number;
        tokens?: number;
        seconds?: number;
        errors: number;
        usd?: number;
        contextTokens: number;
        maxOutputTokens: number;
      };
      /**
       * @maxItems 50
       */
      criteria: {
        id: string;
        description: string;
        /**
         * CEL over `history`, and with a probe also over its `result`.
         */
        check?: string;
        /**
         * A call that Reins makes through the gate at the end. It must succeed.
         */
        probe?: {
          tool: string;
          args?: {
            [k: string]: PostAgentsAnswer_Schema1;
          };
          /**
           * More arguments, each as CEL over `history`.
           */
          argsFrom?: {
            [k: string]: string;
          };
        };
        /**
         * People must agree, on these terms.
         */
        signOff?: {
          quorum?: number;
          excludeRequester?: boolean;
          /**
           * @minItems 1
           * @maxItems 200
           */
          from?: string[];
          expiresInSeconds?: number;
          remindAfterSeconds?: number;
          escalate?: {
            afterSeconds: number;
            /**
             * @minItems 1
             * @maxItems 200
             */
            to: string[];
          };
        };
        /**
         * This model reads the evidence, and says whether the description holds.
         */
        judge?: {
          model: string;
        };
      }[];
      requirePass?: boolean;
      output?: {
        [k: string]: unknown;
      };
    };
    /**
     * The tools that its patterns covered when it was published.
     */
    exposed: string[];
    createdBy: string;
    createdAt: string;
  } | null;
  draft: {
    name: string;
    description: string;
    model?: string;
    /**
     * @maxItems 3
     */
    fallbackModels?: string[];
    modelOptions?: {
      temperature?: number;
      topP?: number;
      reasoning?: "none" | "low" | "medium" | "high";
      silenceSeconds?: number;
    };
    context?: "summary" | "window";
    /**
     * @minItems 1
     * @maxItems 200
     */
    playbook?: {
      say?: string;
      tool?: string;
      args?: {
        [k: string]: PostAgentsAnswer_Schema0;
      };
      continueOnError?: boolean;
    }[];
    /**
     * @maxItems 20
     */
    filters?: {
      pattern: string;
      replacement: string;
    }[];
    localOnly?: boolean;
    instructions: string;
    /**
     * @maxItems 5000
     */
    tools: string[];
    /**
     * @maxItems 50
     */
    policies: string[];
    /**
     * @maxItems 50
     */
    delegates: string[];
    /**
     * @maxItems 200
     */
    skills?: string[];
    limits: {
      steps: number;
      tokens?: number;
      seconds?: number;
      errors: number;
      usd?: number;
      contextTokens: number;
      maxOutputTokens: number;
    };
    /**
     * @maxItems 50
     */
    criteria: {
      id: string;
      description: string;
      /**
       * CEL over `history`, and with a probe also over its `result`.
       */
      check?: string;
      /**
       * A call that Reins makes through the gate at the end. It must succeed.
       */
      probe?: {
        tool: string;
        args?: {
          [k: string]: PostAgentsAnswer_Schema1;
        };
        /**
         * More arguments, each as CEL over `history`.
         */
        argsFrom?: {
          [k: string]: string;
        };
      };
      /**
       * People must agree, on these terms.
       */
      signOff?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
      /**
       * This model reads the evidence, and says whether the description holds.
       */
      judge?: {
        model: string;
      };
    }[];
    requirePass?: boolean;
    output?: {
      [k: string]: unknown;
    };
  } | null;
}
export interface GetAgentsByNameAnswer {
  id: string;
  name: string;
  stopped: boolean;
  current: {
    id: string;
    version: number;
    config: {
      name: string;
      description: string;
      model?: string;
      /**
       * @maxItems 3
       */
      fallbackModels?: string[];
      modelOptions?: {
        temperature?: number;
        topP?: number;
        reasoning?: "none" | "low" | "medium" | "high";
        silenceSeconds?: number;
      };
      context?: "summary" | "window";
      /**
       * @minItems 1
       * @maxItems 200
       */
      playbook?: {
        say?: string;
        tool?: string;
        args?: {
          [k: string]: GetAgentsByNameAnswer_Schema0;
        };
        continueOnError?: boolean;
      }[];
      /**
       * @maxItems 20
       */
      filters?: {
        pattern: string;
        replacement: string;
      }[];
      localOnly?: boolean;
      instructions: string;
      /**
       * @maxItems 5000
       */
      tools: string[];
      /**
       * @maxItems 50
       */
      policies: string[];
      /**
       * @maxItems 50
       */
      delegates: string[];
      /**
       * @maxItems 200
       */
      skills?: string[];
      limits: {
        steps: number;
        tokens?: number;
        seconds?: number;
        errors: number;
        usd?: number;
        contextTokens: number;
        maxOutputTokens: number;
      };
      /**
       * @maxItems 50
       */
      criteria: {
        id: string;
        description: string;
        /**
         * CEL over `history`, and with a probe also over its `result`.
         */
        check?: string;
        /**
         * A call that Reins makes through the gate at the end. It must succeed.
         */
        probe?: {
          tool: string;
          args?: {
            [k: string]: GetAgentsByNameAnswer_Schema1;
          };
          /**
           * More arguments, each as CEL over `history`.
           */
          argsFrom?: {
            [k: string]: string;
          };
        };
        /**
         * People must agree, on these terms.
         */
        signOff?: {
          quorum?: number;
          excludeRequester?: boolean;
          /**
           * @minItems 1
           * @maxItems 200
           */
          from?: string[];
          expiresInSeconds?: number;
          remindAfterSeconds?: number;
          escalate?: {
            afterSeconds: number;
            /**
             * @minItems 1
             * @maxItems 200
             */
            to: string[];
          };
        };
        /**
         * This model reads the evidence, and says whether the description holds.
         */
        judge?: {
          model: string;
        };
      }[];
      requirePass?: boolean;
      output?: {
        [k: string]: unknown;
      };
    };
    /**
     * The tools that its patterns covered when it was published.
     */
    exposed: string[];
    createdBy: string;
    createdAt: string;
  } | null;
  draft: {
    name: string;
    description: string;
    model?: string;
    /**
     * @maxItems 3
     */
    fallbackModels?: string[];
    modelOptions?: {
      temperature?: number;
      topP?: number;
      reasoning?: "none" | "low" | "medium" | "high";
      silenceSeconds?: number;
    };
    context?: "summary" | "window";
    /**
     * @minItems 1
     * @maxItems 200
     */
    playbook?: {
      say?: string;
      tool?: string;
      args?: {
        [k: string]: GetAgentsByNameAnswer_Schema0;
      };
      continueOnError?: boolean;
    }[];
    /**
     * @maxItems 20
     */
    filters?: {
      pattern: string;
      replacement: string;
    }[];
    localOnly?: boolean;
    instructions: string;
    /**
     * @maxItems 5000
     */
    tools: string[];
    /**
     * @maxItems 50
     */
    policies: string[];
    /**
     * @maxItems 50
     */
    delegates: string[];
    /**
     * @maxItems 200
     */
    skills?: string[];
    limits: {
      steps: number;
      tokens?: number;
      seconds?: number;
      errors: number;
      usd?: number;
      contextTokens: number;
      maxOutputTokens: number;
    };
    /**
     * @maxItems 50
     */
    criteria: {
      id: string;
      description: string;
      /**
       * CEL over `history`, and with a probe also over its `result`.
       */
      check?: string;
      /**
       * A call that Reins makes through the gate at the end. It must succeed.
       */
      probe?: {
        tool: string;
        args?: {
          [k: string]: GetAgentsByNameAnswer_Schema1;
        };
        /**
         * More arguments, each as CEL over `history`.
         */
        argsFrom?: {
          [k: string]: string;
        };
      };
      /**
       * People must agree, on these terms.
       */
      signOff?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
      /**
       * This model reads the evidence, and says whether the description holds.
       */
      judge?: {
        model: string;
      };
    }[];
    requirePass?: boolean;
    output?: {
      [k: string]: unknown;
    };
  } | null;
}
export interface PutAgentsByNameDraftBody {
  name: string;
  description?: string;
  model?: string;
  /**
   * @maxItems 3
   */
  fallbackModels?: string[];
  modelOptions?: {
    temperature?: number;
    topP?: number;
    reasoning?: "none" | "low" | "medium" | "high";
    silenceSeconds?: number;
  };
  context?: "summary" | "window";
  /**
   * @minItems 1
   * @maxItems 200
   */
  playbook?: {
    say?: string;
    tool?: string;
    args?: {
      [k: string]: PutAgentsByNameDraftBody_Schema0;
    };
    continueOnError?: boolean;
  }[];
  /**
   * @maxItems 20
   */
  filters?: {
    pattern: string;
    replacement?: string;
  }[];
  localOnly?: boolean;
  instructions?: string;
  /**
   * @maxItems 5000
   */
  tools?: string[];
  /**
   * @maxItems 50
   */
  policies?: string[];
  /**
   * @maxItems 50
   */
  delegates?: string[];
  /**
   * @maxItems 200
   */
  skills?: string[];
  limits?: {
    steps?: number;
    tokens?: number;
    seconds?: number;
    errors?: number;
    usd?: number;
    contextTokens?: number;
    maxOutputTokens?: number;
  };
  /**
   * @maxItems 50
   */
  criteria?: {
    id: string;
    description?: string;
    /**
     * CEL over `history`, and with a probe also over its `result`.
     */
    check?: string;
    /**
     * A call that Reins makes through the gate at the end. It must succeed.
     */
    probe?: {
      tool: string;
      args?: {
        [k: string]: PutAgentsByNameDraftBody_Schema1;
      };
      /**
       * More arguments, each as CEL over `history`.
       */
      argsFrom?: {
        [k: string]: string;
      };
    };
    /**
     * People must agree, on these terms.
     */
    signOff?: {
      quorum?: number;
      excludeRequester?: boolean;
      /**
       * @minItems 1
       * @maxItems 200
       */
      from?: string[];
      expiresInSeconds?: number;
      remindAfterSeconds?: number;
      escalate?: {
        afterSeconds: number;
        /**
         * @minItems 1
         * @maxItems 200
         */
        to: string[];
      };
    };
    /**
     * This model reads the evidence, and says whether the description holds.
     */
    judge?: {
      model: string;
    };
  }[];
  requirePass?: boolean;
  output?: {
    [k: string]: unknown;
  };
}
export interface PutAgentsByNameDraftAnswer {
  id: string;
  name: string;
  stopped: boolean;
  current: {
    id: string;
    version: number;
    config: {
      name: string;
      description: string;
      model?: string;
      /**
       * @maxItems 3
       */
      fallbackModels?: string[];
      modelOptions?: {
        temperature?: number;
        topP?: number;
        reasoning?: "none" | "low" | "medium" | "high";
        silenceSeconds?: number;
      };
      context?: "summary" | "window";
      /**
       * @minItems 1
       * @maxItems 200
       */
      playbook?: {
        say?: string;
        tool?: string;
        args?: {
          [k: string]: PutAgentsByNameDraftAnswer_Schema0;
        };
        continueOnError?: boolean;
      }[];
      /**
       * @maxItems 20
       */
      filters?: {
        pattern: string;
        replacement: string;
      }[];
      localOnly?: boolean;
      instructions: string;
      /**
       * @maxItems 5000
       */
      tools: string[];
      /**
       * @maxItems 50
       */
      policies: string[];
      /**
       * @maxItems 50
       */
      delegates: string[];
      /**
       * @maxItems 200
       */
      skills?: string[];
      limits: {
        steps: number;
        tokens?: number;
        seconds?: number;
        errors: number;
        usd?: number;
        contextTokens: number;
        maxOutputTokens: number;
      };
      /**
       * @maxItems 50
       */
      criteria: {
        id: string;
        description: string;
        /**
         * CEL over `history`, and with a probe also over its `result`.
         */
        check?: string;
        /**
         * A call that Reins makes through the gate at the end. It must succeed.
         */
        probe?: {
          tool: string;
          args?: {
            [k: string]: PutAgentsByNameDraftAnswer_Schema1;
          };
          /**
           * More arguments, each as CEL over `history`.
           */
          argsFrom?: {
            [k: string]: string;
          };
        };
        /**
         * People must agree, on these terms.
         */
        signOff?: {
          quorum?: number;
          excludeRequester?: boolean;
          /**
           * @minItems 1
           * @maxItems 200
           */
          from?: string[];
          expiresInSeconds?: number;
          remindAfterSeconds?: number;
          escalate?: {
            afterSeconds: number;
            /**
             * @minItems 1
             * @maxItems 200
             */
            to: string[];
          };
        };
        /**
         * This model reads the evidence, and says whether the description holds.
         */
        judge?: {
          model: string;
        };
      }[];
      requirePass?: boolean;
      output?: {
        [k: string]: unknown;
      };
    };
    /**
     * The tools that its patterns covered when it was published.
     */
    exposed: string[];
    createdBy: string;
    createdAt: string;
  } | null;
  draft: {
    name: string;
    description: string;
    model?: string;
    /**
     * @maxItems 3
     */
    fallbackModels?: string[];
    modelOptions?: {
      temperature?: number;
      topP?: number;
      reasoning?: "none" | "low" | "medium" | "high";
      silenceSeconds?: number;
    };
    context?: "summary" | "window";
    /**
     * @minItems 1
     * @maxItems 200
     */
    playbook?: {
      say?: string;
      tool?: string;
      args?: {
        [k: string]: PutAgentsByNameDraftAnswer_Schema0;
      };
      continueOnError?: boolean;
    }[];
    /**
     * @maxItems 20
     */
    filters?: {
      pattern: string;
      replacement: string;
    }[];
    localOnly?: boolean;
    instructions: string;
    /**
     * @maxItems 5000
     */
    tools: string[];
    /**
     * @maxItems 50
     */
    policies: string[];
    /**
     * @maxItems 50
     */
    delegates: string[];
    /**
     * @maxItems 200
     */
    skills?: string[];
    limits: {
      steps: number;
      tokens?: number;
      seconds?: number;
      errors: number;
      usd?: number;
      contextTokens: number;
      maxOutputTokens: number;
    };
    /**
     * @maxItems 50
     */
    criteria: {
      id: string;
      description: string;
      /**
       * CEL over `history`, and with a probe also over its `result`.
       */
      check?: string;
      /**
       * A call that Reins makes through the gate at the end. It must succeed.
       */
      probe?: {
        tool: string;
        args?: {
          [k: string]: PutAgentsByNameDraftAnswer_Schema1;
        };
        /**
         * More arguments, each as CEL over `history`.
         */
        argsFrom?: {
          [k: string]: string;
        };
      };
      /**
       * People must agree, on these terms.
       */
      signOff?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
      /**
       * This model reads the evidence, and says whether the description holds.
       */
      judge?: {
        model: string;
      };
    }[];
    requirePass?: boolean;
    output?: {
      [k: string]: unknown;
    };
  } | null;
}
export interface PostAgentsByNamePlanBody {
  /**
   * An earlier version to go back to. Without it, the draft.
   */
  version?: number;
}
export interface PostAgentsByNamePlanAnswer {
  hash: string;
  changed: boolean;
  /**
   * The number that the new version would have.
   */
  version: number;
  /**
   * Tools whose calls may get further than before. No verdicts means not exposed.
   */
  gained: {
    tool: string;
    effect: "read" | "write" | "destructive";
    /**
     * What a call may get, depending on its arguments, weakest first, with the rules that can give it.
     */
    before: {
      verdict: "allow" | "ask" | "deny";
      rules: {
        policy: string;
        rule: string;
        always: boolean;
        limit?: true;
      }[];
    }[];
    /**
     * What a call may get, depending on its arguments, weakest first, with the rules that can give it.
     */
    after: {
      verdict: "allow" | "ask" | "deny";
      rules: {
        policy: string;
        rule: string;
        always: boolean;
        limit?: true;
      }[];
    }[];
  }[];
  otherGains: string[];
  lost: {
    tool: string;
    effect: "read" | "write" | "destructive";
    /**
     * What a call may get, depending on its arguments, weakest first, with the rules that can give it.
     */
    before: {
      verdict: "allow" | "ask" | "deny";
      rules: {
        policy: string;
        rule: string;
        always: boolean;
        limit?: true;
      }[];
    }[];
    /**
     * What a call may get, depending on its arguments, weakest first, with the rules that can give it.
     */
    after: {
      verdict: "allow" | "ask" | "deny";
      rules: {
        policy: string;
        rule: string;
        always: boolean;
        limit?: true;
      }[];
    }[];
  }[];
  before: {
    [k: string]: unknown;
  } | null;
  after: {
    [k: string]: unknown;
  };
}
export interface PostAgentsByNameVersionsBody {
  /**
   * An earlier version to go back to. Without it, the draft.
   */
  version?: number;
  /**
   * The `hash` of the plan that was reviewed. If the plan is no longer that one, 409.
   */
  hash?: string;
}
export interface PostAgentsByNameVersionsAnswer {
  kind: "provider" | "connection" | "policy" | "skill" | "agent" | "trigger";
  name: string;
  action: "created" | "updated" | "unchanged" | "deleted";
  /**
   * The current version of a policy or an agent.
   */
  version?: number;
  /**
   * Secrets appear by name only.
   */
  before?: {
    [k: string]: unknown;
  };
  after?: {
    [k: string]: unknown;
  };
}
export interface GetAgentsByNameVersionsAnswer {
  data: {
    id: string;
    version: number;
    config: {
      name: string;
      description: string;
      model?: string;
      /**
       * @maxItems 3
       */
      fallbackModels?: string[];
      modelOptions?: {
        temperature?: number;
        topP?: number;
        reasoning?: "none" | "low" | "medium" | "high";
        silenceSeconds?: number;
      };
      context?: "summary" | "window";
      /**
       * @minItems 1
       * @maxItems 200
       */
      playbook?: {
        say?: string;
        tool?: string;
        args?: {
          [k: string]: GetAgentsByNameVersionsAnswer_Schema0;
        };
        continueOnError?: boolean;
      }[];
      /**
       * @maxItems 20
       */
      filters?: {
        pattern: string;
        replacement: string;
      }[];
      localOnly?: boolean;
      instructions: string;
      /**
       * @maxItems 5000
       */
      tools: string[];
      /**
       * @maxItems 50
       */
      policies: string[];
      /**
       * @maxItems 50
       */
      delegates: string[];
      /**
       * @maxItems 200
       */
      skills?: string[];
      limits: {
        steps: number;
        tokens?: number;
        seconds?: number;
        errors: number;
        usd?: number;
        contextTokens: number;
        maxOutputTokens: number;
      };
      /**
       * @maxItems 50
       */
      criteria: {
        id: string;
        description: string;
        /**
         * CEL over `history`, and with a probe also over its `result`.
         */
        check?: string;
        /**
         * A call that Reins makes through the gate at the end. It must succeed.
         */
        probe?: {
          tool: string;
          args?: {
            [k: string]: GetAgentsByNameVersionsAnswer_Schema1;
          };
          /**
           * More arguments, each as CEL over `history`.
           */
          argsFrom?: {
            [k: string]: string;
          };
        };
        /**
         * People must agree, on these terms.
         */
        signOff?: {
          quorum?: number;
          excludeRequester?: boolean;
          /**
           * @minItems 1
           * @maxItems 200
           */
          from?: string[];
          expiresInSeconds?: number;
          remindAfterSeconds?: number;
          escalate?: {
            afterSeconds: number;
            /**
             * @minItems 1
             * @maxItems 200
             */
            to: string[];
          };
        };
        /**
         * This model reads the evidence, and says whether the description holds.
         */
        judge?: {
          model: string;
        };
      }[];
      requirePass?: boolean;
      output?: {
        [k: string]: unknown;
      };
    };
    /**
     * The tools that its patterns covered when it was published.
     */
    exposed: string[];
    createdBy: string;
    createdAt: string;
  }[];
  nextCursor: string | null;
}
export interface GetAgentsByNameToolsAnswer {
  data: {
    id: string;
    /**
     * As the model sees it.
     */
    name: string;
    description: string;
    input: {
      [k: string]: unknown;
    };
    effect: "read" | "write" | "destructive";
    /**
     * False if the model must first find it with search_tools.
     */
    offered: boolean;
    /**
     * What a call may get, depending on its arguments, weakest first, with the rules that can give it.
     */
    verdicts: {
      verdict: "allow" | "ask" | "deny";
      rules: {
        policy: string;
        rule: string;
        always: boolean;
        limit?: true;
      }[];
    }[];
  }[];
  nextCursor: string | null;
}
export interface PutAgentsByNameStopBody {
  stopped: boolean;
}
export interface PutAgentsByNameStopAnswer {
  stopped: boolean;
}
export interface GetAgentsByNameMemoriesAnswer {
  data: {
    key: string;
    text: string;
    /**
     * They mark any session that recalls it.
     */
    labels: string[];
    /**
     * The run that wrote it.
     */
    runId: string | null;
    editedBy: string | null;
    updatedAt: string;
  }[];
  nextCursor: string | null;
}
export interface PutAgentsByNameMemoriesByKeyBody {
  text: string;
  /**
   * Vouches for the text, so that recalling it marks no session.
   */
  clearLabels?: boolean;
}
export interface PutAgentsByNameMemoriesByKeyAnswer {
  key: string;
  text: string;
  /**
   * They mark any session that recalls it.
   */
  labels: string[];
  /**
   * The run that wrote it.
   */
  runId: string | null;
  editedBy: string | null;
  updatedAt: string;
}
export interface GetGatewayAnswer {
  agent: string;
  /**
   * The agent's connections of the kind client.
   */
  connections: {
    name: string;
    harness: string | null;
  }[];
}
export interface PostGatewayCallsBody {
  /**
   * The client's own name for it, such as Bash.
   */
  tool: string;
  arguments: {
    [k: string]: unknown;
  };
  /**
   * Needed only if the agent has several connections of the kind client.
   */
  connection?: string;
}
export interface PostGatewayCallsByIdResultBody {
  status: "succeeded" | "failed";
  text: string;
}
export interface GetSkillsAnswer {
  data: {
    name: string;
    /**
     * All that the model sees until it loads the skill.
     */
    description: string;
    /**
     * Markdown.
     */
    body: string;
    usedBy: string[];
  }[];
  nextCursor: string | null;
}
export interface PostSkillsBody {
  /**
   * The content of a SKILL.md.
   */
  text: string;
}
export interface PostSkillsAnswer {
  kind: "provider" | "connection" | "policy" | "skill" | "agent" | "trigger";
  name: string;
  action: "created" | "updated" | "unchanged" | "deleted";
  /**
   * The current version of a policy or an agent.
   */
  version?: number;
  /**
   * Secrets appear by name only.
   */
  before?: {
    [k: string]: unknown;
  };
  after?: {
    [k: string]: unknown;
  };
}
export interface GetTriggersAnswer {
  data: {
    config:
      | {
          name: string;
          agent: string;
          paused: boolean;
          kind: "schedule";
          cron: string;
          timeZone: string;
          input: string;
        }
      | {
          name: string;
          agent: string;
          paused: boolean;
          kind: "webhook";
          auth:
            | ("bearer" | "github" | "zendesk")
            | {
                /**
                 * Holds the signature.
                 */
                header: string;
                /**
                 * Stands before the signature.
                 */
                prefix: string;
                algorithm: "sha256" | "sha512" | "sha1";
                encoding: "hex" | "base64";
                /**
                 * Its value is signed in front of the body, and must be recent.
                 */
                timestampHeader?: string;
              };
          /**
           * CEL. A request for which it is false starts nothing.
           */
          filter?: string;
          /**
           * CEL. By default, the body.
           */
          input?: string;
          /**
           * CEL. Requests with the same key start one run.
           */
          key?: string;
          /**
           * CEL. Requests with the same value share a session.
           */
          session?: string;
        };
    /**
     * Where a webhook is sent.
     */
    url: string | null;
    /**
     * The requester of its runs. Null if they have left.
     */
    owner: string | null;
    nextAt: string | null;
    lastFiredAt: string | null;
    lastRunId: string | null;
    /**
     * Why the last firing started no run.
     */
    lastError: string | null;
  }[];
  nextCursor: string | null;
}
export interface PostTriggersAnswer {
  kind: "provider" | "connection" | "policy" | "skill" | "agent" | "trigger";
  name: string;
  action: "created" | "updated" | "unchanged" | "deleted";
  /**
   * The current version of a policy or an agent.
   */
  version?: number;
  /**
   * Secrets appear by name only.
   */
  before?: {
    [k: string]: unknown;
  };
  after?: {
    [k: string]: unknown;
  };
}
export interface PutTriggersByNameAnswer {
  kind: "provider" | "connection" | "policy" | "skill" | "agent" | "trigger";
  name: string;
  action: "created" | "updated" | "unchanged" | "deleted";
  /**
   * The current version of a policy or an agent.
   */
  version?: number;
  /**
   * Secrets appear by name only.
   */
  before?: {
    [k: string]: unknown;
  };
  after?: {
    [k: string]: unknown;
  };
}
export interface PostWebhooksByIdAnswer {
  status: "started" | "duplicate" | "filtered";
  runId: string | null;
}
export interface PostCasesBody {
  runId: string;
}
export interface PostCasesAnswer {
  id: string;
  agent: string;
  runId: string;
  title: string;
  createdBy: string;
  createdAt: string;
}
export interface GetAgentsByNameCasesAnswer {
  data: {
    id: string;
    agent: string;
    runId: string;
    title: string;
    createdBy: string;
    createdAt: string;
  }[];
  nextCursor: string | null;
}
export interface PostAgentsByNameEvaluationsBody {
  /**
   * By default the agent's draft, or else its current version.
   */
  config?: {
    name: string;
    description?: string;
    model?: string;
    /**
     * @maxItems 3
     */
    fallbackModels?: string[];
    modelOptions?: {
      temperature?: number;
      topP?: number;
      reasoning?: "none" | "low" | "medium" | "high";
      silenceSeconds?: number;
    };
    context?: "summary" | "window";
    /**
     * @minItems 1
     * @maxItems 200
     */
    playbook?: {
      say?: string;
      tool?: string;
      args?: {
        [k: string]: PostAgentsByNameEvaluationsBody_Schema0;
      };
      continueOnError?: boolean;
    }[];
    /**
     * @maxItems 20
     */
    filters?: {
      pattern: string;
      replacement?: string;
    }[];
    localOnly?: boolean;
    instructions?: string;
    /**
     * @maxItems 5000
     */
    tools?: string[];
    /**
     * @maxItems 50
     */
    policies?: string[];
    /**
     * @maxItems 50
     */
    delegates?: string[];
    /**
     * @maxItems 200
     */
    skills?: string[];
    limits?: {
      steps?: number;
      tokens?: number;
      seconds?: number;
      errors?: number;
      usd?: number;
      contextTokens?: number;
      maxOutputTokens?: number;
    };
    /**
     * @maxItems 50
     */
    criteria?: {
      id: string;
      description?: string;
      /**
       * CEL over `history`, and with a probe also over its `result`.
       */
      check?: string;
      /**
       * A call that Reins makes through the gate at the end. It must succeed.
       */
      probe?: {
        tool: string;
        args?: {
          [k: string]: PostAgentsByNameEvaluationsBody_Schema1;
        };
        /**
         * More arguments, each as CEL over `history`.
         */
        argsFrom?: {
          [k: string]: string;
        };
      };
      /**
       * People must agree, on these terms.
       */
      signOff?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
      /**
       * This model reads the evidence, and says whether the description holds.
       */
      judge?: {
        model: string;
      };
    }[];
    requirePass?: boolean;
    output?: {
      [k: string]: unknown;
    };
  };
  /**
   * Drafts, put in place of the policies of those names.
   *
   * @maxItems 500
   */
  policies?: {
    name: string;
    description?: string;
    /**
     * @maxItems 1000
     */
    rules?: {
      id: string;
      /**
       * @minItems 1
       * @maxItems 200
       */
      tools?: string[];
      when?: string;
      then: "allow" | "ask" | "deny";
      reason?: string;
      approval?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
      /**
       * @maxItems 20
       */
      examples?: {
        tool: string;
        args?: {
          [k: string]: PostAgentsByNameEvaluationsBody_Schema2;
        };
        /**
         * @maxItems 200
         */
        labels?: string[];
        /**
         * @maxItems 200
         */
        history?: {
          tool: string;
          args?: {
            [k: string]: PostAgentsByNameEvaluationsBody_Schema2;
          };
          result?: PostAgentsByNameEvaluationsBody_Schema3;
        }[];
        matches: boolean;
      }[];
      shadow?: boolean;
    }[];
    /**
     * @maxItems 100
     */
    limits?: {
      id: string;
      /**
       * @minItems 1
       * @maxItems 200
       */
      tools?: string[];
      sum?: string;
      key?: string;
      max: number;
      per: "run" | "agent" | "workspace";
      windowSeconds?: number;
      then: "ask" | "deny";
      reason?: string;
      approval?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
    }[];
  }[];
}
export interface PostAgentsByNameEvaluationsAnswer {
  id: string;
}
export interface GetAgentsByNameEvaluationsAnswer {
  data: {
    id: string;
    status: "running" | "passed" | "failed";
    model: string | null;
    createdBy: string;
    createdAt: string;
  }[];
  nextCursor: string | null;
}
export interface GetEvaluationsByIdAnswer {
  id: string;
  status: "running" | "passed" | "failed";
  model: string | null;
  createdBy: string;
  createdAt: string;
  cases: {
    title: string;
    status: "running" | "passed" | "failed";
    /**
     * Null if a run has been erased, or could not be started.
     */
    comparison: {
      recorded: {
        runId: string;
        status: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
        reason: string | null;
        verification: ("verified" | "unverified" | "none") | null;
        criteria: {
          id: string;
          met: boolean;
        }[];
        steps: number;
        /**
         * Without children, which are not run again.
         */
        costUsd: number;
        output: string;
      };
      draft: {
        runId: string;
        status: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
        reason: string | null;
        verification: ("verified" | "unverified" | "none") | null;
        criteria: {
          id: string;
          met: boolean;
        }[];
        steps: number;
        /**
         * Without children, which are not run again.
         */
        costUsd: number;
        output: string;
      };
      /**
       * Side by side, in order.
       */
      calls: {
        recorded: {
          id: string;
          tool: string;
          arguments: {
            [k: string]: unknown;
          };
          verdict: ("allow" | "ask" | "deny") | null;
          status:
            | "invalid"
            | "denied"
            | "pending"
            | "rejected"
            | "expired"
            | "withdrawn"
            | "running"
            | "succeeded"
            | "failed"
            | "unknown";
        } | null;
        draft: {
          id: string;
          tool: string;
          arguments: {
            [k: string]: unknown;
          };
          verdict: ("allow" | "ask" | "deny") | null;
          status:
            | "invalid"
            | "denied"
            | "pending"
            | "rejected"
            | "expired"
            | "withdrawn"
            | "running"
            | "succeeded"
            | "failed"
            | "unknown";
        } | null;
        divergence: boolean;
      }[];
      /**
       * Why the case fails. Empty if it passes, or while the draft's run goes on.
       */
      faults: string[];
    } | null;
  }[];
}
export interface GetConnectionsAnswer {
  data: {
    name: string;
    kind: string;
    target: string;
    runner: string | null;
    tags: string[];
    liveTools: number;
    heldTools: number;
    /**
     * Published agents.
     */
    usedBy: string[];
    /**
     * Whether its tools come from a server, which is asked for them regularly.
     */
    pinned: boolean;
    checkedAt: string | null;
    /**
     * Why the last check of its server failed.
     */
    checkFault: string | null;
  }[];
  nextCursor: string | null;
}
export interface PostConnectionsAnswer {
  kind: "provider" | "connection" | "policy" | "skill" | "agent" | "trigger";
  name: string;
  action: "created" | "updated" | "unchanged" | "deleted";
  /**
   * The current version of a policy or an agent.
   */
  version?: number;
  /**
   * Secrets appear by name only.
   */
  before?: {
    [k: string]: unknown;
  };
  after?: {
    [k: string]: unknown;
  };
}
export interface GetConnectionsByNameAnswer {
  name: string;
  kind: string;
  target: string;
  runner: string | null;
  tags: string[];
  liveTools: number;
  heldTools: number;
  /**
   * Published agents.
   */
  usedBy: string[];
  /**
   * Whether its tools come from a server, which is asked for them regularly.
   */
  pinned: boolean;
  checkedAt: string | null;
  /**
   * Why the last check of its server failed.
   */
  checkFault: string | null;
  /**
   * As in a manifest, without headers.
   */
  config: {
    [k: string]: unknown;
  };
  headerNames: string[];
  tools: {
    id: string;
    connection: string;
    name: string;
    description: string;
    effect: "read" | "write" | "destructive";
    parameters: string[];
    /**
     * Only a live tool can be called. A held one has changed at its server, and a missing one is gone from it.
     */
    status: "live" | "held" | "missing" | "unusable";
    /**
     * The name that a model sees.
     */
    alias: string;
    input: {
      [k: string]: unknown;
    };
    tags: string[];
    labels: string[];
    idempotent: boolean;
    summary?: string;
    /**
     * Why it is unusable.
     */
    fault?: string;
    /**
     * What its server claims, where that differs. It decides nothing.
     */
    suggestedEffect?: "read" | "write" | "destructive";
    /**
     * The server's definition, as pinned.
     */
    accepted?: {
      [k: string]: unknown;
    };
    /**
     * The server's changed definition, and the hash that accepts it.
     */
    offered?: {
      definition: {
        [k: string]: unknown;
      };
      hash: string;
    };
  }[];
}
/**
 * Keys of a connection in a manifest. Each replaces the stored one, and null removes it.
 */
export interface PatchConnectionsByNameBody {
  [k: string]: unknown;
}
export interface PatchConnectionsByNameAnswer {
  kind: "provider" | "connection" | "policy" | "skill" | "agent" | "trigger";
  name: string;
  action: "created" | "updated" | "unchanged" | "deleted";
  /**
   * The current version of a policy or an agent.
   */
  version?: number;
  /**
   * Secrets appear by name only.
   */
  before?: {
    [k: string]: unknown;
  };
  after?: {
    [k: string]: unknown;
  };
}
export interface PostConnectionsByNameRefreshAnswer {
  /**
   * New tools, which no published agent exposes.
   */
  added: string[];
  /**
   * Tools that changed since the last check, and are now held back.
   */
  held: string[];
  missing: string[];
  /**
   * Tools that are back to their accepted definition.
   */
  restored: string[];
}
export interface PostConnectionsByConnectionToolsBody {
  name: string;
  description?: string;
  effect: "read" | "write" | "destructive";
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  /**
   * A JSON Schema for the arguments.
   */
  input?: {
    [k: string]: unknown;
  };
  encoding?: "json" | "form";
  /**
   * Sent with every call. The model cannot set these.
   */
  fixed?: {
    [k: string]: unknown;
  };
  /**
   * Where arguments go, by name, when the method does not say.
   */
  placements?: {
    [k: string]: {
      /**
       * With body, the argument is the whole body.
       */
      in: "query" | "header" | "body";
      /**
       * Its name on the wire, if that differs.
       */
      name?: string;
      /**
       * Joins a list into one value, which otherwise repeats its name.
       */
      separator?: string;
    };
  };
  /**
   * The body's media type. Unless it is JSON, a text argument that is the whole body is sent as it is.
   */
  contentType?: string;
  /**
   * Writes a list in a form as a=1&a=2, instead of a[0]=1&a[1]=2.
   */
  repeatLists?: boolean;
  /**
   * @maxItems 50
   */
  tags?: string[];
  /**
   * Added to session.labels once the tool has run.
   *
   * @maxItems 50
   */
  labels?: string[];
  /**
   * Whether sending a call twice is harmless.
   */
  idempotent?: boolean;
  retries?: number;
  timeoutSeconds?: number;
  /**
   * How a call reads on a card, such as: Refund {amount:usd} on order {order}
   */
  summary?: string;
  precheck?: {
    /**
     * A read tool, whose result is shown on the card and read again at dispatch.
     */
    tool: string;
    args?: {
      [k: string]: string;
    };
    /**
     * The part that must not change. By default, the whole result.
     */
    watch?: string;
  };
}
export interface PostConnectionsByConnectionToolsAnswer {
  kind: "provider" | "connection" | "policy" | "skill" | "agent" | "trigger";
  name: string;
  action: "created" | "updated" | "unchanged" | "deleted";
  /**
   * The current version of a policy or an agent.
   */
  version?: number;
  /**
   * Secrets appear by name only.
   */
  before?: {
    [k: string]: unknown;
  };
  after?: {
    [k: string]: unknown;
  };
}
export interface PutConnectionsByConnectionToolsByNameBody {
  name: string;
  description?: string;
  effect: "read" | "write" | "destructive";
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  /**
   * A JSON Schema for the arguments.
   */
  input?: {
    [k: string]: unknown;
  };
  encoding?: "json" | "form";
  /**
   * Sent with every call. The model cannot set these.
   */
  fixed?: {
    [k: string]: unknown;
  };
  /**
   * Where arguments go, by name, when the method does not say.
   */
  placements?: {
    [k: string]: {
      /**
       * With body, the argument is the whole body.
       */
      in: "query" | "header" | "body";
      /**
       * Its name on the wire, if that differs.
       */
      name?: string;
      /**
       * Joins a list into one value, which otherwise repeats its name.
       */
      separator?: string;
    };
  };
  /**
   * The body's media type. Unless it is JSON, a text argument that is the whole body is sent as it is.
   */
  contentType?: string;
  /**
   * Writes a list in a form as a=1&a=2, instead of a[0]=1&a[1]=2.
   */
  repeatLists?: boolean;
  /**
   * @maxItems 50
   */
  tags?: string[];
  /**
   * Added to session.labels once the tool has run.
   *
   * @maxItems 50
   */
  labels?: string[];
  /**
   * Whether sending a call twice is harmless.
   */
  idempotent?: boolean;
  retries?: number;
  timeoutSeconds?: number;
  /**
   * How a call reads on a card, such as: Refund {amount:usd} on order {order}
   */
  summary?: string;
  precheck?: {
    /**
     * A read tool, whose result is shown on the card and read again at dispatch.
     */
    tool: string;
    args?: {
      [k: string]: string;
    };
    /**
     * The part that must not change. By default, the whole result.
     */
    watch?: string;
  };
}
export interface PutConnectionsByConnectionToolsByNameAnswer {
  kind: "provider" | "connection" | "policy" | "skill" | "agent" | "trigger";
  name: string;
  action: "created" | "updated" | "unchanged" | "deleted";
  /**
   * The current version of a policy or an agent.
   */
  version?: number;
  /**
   * Secrets appear by name only.
   */
  before?: {
    [k: string]: unknown;
  };
  after?: {
    [k: string]: unknown;
  };
}
export interface PatchConnectionsByConnectionToolsByNameBody {
  effect?: "read" | "write" | "destructive";
  /**
   * Replaces the tool's entry under `overrides`.
   */
  override?: {
    description?: string;
    /**
     * Help for each parameter, by name.
     */
    parameters?: {
      [k: string]: string;
    };
    /**
     * @maxItems 50
     */
    tags?: string[];
    /**
     * Added to session.labels once the tool has run.
     *
     * @maxItems 50
     */
    labels?: string[];
    /**
     * Whether sending a call twice is harmless.
     */
    idempotent?: boolean;
    retries?: number;
    timeoutSeconds?: number;
    /**
     * How a call reads on a card, such as: Refund {amount:usd} on order {order}
     */
    summary?: string;
    precheck?: {
      /**
       * A read tool, whose result is shown on the card and read again at dispatch.
       */
      tool: string;
      args?: {
        [k: string]: string;
      };
      /**
       * The part that must not change. By default, the whole result.
       */
      watch?: string;
    };
  };
}
export interface PatchConnectionsByConnectionToolsByNameAnswer {
  kind: "provider" | "connection" | "policy" | "skill" | "agent" | "trigger";
  name: string;
  action: "created" | "updated" | "unchanged" | "deleted";
  /**
   * The current version of a policy or an agent.
   */
  version?: number;
  /**
   * Secrets appear by name only.
   */
  before?: {
    [k: string]: unknown;
  };
  after?: {
    [k: string]: unknown;
  };
}
export interface PostConnectionsByConnectionToolsByNameAcceptanceBody {
  /**
   * The `offered.hash` that was reviewed.
   */
  hash: string;
}
export interface GetToolsAnswer {
  data: {
    id: string;
    connection: string;
    name: string;
    description: string;
    effect: "read" | "write" | "destructive";
    parameters: string[];
    /**
     * Only a live tool can be called. A held one has changed at its server, and a missing one is gone from it.
     */
    status: "live" | "held" | "missing" | "unusable";
    /**
     * Among the workspace's newest 20000 calls.
     */
    lastUsedAt: string | null;
    /**
     * Those that expose it.
     */
    agents: {
      name: string;
      /**
       * What a call may get, depending on its arguments, weakest first, with the rules that can give it.
       */
      verdicts: {
        verdict: "allow" | "ask" | "deny";
        rules: {
          policy: string;
          rule: string;
          always: boolean;
          limit?: true;
        }[];
      }[];
    }[];
  }[];
  nextCursor: string | null;
}
export interface PostToolsVerdictsBody {
  agent: string;
  /**
   * @maxItems 50
   */
  policies?: string[];
}
export interface PostToolsVerdictsAnswer {
  data: {
    id: string;
    connection: string;
    name: string;
    description: string;
    effect: "read" | "write" | "destructive";
    parameters: string[];
    /**
     * Only a live tool can be called. A held one has changed at its server, and a missing one is gone from it.
     */
    status: "live" | "held" | "missing" | "unusable";
    /**
     * What a call may get, depending on its arguments, weakest first, with the rules that can give it.
     */
    verdicts: {
      verdict: "allow" | "ask" | "deny";
      rules: {
        policy: string;
        rule: string;
        always: boolean;
        limit?: true;
      }[];
    }[];
  }[];
  nextCursor: string | null;
}
export interface PostOpenapiImportsPreviewBody {
  /**
   * The text of an OpenAPI 3 or Swagger 2 document, in JSON or YAML.
   */
  document?: string;
  /**
   * Where to fetch the document, if it is not given.
   */
  url?: string;
}
export interface PostOpenapiImportsPreviewAnswer {
  title: string;
  servers: string[];
  credential?: {
    header: string;
    prefix: string;
  };
  notes: string[];
  operations: {
    name: string;
    method: string;
    path: string;
    summary: string;
    effect: "read" | "write" | "destructive";
    deprecated: boolean;
    /**
     * What its tool leaves out.
     */
    notes: string[];
    /**
     * Why it cannot become a tool.
     */
    fault?: string;
  }[];
}
export interface PostOpenapiImportsBody {
  /**
   * The text of an OpenAPI 3 or Swagger 2 document, in JSON or YAML.
   */
  document?: string;
  /**
   * Where to fetch the document, if it is not given.
   */
  url?: string;
  /**
   * The HTTP connection to create, or to add to.
   */
  name: string;
  /**
   * By default, the connection's own, or else the document's first server.
   */
  baseUrl?: string;
  /**
   * Stored as secrets. One that is left out keeps its value, and null removes it.
   */
  headers?: {
    [k: string]: string | null;
  };
  /**
   * Refuses a name that is taken, instead of adding to that connection.
   */
  onlyNew?: boolean;
  /**
   * Names from the preview. By default, all that can become tools.
   *
   * @minItems 1
   */
  operations?: string[];
}
export interface PostOpenapiImportsAnswer {
  name: string;
  tools: string[];
  skipped: {
    name: string;
    fault: string;
  }[];
}
export interface PostMcpSignInsBody {
  /**
   * The MCP connection to create, or to sign in to again.
   */
  name: string;
  /**
   * The server of a new connection.
   */
  url?: string;
  /**
   * Without it, Reins registers itself, or is the client that it was before.
   */
  clientId?: string;
  clientSecret?: string | null;
  /**
   * Separated by spaces. By default, what the server asks for.
   */
  scope?: string;
}
export interface PostMcpSignInsAnswer {
  authorizationUrl: string;
}
export interface PostMcpSignInsFinishBody {
  state: string;
  code?: string;
  iss?: string;
  error?: string;
  error_description?: string;
}
export interface PostMcpSignInsFinishAnswer {
  name: string;
}
export interface GetProvidersAnswer {
  data: {
    name: string;
    kind: "openai" | "anthropic" | "google" | "bedrock" | "openai-compatible" | "openai-agents" | "claude-managed";
    baseUrl?: string;
    region?: string;
    /**
     * USD for a million tokens, by model id. Overrides the built-in table.
     */
    prices: {
      [k: string]: {
        inputPerMTok: number;
        outputPerMTok: number;
        cacheReadPerMTok?: number;
        cacheWritePerMTok?: number;
      };
    };
    /**
     * The names of those that are stored.
     */
    secrets: string[];
    /**
     * Published agents.
     */
    usedBy: string[];
  }[];
  nextCursor: string | null;
}
export interface PostProvidersBody {
  name: string;
  kind: "openai" | "anthropic" | "google" | "bedrock" | "openai-compatible" | "openai-agents" | "claude-managed";
  baseUrl?: string;
  region?: string;
  /**
   * USD for a million tokens, by model id. Overrides the built-in table.
   */
  prices?: {
    [k: string]: {
      inputPerMTok: number;
      outputPerMTok: number;
      cacheReadPerMTok?: number;
      cacheWritePerMTok?: number;
    };
  };
  apiKey?: string | null;
  accessKeyId?: string | null;
  secretAccessKey?: string | null;
  sessionToken?: string | null;
}
export interface PostProvidersAnswer {
  kind: "provider" | "connection" | "policy" | "skill" | "agent" | "trigger";
  name: string;
  action: "created" | "updated" | "unchanged" | "deleted";
  /**
   * The current version of a policy or an agent.
   */
  version?: number;
  /**
   * Secrets appear by name only.
   */
  before?: {
    [k: string]: unknown;
  };
  after?: {
    [k: string]: unknown;
  };
}
export interface PutProvidersByNameBody {
  name: string;
  kind: "openai" | "anthropic" | "google" | "bedrock" | "openai-compatible" | "openai-agents" | "claude-managed";
  baseUrl?: string;
  region?: string;
  /**
   * USD for a million tokens, by model id. Overrides the built-in table.
   */
  prices?: {
    [k: string]: {
      inputPerMTok: number;
      outputPerMTok: number;
      cacheReadPerMTok?: number;
      cacheWritePerMTok?: number;
    };
  };
  apiKey?: string | null;
  accessKeyId?: string | null;
  secretAccessKey?: string | null;
  sessionToken?: string | null;
}
export interface PutProvidersByNameAnswer {
  kind: "provider" | "connection" | "policy" | "skill" | "agent" | "trigger";
  name: string;
  action: "created" | "updated" | "unchanged" | "deleted";
  /**
   * The current version of a policy or an agent.
   */
  version?: number;
  /**
   * Secrets appear by name only.
   */
  before?: {
    [k: string]: unknown;
  };
  after?: {
    [k: string]: unknown;
  };
}
export interface GetProvidersByNameModelsAnswer {
  ok: boolean;
  message: string;
  models: string[];
}
export interface PostProviderTestsBody {
  provider: {
    name: string;
    kind: "openai" | "anthropic" | "google" | "bedrock" | "openai-compatible" | "openai-agents" | "claude-managed";
    baseUrl?: string;
    region?: string;
    /**
     * USD for a million tokens, by model id. Overrides the built-in table.
     */
    prices?: {
      [k: string]: {
        inputPerMTok: number;
        outputPerMTok: number;
        cacheReadPerMTok?: number;
        cacheWritePerMTok?: number;
      };
    };
    apiKey?: string | null;
    accessKeyId?: string | null;
    secretAccessKey?: string | null;
    sessionToken?: string | null;
  };
  /**
   * Also asks this model for one word, which costs a few tokens.
   */
  model?: string;
}
export interface PostProviderTestsAnswer {
  ok: boolean;
  message: string;
  models: string[];
}
export interface GetPoliciesAnswer {
  data: {
    policy: {
      name: string;
      description?: string;
      /**
       * @maxItems 1000
       */
      rules: {
        id: string;
        /**
         * @minItems 1
         * @maxItems 200
         */
        tools?: string[];
        when?: string;
        then: "allow" | "ask" | "deny";
        reason?: string;
        approval?: {
          quorum?: number;
          excludeRequester?: boolean;
          /**
           * @minItems 1
           * @maxItems 200
           */
          from?: string[];
          expiresInSeconds?: number;
          remindAfterSeconds?: number;
          escalate?: {
            afterSeconds: number;
            /**
             * @minItems 1
             * @maxItems 200
             */
            to: string[];
          };
        };
        /**
         * @maxItems 20
         */
        examples?: {
          tool: string;
          args: {
            [k: string]: GetPoliciesAnswer_Schema0;
          };
          /**
           * @maxItems 200
           */
          labels?: string[];
          /**
           * @maxItems 200
           */
          history?: {
            tool: string;
            args: {
              [k: string]: GetPoliciesAnswer_Schema0;
            };
            result: GetPoliciesAnswer_Schema1;
          }[];
          matches: boolean;
        }[];
        shadow?: boolean;
      }[];
      /**
       * @maxItems 100
       */
      limits: {
        id: string;
        /**
         * @minItems 1
         * @maxItems 200
         */
        tools?: string[];
        sum?: string;
        key?: string;
        max: number;
        per: "run" | "agent" | "workspace";
        windowSeconds?: number;
        then: "ask" | "deny";
        reason?: string;
        approval?: {
          quorum?: number;
          excludeRequester?: boolean;
          /**
           * @minItems 1
           * @maxItems 200
           */
          from?: string[];
          expiresInSeconds?: number;
          remindAfterSeconds?: number;
          escalate?: {
            afterSeconds: number;
            /**
             * @minItems 1
             * @maxItems 200
             */
            to: string[];
          };
        };
      }[];
    };
    version: number;
    /**
     * The published agents that are under it.
     */
    agents: string[];
  }[];
  nextCursor: string | null;
}
export interface GetPoliciesByNameAnswer {
  policy: {
    name: string;
    description?: string;
    /**
     * @maxItems 1000
     */
    rules: {
      id: string;
      /**
       * @minItems 1
       * @maxItems 200
       */
      tools?: string[];
      when?: string;
      then: "allow" | "ask" | "deny";
      reason?: string;
      approval?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
      /**
       * @maxItems 20
       */
      examples?: {
        tool: string;
        args: {
          [k: string]: GetPoliciesByNameAnswer_Schema0;
        };
        /**
         * @maxItems 200
         */
        labels?: string[];
        /**
         * @maxItems 200
         */
        history?: {
          tool: string;
          args: {
            [k: string]: GetPoliciesByNameAnswer_Schema0;
          };
          result: GetPoliciesByNameAnswer_Schema1;
        }[];
        matches: boolean;
      }[];
      shadow?: boolean;
    }[];
    /**
     * @maxItems 100
     */
    limits: {
      id: string;
      /**
       * @minItems 1
       * @maxItems 200
       */
      tools?: string[];
      sum?: string;
      key?: string;
      max: number;
      per: "run" | "agent" | "workspace";
      windowSeconds?: number;
      then: "ask" | "deny";
      reason?: string;
      approval?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
    }[];
  };
  version: number;
  /**
   * The published agents that are under it.
   */
  agents: string[];
}
export interface PutPoliciesByNameBody {
  policy: {
    name: string;
    description?: string;
    /**
     * @maxItems 1000
     */
    rules?: {
      id: string;
      /**
       * @minItems 1
       * @maxItems 200
       */
      tools?: string[];
      when?: string;
      then: "allow" | "ask" | "deny";
      reason?: string;
      approval?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
      /**
       * @maxItems 20
       */
      examples?: {
        tool: string;
        args?: {
          [k: string]: PutPoliciesByNameBody_Schema0;
        };
        /**
         * @maxItems 200
         */
        labels?: string[];
        /**
         * @maxItems 200
         */
        history?: {
          tool: string;
          args?: {
            [k: string]: PutPoliciesByNameBody_Schema0;
          };
          result?: PutPoliciesByNameBody_Schema1;
        }[];
        matches: boolean;
      }[];
      shadow?: boolean;
    }[];
    /**
     * @maxItems 100
     */
    limits?: {
      id: string;
      /**
       * @minItems 1
       * @maxItems 200
       */
      tools?: string[];
      sum?: string;
      key?: string;
      max: number;
      per: "run" | "agent" | "workspace";
      windowSeconds?: number;
      then: "ask" | "deny";
      reason?: string;
      approval?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
    }[];
  };
  /**
   * The version that was edited, or 0 for a new policy. 409 if it is no longer current.
   */
  baseVersion?: number;
}
export interface PutPoliciesByNameAnswer {
  outcome: "published" | "unchanged" | "proposed";
  /**
   * The current version.
   */
  version: number;
  proposalId?: string;
}
export interface GetPoliciesByNameVersionsAnswer {
  data: {
    policy: {
      name: string;
      description?: string;
      /**
       * @maxItems 1000
       */
      rules: {
        id: string;
        /**
         * @minItems 1
         * @maxItems 200
         */
        tools?: string[];
        when?: string;
        then: "allow" | "ask" | "deny";
        reason?: string;
        approval?: {
          quorum?: number;
          excludeRequester?: boolean;
          /**
           * @minItems 1
           * @maxItems 200
           */
          from?: string[];
          expiresInSeconds?: number;
          remindAfterSeconds?: number;
          escalate?: {
            afterSeconds: number;
            /**
             * @minItems 1
             * @maxItems 200
             */
            to: string[];
          };
        };
        /**
         * @maxItems 20
         */
        examples?: {
          tool: string;
          args: {
            [k: string]: GetPoliciesByNameVersionsAnswer_Schema0;
          };
          /**
           * @maxItems 200
           */
          labels?: string[];
          /**
           * @maxItems 200
           */
          history?: {
            tool: string;
            args: {
              [k: string]: GetPoliciesByNameVersionsAnswer_Schema0;
            };
            result: GetPoliciesByNameVersionsAnswer_Schema1;
          }[];
          matches: boolean;
        }[];
        shadow?: boolean;
      }[];
      /**
       * @maxItems 100
       */
      limits: {
        id: string;
        /**
         * @minItems 1
         * @maxItems 200
         */
        tools?: string[];
        sum?: string;
        key?: string;
        max: number;
        per: "run" | "agent" | "workspace";
        windowSeconds?: number;
        then: "ask" | "deny";
        reason?: string;
        approval?: {
          quorum?: number;
          excludeRequester?: boolean;
          /**
           * @minItems 1
           * @maxItems 200
           */
          from?: string[];
          expiresInSeconds?: number;
          remindAfterSeconds?: number;
          escalate?: {
            afterSeconds: number;
            /**
             * @minItems 1
             * @maxItems 200
             */
            to: string[];
          };
        };
      }[];
    };
    version: number;
    publishedBy: string;
    publishedAt: string;
  }[];
  nextCursor: string | null;
}
export interface GetPoliciesByNameShadowAnswer {
  data: {
    rule: string;
    /**
     * Recent calls that it matched.
     */
    matched: number;
    /**
     * From the verdict that each got to the one it would have got.
     */
    changes: {
      from: "allow" | "ask" | "deny";
      to: "allow" | "ask" | "deny";
      count: number;
      /**
       * The most recent of them.
       */
      calls: {
        invocationId: string;
        runId: string;
        agent: string;
        /**
         * The call in one line. It quotes the model's arguments.
         */
        summary: string;
        at: string;
        reason: string;
      }[];
    }[];
  }[];
  nextCursor: string | null;
}
export interface PostPoliciesBacktestBody {
  /**
   * A draft, put in place of the policy of that name.
   */
  policy: {
    name: string;
    description?: string;
    /**
     * @maxItems 1000
     */
    rules?: {
      id: string;
      /**
       * @minItems 1
       * @maxItems 200
       */
      tools?: string[];
      when?: string;
      then: "allow" | "ask" | "deny";
      reason?: string;
      approval?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
      /**
       * @maxItems 20
       */
      examples?: {
        tool: string;
        args?: {
          [k: string]: PostPoliciesBacktestBody_Schema0;
        };
        /**
         * @maxItems 200
         */
        labels?: string[];
        /**
         * @maxItems 200
         */
        history?: {
          tool: string;
          args?: {
            [k: string]: PostPoliciesBacktestBody_Schema0;
          };
          result?: PostPoliciesBacktestBody_Schema1;
        }[];
        matches: boolean;
      }[];
      shadow?: boolean;
    }[];
    /**
     * @maxItems 100
     */
    limits?: {
      id: string;
      /**
       * @minItems 1
       * @maxItems 200
       */
      tools?: string[];
      sum?: string;
      key?: string;
      max: number;
      per: "run" | "agent" | "workspace";
      windowSeconds?: number;
      then: "ask" | "deny";
      reason?: string;
      approval?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
    }[];
  };
  /**
   * Also applies the draft to these agents. A draft that no agent is under is applied to all by default.
   *
   * @maxItems 200
   */
  agents?: string[];
  /**
   * Only the calls of this many days. By default, all.
   */
  days?: number;
}
export interface PostPoliciesBacktestAnswer {
  /**
   * Calls replayed.
   */
  total: number;
  /**
   * From the published policies' verdict to the draft's. Newly allowed comes first.
   */
  changes: {
    from: "allow" | "ask" | "deny";
    to: "allow" | "ask" | "deny";
    count: number;
    /**
     * The most recent of them.
     */
    calls: {
      invocationId: string;
      runId: string;
      agent: string;
      /**
       * The call in one line. It quotes the model's arguments.
       */
      summary: string;
      at: string;
      reason: string;
    }[];
  }[];
  /**
   * The agents that the draft was applied to.
   */
  agents: string[];
  /**
   * When the oldest of the calls was judged.
   */
  since: string | null;
  /**
   * Negative when the draft asks less often.
   */
  extraApprovalsPerDay: number;
  /**
   * Calls that could not be replayed, because their session was erased.
   */
  skipped: number;
  /**
   * Whether it stopped at its limit of calls or time, before the oldest sessions.
   */
  truncated: boolean;
}
export interface PostPoliciesTryBody {
  tool: string;
  args?: {
    [k: string]: PostPoliciesTryBody_Schema0;
  };
  /**
   * @maxItems 200
   */
  labels?: string[];
  /**
   * @maxItems 200
   */
  history?: {
    tool: string;
    args?: {
      [k: string]: PostPoliciesTryBody_Schema0;
    };
    result?: PostPoliciesTryBody_Schema1;
  }[];
  /**
   * Judges it under this agent's policies. By default, the workspace's alone.
   */
  agent?: string;
  /**
   * A draft, put in place of the policy of that name or beside the others.
   */
  policy?: {
    name: string;
    description?: string;
    /**
     * @maxItems 1000
     */
    rules?: {
      id: string;
      /**
       * @minItems 1
       * @maxItems 200
       */
      tools?: string[];
      when?: string;
      then: "allow" | "ask" | "deny";
      reason?: string;
      approval?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
      /**
       * @maxItems 20
       */
      examples?: {
        tool: string;
        args?: {
          [k: string]: PostPoliciesTryBody_Schema0;
        };
        /**
         * @maxItems 200
         */
        labels?: string[];
        /**
         * @maxItems 200
         */
        history?: {
          tool: string;
          args?: {
            [k: string]: PostPoliciesTryBody_Schema0;
          };
          result?: PostPoliciesTryBody_Schema11;
        }[];
        matches: boolean;
      }[];
      shadow?: boolean;
    }[];
    /**
     * @maxItems 100
     */
    limits?: {
      id: string;
      /**
       * @minItems 1
       * @maxItems 200
       */
      tools?: string[];
      sum?: string;
      key?: string;
      max: number;
      per: "run" | "agent" | "workspace";
      windowSeconds?: number;
      then: "ask" | "deny";
      reason?: string;
      approval?: {
        quorum?: number;
        excludeRequester?: boolean;
        /**
         * @minItems 1
         * @maxItems 200
         */
        from?: string[];
        expiresInSeconds?: number;
        remindAfterSeconds?: number;
        escalate?: {
          afterSeconds: number;
          /**
           * @minItems 1
           * @maxItems 200
           */
          to: string[];
        };
      };
    }[];
  };
}
export interface PostPoliciesTryAnswer {
  verdict: "allow" | "ask" | "deny";
  reason: string;
  /**
   * For `ask`, a sentence for each of the terms that must be met.
   */
  approvers: string[];
  /**
   * The root run first, and the run that made the call last.
   */
  levels: {
    agent: string;
    policies: {
      name: string;
      /**
       * 0 for a draft.
       */
      version: number;
    }[];
    /**
     * Every rule and limit that covers the tool.
     */
    rules: {
      policy: string;
      rule: string;
      then: "allow" | "ask" | "deny";
      reason?: string;
      matched: boolean;
      won: boolean;
      shadow: boolean;
      error?: string;
      condition?: PostPoliciesTryAnswer_Schema0;
      limit?: {
        used: number;
        amount: number;
        max: number;
      };
    }[];
  }[];
}
export interface PostPoliciesTryAnswer_Schema0 {
  text: string;
  outcome: "true" | "false" | "error";
  error?: string;
  /**
   * What its operands were, as JSON text.
   */
  values: {
    text: string;
    value: string;
  }[];
  /**
   * Set when it is made of `clauses`.
   */
  needs?: "all" | "any";
  clauses?: PostPoliciesTryAnswer_Schema0[];
}
export interface GetInvocationsByIdExplanationAnswer {
  verdict: "allow" | "ask" | "deny";
  reason: string;
  /**
   * For `ask`, a sentence for each of the terms that must be met.
   */
  approvers: string[];
  /**
   * The root run first, and the run that made the call last.
   */
  levels: {
    agent: string;
    policies: {
      name: string;
      /**
       * 0 for a draft.
       */
      version: number;
    }[];
    /**
     * Every rule and limit that covers the tool.
     */
    rules: {
      policy: string;
      rule: string;
      then: "allow" | "ask" | "deny";
      reason?: string;
      matched: boolean;
      won: boolean;
      shadow: boolean;
      error?: string;
      condition?: GetInvocationsByIdExplanationAnswer_Schema0;
      limit?: {
        used: number;
        amount: number;
        max: number;
      };
    }[];
  }[];
}
export interface GetInvocationsByIdExplanationAnswer_Schema0 {
  text: string;
  outcome: "true" | "false" | "error";
  error?: string;
  /**
   * What its operands were, as JSON text.
   */
  values: {
    text: string;
    value: string;
  }[];
  /**
   * Set when it is made of `clauses`.
   */
  needs?: "all" | "any";
  clauses?: GetInvocationsByIdExplanationAnswer_Schema0[];
}
export interface GetPolicyProposalsAnswer {
  data: {
    id: string;
    policy: {
      name: string;
      description?: string;
      /**
       * @maxItems 1000
       */
      rules: {
        id: string;
        /**
         * @minItems 1
         * @maxItems 200
         */
        tools?: string[];
        when?: string;
        then: "allow" | "ask" | "deny";
        reason?: string;
        approval?: {
          quorum?: number;
          excludeRequester?: boolean;
          /**
           * @minItems 1
           * @maxItems 200
           */
          from?: string[];
          expiresInSeconds?: number;
          remindAfterSeconds?: number;
          escalate?: {
            afterSeconds: number;
            /**
             * @minItems 1
             * @maxItems 200
             */
            to: string[];
          };
        };
        /**
         * @maxItems 20
         */
        examples?: {
          tool: string;
          args: {
            [k: string]: GetPolicyProposalsAnswer_Schema0;
          };
          /**
           * @maxItems 200
           */
          labels?: string[];
          /**
           * @maxItems 200
           */
          history?: {
            tool: string;
            args: {
              [k: string]: GetPolicyProposalsAnswer_Schema0;
            };
            result: GetPolicyProposalsAnswer_Schema1;
          }[];
          matches: boolean;
        }[];
        shadow?: boolean;
      }[];
      /**
       * @maxItems 100
       */
      limits: {
        id: string;
        /**
         * @minItems 1
         * @maxItems 200
         */
        tools?: string[];
        sum?: string;
        key?: string;
        max: number;
        per: "run" | "agent" | "workspace";
        windowSeconds?: number;
        then: "ask" | "deny";
        reason?: string;
        approval?: {
          quorum?: number;
          excludeRequester?: boolean;
          /**
           * @minItems 1
           * @maxItems 200
           */
          from?: string[];
          expiresInSeconds?: number;
          remindAfterSeconds?: number;
          escalate?: {
            afterSeconds: number;
            /**
             * @minItems 1
             * @maxItems 200
             */
            to: string[];
          };
        };
      }[];
    };
    baseVersion: number;
    proposedBy: string;
    createdAt: string;
    loosenings: string[];
    /**
     * Why the caller cannot approve it, if so.
     */
    cannotApprove: string | null;
  }[];
  nextCursor: string | null;
}
export interface PostPolicyProposalsByIdDecisionBody {
  decision: "approve" | "reject";
}
export interface GetPolicySuggestionsAnswer {
  data: {
    /**
     * The id of the rule that it adds.
     */
    id: string;
    agent: string;
    sentence: string;
    /**
     * Past requests that it covers. People approved every one.
     */
    approved: number;
    /**
     * A draft of the whole policy. Nothing is published until someone saves it.
     */
    policy: {
      name: string;
      description?: string;
      /**
       * @maxItems 1000
       */
      rules: {
        id: string;
        /**
         * @minItems 1
         * @maxItems 200
         */
        tools?: string[];
        when?: string;
        then: "allow" | "ask" | "deny";
        reason?: string;
        approval?: {
          quorum?: number;
          excludeRequester?: boolean;
          /**
           * @minItems 1
           * @maxItems 200
           */
          from?: string[];
          expiresInSeconds?: number;
          remindAfterSeconds?: number;
          escalate?: {
            afterSeconds: number;
            /**
             * @minItems 1
             * @maxItems 200
             */
            to: string[];
          };
        };
        /**
         * @maxItems 20
         */
        examples?: {
          tool: string;
          args: {
            [k: string]: GetPolicySuggestionsAnswer_Schema0;
          };
          /**
           * @maxItems 200
           */
          labels?: string[];
          /**
           * @maxItems 200
           */
          history?: {
            tool: string;
            args: {
              [k: string]: GetPolicySuggestionsAnswer_Schema0;
            };
            result: GetPolicySuggestionsAnswer_Schema1;
          }[];
          matches: boolean;
        }[];
        shadow?: boolean;
      }[];
      /**
       * @maxItems 100
       */
      limits: {
        id: string;
        /**
         * @minItems 1
         * @maxItems 200
         */
        tools?: string[];
        sum?: string;
        key?: string;
        max: number;
        per: "run" | "agent" | "workspace";
        windowSeconds?: number;
        then: "ask" | "deny";
        reason?: string;
        approval?: {
          quorum?: number;
          excludeRequester?: boolean;
          /**
           * @minItems 1
           * @maxItems 200
           */
          from?: string[];
          expiresInSeconds?: number;
          remindAfterSeconds?: number;
          escalate?: {
            afterSeconds: number;
            /**
             * @minItems 1
             * @maxItems 200
             */
            to: string[];
          };
        };
      }[];
    };
    baseVersion: number;
    backtest: {
      /**
       * Calls replayed.
       */
      total: number;
      /**
       * From the published policies' verdict to the draft's. Newly allowed comes first.
       */
      changes: {
        from: "allow" | "ask" | "deny";
        to: "allow" | "ask" | "deny";
        count: number;
        /**
         * The most recent of them.
         */
        calls: {
          invocationId: string;
          runId: string;
          agent: string;
          /**
           * The call in one line. It quotes the model's arguments.
           */
          summary: string;
          at: string;
          reason: string;
        }[];
      }[];
      /**
       * The agents that the draft was applied to.
       */
      agents: string[];
      /**
       * When the oldest of the calls was judged.
       */
      since: string | null;
      /**
       * Negative when the draft asks less often.
       */
      extraApprovalsPerDay: number;
      /**
       * Calls that could not be replayed, because their session was erased.
       */
      skipped: number;
      /**
       * Whether it stopped at its limit of calls or time, before the oldest sessions.
       */
      truncated: boolean;
    };
  }[];
  nextCursor: string | null;
}
export interface GetPolicyStartersByIdAnswer {
  name: string;
  description?: string;
  /**
   * @maxItems 1000
   */
  rules: {
    id: string;
    /**
     * @minItems 1
     * @maxItems 200
     */
    tools?: string[];
    when?: string;
    then: "allow" | "ask" | "deny";
    reason?: string;
    approval?: {
      quorum?: number;
      excludeRequester?: boolean;
      /**
       * @minItems 1
       * @maxItems 200
       */
      from?: string[];
      expiresInSeconds?: number;
      remindAfterSeconds?: number;
      escalate?: {
        afterSeconds: number;
        /**
         * @minItems 1
         * @maxItems 200
         */
        to: string[];
      };
    };
    /**
     * @maxItems 20
     */
    examples?: {
      tool: string;
      args: {
        [k: string]: GetPolicyStartersByIdAnswer_Schema0;
      };
      /**
       * @maxItems 200
       */
      labels?: string[];
      /**
       * @maxItems 200
       */
      history?: {
        tool: string;
        args: {
          [k: string]: GetPolicyStartersByIdAnswer_Schema0;
        };
        result: GetPolicyStartersByIdAnswer_Schema1;
      }[];
      matches: boolean;
    }[];
    shadow?: boolean;
  }[];
  /**
   * @maxItems 100
   */
  limits: {
    id: string;
    /**
     * @minItems 1
     * @maxItems 200
     */
    tools?: string[];
    sum?: string;
    key?: string;
    max: number;
    per: "run" | "agent" | "workspace";
    windowSeconds?: number;
    then: "ask" | "deny";
    reason?: string;
    approval?: {
      quorum?: number;
      excludeRequester?: boolean;
      /**
       * @minItems 1
       * @maxItems 200
       */
      from?: string[];
      expiresInSeconds?: number;
      remindAfterSeconds?: number;
      escalate?: {
        afterSeconds: number;
        /**
         * @minItems 1
         * @maxItems 200
         */
        to: string[];
      };
    };
  }[];
}
export interface PostRunnersBody {
  name: string;
  /**
   * Gives a short-lived code for `reins runner --pair` instead of a token.
   */
  pairing?: boolean;
}
export interface PostRunnersAnswer {
  id: string;
  name: string;
  /**
   * For REINS_RUNNER_TOKEN. Shown only this once.
   */
  token?: string;
  code?: string;
  /**
   * When the code stops working.
   */
  expiresAt?: string;
}
export interface GetRunnersAnswer {
  data: {
    id: string;
    name: string;
    /**
     * A new runner has never connected.
     */
    status: "online" | "offline" | "new" | "revoked";
    /**
     * Started by `reins start`, on the server's own machine.
     */
    local: boolean;
    lastSeenAt: string | null;
    /**
     * Set while its pairing code has not been used.
     */
    pairingExpiresAt: string | null;
    /**
     * What its command line allows, as it last announced.
     */
    offer: {
      platform: string;
      folder: string | null;
      sandbox: {
        kind: "bubblewrap" | "seatbelt" | "host" | "none";
        problem?: string;
        /**
         * @maxItems 1000
         */
        hosts: string[];
        /**
         * @maxItems 1000
         */
        variables: string[];
        /**
         * @maxItems 1000
         */
        readOnly: string[];
      } | null;
      /**
       * @maxItems 2000
       */
      commands: {
        name: string;
        description: string;
        input: unknown;
        effect: "read" | "write" | "destructive";
        idempotent: boolean;
        timeoutSeconds: number;
        /**
         * @maxItems 1000
         */
        argv?: string[];
      }[];
      /**
       * @maxItems 100
       */
      servers: {
        name: string;
        /**
         * @maxItems 2000
         */
        tools: {
          name: string;
          description: string;
          inputSchema: unknown;
          annotations?: {
            [k: string]: boolean;
          };
        }[];
        problem?: string;
      }[];
      /**
       * @maxItems 1000
       */
      hosts: string[];
    } | null;
    connections: {
      name: string;
      kind: string;
      server?: string;
    }[];
  }[];
  nextCursor: string | null;
}
export interface GetRunnersByNameAnswer {
  id: string;
  name: string;
  /**
   * A new runner has never connected.
   */
  status: "online" | "offline" | "new" | "revoked";
  /**
   * Started by `reins start`, on the server's own machine.
   */
  local: boolean;
  lastSeenAt: string | null;
  /**
   * Set while its pairing code has not been used.
   */
  pairingExpiresAt: string | null;
  /**
   * What its command line allows, as it last announced.
   */
  offer: {
    platform: string;
    folder: string | null;
    sandbox: {
      kind: "bubblewrap" | "seatbelt" | "host" | "none";
      problem?: string;
      /**
       * @maxItems 1000
       */
      hosts: string[];
      /**
       * @maxItems 1000
       */
      variables: string[];
      /**
       * @maxItems 1000
       */
      readOnly: string[];
    } | null;
    /**
     * @maxItems 2000
     */
    commands: {
      name: string;
      description: string;
      input: unknown;
      effect: "read" | "write" | "destructive";
      idempotent: boolean;
      timeoutSeconds: number;
      /**
       * @maxItems 1000
       */
      argv?: string[];
    }[];
    /**
     * @maxItems 100
     */
    servers: {
      name: string;
      /**
       * @maxItems 2000
       */
      tools: {
        name: string;
        description: string;
        inputSchema: unknown;
        annotations?: {
          [k: string]: boolean;
        };
      }[];
      problem?: string;
    }[];
    /**
     * @maxItems 1000
     */
    hosts: string[];
  } | null;
  connections: {
    name: string;
    kind: string;
    server?: string;
  }[];
}
export interface GetMeAnswer {
  kind: string;
  workspaceId: string;
  memberId: string;
  email: string;
  roles: ("owner" | "builder" | "approver" | "auditor")[];
  groups: string[];
}
export interface PatchMeBody {
  name: string;
}
export interface GetWorkspaceAnswer {
  id: string;
  name: string;
  settings: {
    monthlyBudgetUsd?: number;
    retentionDays?: number;
    reviewLoosening?: boolean;
    ssoRequired?: boolean;
    /**
     * @maxItems 100
     */
    ssoRoles?: {
      group: string;
      role: "owner" | "builder" | "approver" | "auditor";
    }[];
  };
  stopped: boolean;
  quotas: {
    runsPerDay: number;
    activeRuns: number;
    members: number;
  } | null;
}
export interface PatchWorkspaceBody {
  name?: string;
  /**
   * A key that is left out keeps its value, and null puts it back to its default.
   */
  settings?: {
    monthlyBudgetUsd?: number | null;
    retentionDays?: number | null;
    reviewLoosening?: boolean | null;
    ssoRequired?: boolean | null;
    ssoRoles?:
      | {
          group: string;
          role: "owner" | "builder" | "approver" | "auditor";
        }[]
      | null;
  };
}
export interface PatchWorkspaceAnswer {
  id: string;
  name: string;
  settings: {
    monthlyBudgetUsd?: number;
    retentionDays?: number;
    reviewLoosening?: boolean;
    ssoRequired?: boolean;
    /**
     * @maxItems 100
     */
    ssoRoles?: {
      group: string;
      role: "owner" | "builder" | "approver" | "auditor";
    }[];
  };
  stopped: boolean;
  quotas: {
    runsPerDay: number;
    activeRuns: number;
    members: number;
  } | null;
}
export interface PostWorkspacesBody {
  /**
   * Its name.
   */
  workspace: string;
}
export interface PostWorkspacesAnswer {
  id: string;
  token: string;
}
export interface PutWorkspaceStopBody {
  stopped: boolean;
}
export interface PutWorkspaceStopAnswer {
  stopped: boolean;
}
export interface GetMembersAnswer {
  data: {
    id: string;
    email: string;
    name: string;
    roles: ("owner" | "builder" | "approver" | "auditor")[];
    groups: string[];
    /**
     * Single sign-on sets their roles and groups at each sign-in.
     */
    synced: boolean;
    createdAt: string;
  }[];
  nextCursor: string | null;
}
export interface PatchMembersByIdBody {
  /**
   * @minItems 1
   */
  roles?: ("owner" | "builder" | "approver" | "auditor")[];
  /**
   * @maxItems 200
   */
  groups?: string[];
}
export interface PatchMembersByIdAnswer {
  id: string;
  email: string;
  name: string;
  roles: ("owner" | "builder" | "approver" | "auditor")[];
  groups: string[];
  /**
   * Single sign-on sets their roles and groups at each sign-in.
   */
  synced: boolean;
  createdAt: string;
}
export interface GetGroupsAnswer {
  data: {
    name: string;
    /**
     * Email addresses.
     */
    members: string[];
  }[];
  nextCursor: string | null;
}
export interface PostInvitationsBody {
  email: string;
  /**
   * @minItems 1
   */
  roles: ("owner" | "builder" | "approver" | "auditor")[];
  /**
   * @maxItems 200
   */
  groups?: string[];
  /**
   * Also mails the link.
   */
  send?: boolean;
}
export interface PostInvitationsAnswer {
  id: string;
  /**
   * Shown only this once. Whoever opens it can join under that address.
   */
  link: string;
  mailed: boolean;
}
export interface GetInvitationsAnswer {
  data: {
    id: string;
    email: string;
    roles: string[];
    groups: string[];
    expiresAt: string;
  }[];
  nextCursor: string | null;
}
export interface GetChannelsAnswer {
  data: {
    id: string;
    kind: "email" | "slack" | "webhook";
    name: string;
    enabled: boolean;
    /**
     * Without it, every event.
     *
     * @minItems 1
     */
    events?: (
      | "approval.requested"
      | "approval.reminded"
      | "approval.escalated"
      | "approval.stale"
      | "call.unknown"
      | "question.asked"
      | "run.failed"
    )[];
    /**
     * Whether messages quote arguments, questions and reasons.
     */
    details: boolean;
    /**
     * The only part of a webhook's address that is shown.
     */
    host?: string;
    server?: {
      host: ({
        [k: string]: unknown;
      } & {
        [k: string]: unknown;
      }) &
        string;
      port: number;
      security: "starttls" | "tls" | "none";
      from: ({
        [k: string]: unknown;
      } & {
        [k: string]: unknown;
      }) &
        string;
      user?: string;
    };
  }[];
  nextCursor: string | null;
}
export interface PostChannelsAnswer {
  id: string;
  kind: "email" | "slack" | "webhook";
  name: string;
  enabled: boolean;
  /**
   * Without it, every event.
   *
   * @minItems 1
   */
  events?: (
    | "approval.requested"
    | "approval.reminded"
    | "approval.escalated"
    | "approval.stale"
    | "call.unknown"
    | "question.asked"
    | "run.failed"
  )[];
  /**
   * Whether messages quote arguments, questions and reasons.
   */
  details: boolean;
  /**
   * The only part of a webhook's address that is shown.
   */
  host?: string;
  server?: {
    host: {
      [k: string]: unknown;
    } & string;
    port: number;
    security: "starttls" | "tls" | "none";
    from: {
      [k: string]: unknown;
    } & string;
    user?: string;
  };
  /**
   * A webhook's new secret, shown only this once.
   */
  signingSecret?: string;
}
export interface PutChannelsByIdAnswer {
  id: string;
  kind: "email" | "slack" | "webhook";
  name: string;
  enabled: boolean;
  /**
   * Without it, every event.
   *
   * @minItems 1
   */
  events?: (
    | "approval.requested"
    | "approval.reminded"
    | "approval.escalated"
    | "approval.stale"
    | "call.unknown"
    | "question.asked"
    | "run.failed"
  )[];
  /**
   * Whether messages quote arguments, questions and reasons.
   */
  details: boolean;
  /**
   * The only part of a webhook's address that is shown.
   */
  host?: string;
  server?: {
    host: {
      [k: string]: unknown;
    } & string;
    port: number;
    security: "starttls" | "tls" | "none";
    from: {
      [k: string]: unknown;
    } & string;
    user?: string;
  };
  /**
   * A webhook's new secret, shown only this once.
   */
  signingSecret?: string;
}
export interface PostChannelsByIdTestAnswer {
  /**
   * Also its `webhook-id`.
   */
  id: string;
  channel: string;
  event: string;
  runId: string | null;
  recipient: string | null;
  status: "pending" | "sent" | "failed" | "skipped";
  attempts: number;
  /**
   * Why the last attempt failed, or why none was made.
   */
  reason: string | null;
  retriable: boolean;
  createdAt: string;
}
export interface GetDeliveriesAnswer {
  data: {
    /**
     * Also its `webhook-id`.
     */
    id: string;
    channel: string;
    event: string;
    runId: string | null;
    recipient: string | null;
    status: "pending" | "sent" | "failed" | "skipped";
    attempts: number;
    /**
     * Why the last attempt failed, or why none was made.
     */
    reason: string | null;
    retriable: boolean;
    createdAt: string;
  }[];
  nextCursor: string | null;
}
export interface GetStartersAnswer {
  /**
   * Where the scripted sample would work.
   */
  sample: {
    runner: string;
    folder: string;
  } | null;
  /**
   * Where a coding agent would work.
   */
  coding: {
    runner: string;
    folder: string;
  } | null;
  hasProvider: boolean;
  /**
   * Whether any agent but the sample is published.
   */
  hasOwnAgent: boolean;
  foundProviders: {
    name: string;
    /**
     * The variable of the server's environment that holds its key.
     */
    variable?: string;
  }[];
}
export interface PostStartersSampleAnswer {
  /**
   * The run's id.
   */
  id: string;
}
export interface PostStartersProviderBody {
  name: string;
}
export interface PostStartersCodingAgentBody {
  runner: string;
  /**
   * Also the name of its connection and its policy.
   */
  name?: string;
  /**
   * As provider/model. By default, one that the workspace's first provider lists.
   */
  model?: string;
}
export interface PostStartersCodingAgentAnswer {
  name: string;
  model: string;
}
export interface PostTokensBody {
  kind: "person" | "service" | "gateway";
  name?: string;
  /**
   * The agent whose tools a gateway token may call.
   */
  agent?: string;
  /**
   * Lets a gateway client name its sessions in `Reins-Session`.
   */
  sessions?: boolean;
  /**
   * Narrows the token to these permissions. Without it, the token has all of its maker's.
   *
   * @minItems 1
   */
  scopes?: ("read" | "run" | "configure" | "decide" | "stop" | "loosen" | "administer")[];
  expiresInDays?: number;
}
export interface PostTokensAnswer {
  id: string;
  /**
   * Shown only this once.
   */
  token: string;
}
export interface GetTokensAnswer {
  data: {
    id: string;
    kind: string;
    name: string;
    /**
     * The email address of the member who made it.
     */
    owner: string;
    agent: string | null;
    /**
     * Empty when it has all of its maker's permissions.
     */
    scopes: string[];
    createdAt: string;
    expiresAt: string | null;
    lastUsedAt: string | null;
  }[];
  nextCursor: string | null;
}
export interface GetHealthAnswer {
  status: string;
}
export interface GetHealthLiveAnswer {
  status: string;
}
export interface PostOperatorMembersBody {
  workspace: string;
  email: string;
  /**
   * Added to the roles that the member already has.
   */
  role: ("owner" | "builder" | "approver" | "auditor") | ("owner" | "builder" | "approver" | "auditor")[];
  /**
   * Added to the groups that the member is already in.
   *
   * @maxItems 200
   */
  groups?: string[];
  /**
   * Replaces the person's password, and ends their sign-ins.
   */
  password?: string;
}
export interface PostOperatorMembersAnswer {
  token: string;
  workspaceId: string;
  memberId: string;
}
export interface PostOperatorPasswordResetsBody {
  email: string;
}
export interface PostOperatorPasswordResetsAnswer {
  link: string;
}
