import { GATEWAY_LIMITS } from "@/lib/base/limits/gateway";
import { tokenOf } from "./address";
import { ReinsError } from "./error";
import { GatewayCalls, type GatewayCallsOptions, type Send } from "./gateway-calls";
import { Reins, type ReinsOptions } from "./reins";

export type { Release } from "./gateway-calls";

export interface OwnToolsOptions extends Omit<ReinsOptions, "token">, GatewayCallsOptions {
  /** A gateway token. Default: `REINS_GATEWAY_TOKEN`. */
  token?: string;
}

const REPORT_RETRY_MS = 1000;

/** A timeout is no `ReinsError`. */
const willPass = (error: unknown): boolean => !(error instanceof ReinsError) || error.passing;

/** Goes on for as long as the process lives, and does not keep it alive. */
function retryInBackground(attempt: () => Promise<void>): void {
  const retry = (): void => void attempt().catch((error: unknown) => willPass(error) && retryInBackground(attempt));
  const timer: { unref?: () => void } = setTimeout(retry, 5 * REPORT_RETRY_MS);
  timer.unref?.();
}

/** Asks through the REST client, and so through `fetch`. */
export class OwnTools extends GatewayCalls {
  constructor(options: OwnToolsOptions = {}) {
    const { api, url } = new Reins({ ...options, token: tokenOf(options.token, "REINS_GATEWAY_TOKEN") });
    const send: Send = async ({ path, body, session, timeoutMs, cancel }) => {
      const signal = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(cancel ? [cancel] : [])]);
      const headers = { "Reins-Session": session };
      const { data, response } = await api.POST(path as "/gateway/calls", { body: body as never, headers, signal });
      return { status: response.status, data };
    };
    super(url, send, options);
  }

  /** Rides out a restart of Reins. After a longer outage it throws, and still delivers the result when it can. */
  override async report(...report: Parameters<GatewayCalls["report"]>): Promise<void> {
    const givesUpAt = performance.now() + GATEWAY_LIMITS.hookRetrySeconds * 1000;
    for (;;) {
      try {
        return await super.report(...report);
      } catch (error) {
        if (!willPass(error)) throw error;
        if (performance.now() >= givesUpAt) {
          retryInBackground(() => super.report(...report));
          throw error;
        }
        await new Promise((resolve) => setTimeout(resolve, REPORT_RETRY_MS));
      }
    }
  }
}
