/** A workspace that times one short run for each message. It is a process of its own, so no load's servers delay it. */
import { call } from "@/testing/model-server";
import { apiOf } from "./api";
import { setStage } from "./stage";

const [url = "", token = ""] = process.argv.slice(2);
const api = apiOf([url], token);
const steps = [call("shop.get_order", { order: "1" }), call("shop.refund", { order: "1", amount: 1 })];
const { shop } = await setStage({ api }, (_job, { step }) => steps[step] ?? "done");
let count = 0;

async function timeRun(): Promise<number> {
  const started = performance.now();
  const { id } = await api.start(`Job short-${++count}.`);
  await api.text("GET", `/runs/${id}/events`, undefined, { accept: "text/event-stream" });
  const ms = performance.now() - started;
  const { status } = await api.json<{ status: string }>("GET", `/runs/${id}`);
  if (status !== "completed" || shop.hits("/refunds").length !== count) throw new Error(`The run is ${status}.`);
  return ms;
}

process.on("message", () => void timeRun().then((ms) => process.send?.(ms))).on("disconnect", () => process.exit());
process.send?.("ready");
