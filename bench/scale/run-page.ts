/**
 * A run's page, in Chromium: what its first view costs after 20 steps, after 2,000 and after results of megabytes, and
 * its frames while it is scrolled. `STEPS` gives another length for the long run.
 */
import { chromium } from "@playwright/test";
import { chromiumPath } from "@/testing/chromium";
import { call } from "@/testing/model-server";
import { signIn } from "@/testing/sign-in";
import { deploy, OWNER } from "../support/deployment";
import { aim, meterCpu, quantile, say } from "../support/measure";
import { AGENT, setStage, untilSettled } from "../support/stage";

const STEPS = Number(process.env.STEPS ?? 2000);
const JOBS: Record<string, number> = { short: 20, long: STEPS, large: 20 };
const FRAMES = 300;

await using deployment = await deploy({ webs: 1, workers: 1 });
const agents = [{ ...AGENT, limits: { steps: 2 * STEPS, contextTokens: 32_000, usd: 1000 }, context: "window" }];
let step = 0;
await using stage = await setStage(
  deployment,
  (job) =>
    step++ < (JOBS[job] ?? 0)
      ? { text: `Next is order **${step}**.`, calls: [call("shop.get_order", { order: `${step}` }, `call_${step}`)] }
      : "All orders are checked.",
  { agents },
);

async function play(job: string): Promise<string> {
  step = 0;
  const { id } = await deployment.api.start(`Job ${job}.`);
  await untilSettled(deployment);
  return id;
}

const [shortRun, longRun] = [await play("short"), await play("long")];
stage.shop.on("/orders", { body: "lorem ipsum ".repeat(170_000) });
const largeRun = await play("large");

await using browser = await chromium.launch({ executablePath: chromiumPath() });
const page = await browser.newPage();
const url = `http://localhost:${deployment.web.port}`;
await signIn(page, OWNER.email, url);

/** Turns the wheel upwards, and times the frames that are drawn meanwhile. */
async function scroll(what: string): Promise<void> {
  await page.getByText("All orders are checked.").last().hover();
  const timing = page.evaluate(async (frames) => {
    const times: number[] = [];
    while (times.length <= frames) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, i) => time - (times[i] ?? 0));
  }, FRAMES);
  let over = false;
  void timing.finally(() => (over = true));
  const top = async () => (await page.getByText("All orders are checked.").last().boundingBox())?.y ?? 0;
  const from = await top();
  // oxlint-disable-next-line no-unmodified-loop-condition -- The frames end it.
  while (!over) await page.mouse.wheel(0, -60);
  const [median, slow, slowest] = await timing.then((gaps) => [0.5, 0.95, 1].map((q) => quantile(gaps, q).toFixed(0)));
  const moved = ((await top()) - from).toFixed(0);
  say(`${what}, over ${moved} px: frames of ${median} ms, 95% within ${slow} ms, the slowest ${slowest} ms`);
  aim("it moves, and 95% of frames come within 20 ms", Number(moved) > 0 && Number(slow) <= 20);
}

/** Medians of five, after one that warms up. CPU time is that of the web process and the database together. */
async function firstView(what: string, id: string): Promise<{ ms: number; cpuMs: number; kB: number }> {
  const samples = { ms: [] as number[], cpuMs: [] as number[], kB: [] as number[] };
  for (let i = 0; i <= 5; i++) {
    await page.goto("about:blank");
    const [used, opened] = [meterCpu(deployment), performance.now()];
    const [excerpt] = await Promise.all([page.waitForResponse(/\/excerpt/), page.goto(`${url}/runs/${id}`)]);
    await page.getByRole("region", { name: "Transcript" }).getByText("All orders are checked.").waitFor();
    if (i === 0) continue;
    const { web, database } = used();
    samples.ms.push(performance.now() - opened);
    samples.cpuMs.push(web + database);
    samples.kB.push((await excerpt.body()).length / 1000);
  }
  const median = (values: number[]): number => Math.round(quantile(values, 0.5));
  const view = { ms: median(samples.ms), cpuMs: median(samples.cpuMs), kB: median(samples.kB) };
  say(`${what}: it shows after ${view.ms} ms, with ${view.kB} kB of events and ${view.cpuMs} ms of the server's CPU`);
  return view;
}

const short = await firstView("20 steps", shortRun);
const others = [await firstView("20 results of 2 MB", largeRun), await firstView(`${STEPS} steps`, longRun)];
aim(
  "a first view takes at most twice the time and the server's CPU of the short run's, and 300 kB",
  others.every(({ ms, cpuMs, kB }) => ms <= 2 * short.ms && cpuMs <= 2 * short.cpuMs && kB <= 300),
);
await scroll("As it opens");

const earlier = page.getByRole("button", { name: /earlier/ });
const steps = page.locator('button[aria-label^="Step "]');
while (await earlier.isVisible()) {
  const shown = await steps.count();
  await earlier.click();
  await steps.nth(shown).waitFor({ state: "attached" });
}
await page.getByText("Next is order 1.", { exact: true }).waitFor({ state: "attached" });
await scroll("With every step shown");
