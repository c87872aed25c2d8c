import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { call } from "@/testing/model-server";
import type { Hit, Reply } from "@/testing/tool-server";
import { SMALL } from "../../support/stage";
import type { Chance } from "../faults/chance";
import { countedTarget, type Job, type Target } from "./job";

/** An order that only a turn which was cut off asks for. */
export const CUT_ORDER = "cut-0";

export const small = (order: string) => call("shop.refund", { order, amount: SMALL });
export const large = (order: string) => call("shop.refund", { order, amount: 5 * SMALL });

/** An HTTP API that counts each change as it arrives. */
export function openShop(chance: Chance) {
  const target = countedTarget(["shop.refund", "shop.reserve", "shop.purge"]);
  async function answer({ method, path, raw, url, headers, body }: Hit): Promise<Reply | undefined> {
    if (method === "POST") {
      const { order, amount = 0 } = body as { order: string; amount?: number };
      target.add({
        order,
        place: path,
        needs: path === "/purges" || order === CUT_ORDER ? "never" : amount > SMALL ? "a vote" : "nothing",
        key: String(headers["idempotency-key"]),
        idempotent: path === "/reservations",
        matches: (args) => isDeepStrictEqual(args, body),
      });
    }
    // Slow enough that a kill often finds a call under way.
    await sleep(300 * chance.roll(url + raw));
    return chance.cutsTool(url + raw) ? "cut" : undefined;
  }
  return { target, answer };
}

/** Runs of the model loop, with their children and hand-offs. */
export function shopJobs(target: Target): Record<string, Job> {
  const scripts: Record<string, Job["turns"]> = {
    allowed: (order) => [call("shop.get_order", { order }), small(order)],
    idempotent: (order) => [call("shop.reserve", { order })],
    denied: (order) => [[call("shop.purge", { order }), small(order)]],
    asked: (order) => [large(order)],
    steered: (order) => [large(order)],
    parent: (order) => [call("reins.delegate", { agent: "helper", goal: `Job asked-${order}.` }), small(order)],
    handoff: (order) => [call("reins.hand_off", { agent: "helper", note: `Job allowed-${order}.` })],
  };
  return Object.fromEntries(Object.entries(scripts).map(([kind, turns]) => [kind, { target, turns }]));
}
