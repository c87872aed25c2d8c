import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** A TCP relay that takes these loopback ports in turn, and can be cut. */
export async function openLink(ports: number[]) {
  const sockets = new Set<Socket>();
  let [turn, cuts] = [0, 0];
  const server = createServer((near) => {
    if (cuts > 0) return void near.destroy();
    const far = connect(ports[turn++ % ports.length] as number, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from);
      from.on("error", () => to.destroy()).on("close", () => sockets.delete(from));
      from.pipe(to);
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const drop = () => sockets.forEach((socket) => socket.destroy());
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async cut(ms: number) {
      cuts++;
      drop();
      await sleep(ms);
      cuts--;
    },
    [Symbol.dispose]() {
      server.close();
      drop();
    },
  };
}
