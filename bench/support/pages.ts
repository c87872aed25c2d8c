import { request } from "@playwright/test";
import { type Deployment, OWNER } from "./deployment";
import { medianMs, say } from "./measure";

/** Gives the function that times these addresses, each read to its end by the signed-in owner. */
export async function timerOf({ web }: Deployment, paths: string[]) {
  const browser = await request.newContext({ baseURL: `http://localhost:${web.port}`, maxRedirects: 0 });
  const { csrfToken } = (await (await browser.get("/api/auth/csrf")).json()) as { csrfToken: string };
  await browser.post("/api/auth/callback/password", {
    form: { csrfToken, email: OWNER.email, password: OWNER.password },
  });
  const cookie = (await browser.storageState()).cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
  await browser.dispose();

  async function read(path: string): Promise<void> {
    const response = await fetch(`http://localhost:${web.port}${path}`, { headers: { cookie }, redirect: "manual" });
    await response.arrayBuffer();
    if (response.status !== 200) throw new Error(`${path} answered ${response.status}.`);
  }
  return async function timeAll(): Promise<Map<string, number>> {
    const timings = new Map<string, number>();
    for (const path of paths) timings.set(path, await medianMs(() => read(path)));
    return timings;
  };
}

export function compare(small: Map<string, number>, large: Map<string, number>): void {
  for (const [path, before] of small) {
    const after = large.get(path) ?? Number.NaN;
    say(`${before.toFixed(0)} ms\t${after.toFixed(0)} ms\t${(after / before).toFixed(2)} ×\t${path}`);
  }
}
