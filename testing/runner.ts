import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { serveRunner } from "@/app/api/runner/serve";
import { type Ceiling, openLocalToolbox } from "@/lib/environments/local/local-toolbox";
import { serveLink } from "@/lib/environments/runner/link";
import type { Toolbox } from "@/lib/environments/runner/toolbox";
import { createRunner } from "@/lib/runners/create-runner";
import { serveOnLoopback } from "./loopback";
import { folderForTest } from "./toolbox";
import { drain, type World } from "./world";

/** Whether to cut a connection, asked before a message is handled and again before its answer is sent. */
type Cutter = (message: string, answer?: { permits?: unknown[] }) => boolean;

/** The server's end of the link on a real socket, which a test can cut. */
export async function serveRunnerLink() {
  const open = new Set<ServerResponse>();
  let cutter: Cutter = () => false;
  let cuts = 0;

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const message = request.url?.split("/").at(-1) ?? "";
    const gone = new AbortController();
    open.add(response.on("close", () => (open.delete(response), gone.abort())));
    const cut = () => (cuts++, void response.destroy());
    if (cutter(message)) return cut();
    const init = {
      method: "POST",
      headers: request.headers as Record<string, string>,
      body: await buffer(request),
      signal: gone.signal,
    };
    const answer = await serveRunner(new Request("http://reins/", init), message);
    const text = await answer.text();
    if (cutter(message, JSON.parse(text || "{}"))) return cut();
    response.writeHead(answer.status).end(text);
  }

  const server = await serveOnLoopback(
    (request, response) => void handle(request, response).catch(() => response.destroy()),
  );
  onTestFinished(() => server.close());
  return {
    url: server.url,
    cuts: () => cuts,
    cutWhen: (when: Cutter) => void (cutter = when),
    cut() {
      cutter = () => true;
      for (const response of open) response.destroy();
    },
    mend: () => void (cutter = () => false),
  };
}

/** Works like a worker, without moving the clock, until the run is in this state. */
export async function reach(world: World, run: { id: string }, state: object) {
  const look = () => drain({ skipMs: 0 }).then(() => world.get(run));
  await expect.poll(look, { timeout: 20_000, interval: 20 }).toMatchObject(state);
  return world.get(run);
}

/** Adds the runner `laptop` to a world, with a folder of its own. `start` brings it online in this process. */
export async function addRunner(world: World, files?: Record<string, string>, token?: string) {
  const link = await serveRunnerLink();
  const [folder, state] = [folderForTest(files), folderForTest()];
  token ??= (await createRunner(world.owner, { name: "laptop" })).token;

  async function serve(toolbox: Toolbox, { url = link.url, stateDir = state.root } = {}) {
    const [stopping, forced] = [new AbortController(), new AbortController()];
    const online = Promise.withResolvers<void>();
    const onEvent = ({ kind }: { kind: string }) => kind === "online" && online.resolve();
    const ended = serveLink({
      url,
      token: token as string,
      stateDir,
      toolbox,
      signal: stopping.signal,
      force: forced.signal,
      onEvent,
    });
    const stop = () => (stopping.abort(), ended.catch(() => undefined));
    const force = () => (forced.abort(), stop());
    onTestFinished(force);
    await Promise.race([online.promise, ended]);
    return { stop, force, ended };
  }

  async function start(ceiling: Ceiling = {}, options?: Parameters<typeof serve>[1]) {
    const toolbox = await openLocalToolbox({ dir: folder.root, ...ceiling });
    onTestFinished(() => toolbox.close());
    return serve(toolbox, options);
  }

  return { link, folder, state, token, serve, start };
}
