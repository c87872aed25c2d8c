import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** How long a server is kept from learning that the client of a silent link has gone. */
const LINGER_MS = 30_000;

interface Pair {
  near: Socket;
  far: Socket;
  /** When the client first sent something that has had no answer. */
  askedAt?: number;
  silentAt?: number;
}

export type Link = Awaited<ReturnType<typeof openLink>>;

/** A TCP relay that takes these loopback ports in turn. It can be cut, and its open connections can go silent. */
export async function openLink(ports: number[]) {
  const pairs = new Set<Pair>();
  let [turn, cuts, replaced, slowestMs] = [0, 0, 0, 0];
  const waits = ({ askedAt, silentAt }: Pair) => askedAt !== undefined && silentAt !== undefined;
  const waitedMs = (pair: Pair) => (waits(pair) ? Date.now() - Math.max(pair.askedAt ?? 0, pair.silentAt ?? 0) : 0);

  const server = createServer({ noDelay: true }, (near) => {
    if (cuts > 0) return void near.destroy();
    const far = connect({ port: ports[turn++ % ports.length] as number, host: "127.0.0.1", noDelay: true });
    const pair: Pair = { near, far };
    pairs.add(pair);
    const isLive = () => pair.silentAt === undefined;
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      from.on("error", () => isLive() && to.destroy()).pipe(to);
    }
    near.on("data", () => (pair.askedAt ??= Date.now()));
    far.on("data", () => isLive() && (pair.askedAt = undefined));
    near.on("close", () => {
      pairs.delete(pair);
      if (waits(pair)) replaced++;
      slowestMs = Math.max(slowestMs, waitedMs(pair));
      if (isLive()) far.destroySoon();
      else setTimeout(() => far.unref().destroy(), LINGER_MS).unref();
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;

  function drop(): void {
    for (const { near, far } of pairs) for (const socket of [near, far]) socket.destroy();
  }
  return {
    port,
    url: `http://127.0.0.1:${port}`,
    async cut(ms: number) {
      cuts++;
      drop();
      await sleep(ms);
      cuts--;
    },
    /** The connections that are open now lose all that is sent, for good, and never say so. New ones work. */
    silence() {
      for (const pair of pairs) {
        pair.silentAt ??= Date.now();
        for (const socket of [pair.near, pair.far]) socket.unpipe().resume();
      }
    },
    /** Whether a client waits for an answer on a connection that works. */
    isBusy: () => [...pairs].some(({ askedAt, silentAt }) => askedAt !== undefined && silentAt === undefined),
    /** Of the silent connections on which a client waited: how many it still holds or gave up, and its longest wait. */
    silences: () => ({
      waiting: [...pairs].filter(waits).length,
      replaced,
      slowestMs: Math.max(slowestMs, ...[...pairs].map(waitedMs)),
    }),
    [Symbol.dispose]() {
      server.close();
      drop();
    },
  };
}
