import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A TCP relay to the database at `target`. */
export async function startDatabaseRelay(target: string) {
  const url = new URL(target);
  const port = Number(url.port);
  const links = new Set<{ near: Socket; far: Socket; silent?: boolean }>();
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: url.hostname, noDelay: true });
    const link = { near, far, silent: false };
    links.add(link);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      from.on("error", () => undefined).on("close", () => link.silent || to.destroy());
      from.pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.port = String((server.address() as AddressInfo).port);
  return {
    url: url.href,
    /** The links that are open now carry no more answers, and no news of their end. With `both`, no questions either. */
    silence(ways: "answers" | "both") {
      for (const link of links) {
        link.silent = true;
        link.far.unpipe().pause();
        if (ways === "both") link.near.unpipe().pause();
      }
    },
    close() {
      server.close();
      for (const { near, far } of links) for (const socket of [near, far]) socket.destroy();
    },
  };
}
