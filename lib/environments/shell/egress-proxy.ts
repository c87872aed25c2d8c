import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import type { Duplex } from "node:stream";
import { isListed, portOf } from "./host-list";

export interface EgressProxy {
  /** The socket's path, or a loopback port. */
  address: string | number;
  /** Each `host:port` that the command was kept from. */
  refused: Set<string>;
  close: () => void;
}

const MAX_REFUSALS_KEPT = 20;

/** An HTTP proxy for one command, which connects to the listed hosts and to nothing else. */
export async function startEgressProxy(hosts: string[], socketPath?: string): Promise<EgressProxy> {
  const refused = new Set<string>();
  const sockets = new Set<Duplex>();
  function permitted(address: string): { host: string; port: number; path: string; authority: string } | undefined {
    const url = URL.parse(address);
    if (url?.protocol !== "http:") return undefined;
    const port = portOf(url);
    if (isListed(hosts, url.hostname, port)) {
      return { host: url.hostname.replace(/^\[|\]$/g, ""), port, path: url.pathname + url.search, authority: url.host };
    }
    if (refused.size < MAX_REFUSALS_KEPT) refused.add(`${url.hostname}:${port}`);
    return undefined;
  }

  const server = createServer((incoming, answer) => {
    const target = permitted(incoming.url ?? "");
    if (!target) return void answer.writeHead(403).end("The runner does not allow this host.\n");
    const headers = { ...incoming.headers, host: target.authority };
    const outgoing = request({ ...target, method: incoming.method, headers, agent: false }, (response) => {
      response.on("error", () => answer.destroy()).pipe(answer.writeHead(response.statusCode ?? 502, response.headers));
    });
    answer.on("close", () => outgoing.destroy());
    incoming.pipe(outgoing.on("error", () => answer.destroy()));
  });
  server.on("connect", (incoming, inner, head) => {
    inner.on("error", () => inner.destroy());
    const target = permitted(`http://${incoming.url}`);
    if (!target) return void inner.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    const outer = connect(target.port, target.host, () => {
      inner.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      outer.write(head);
      inner.pipe(outer).pipe(inner);
    });
    outer.on("error", () => inner.destroy());
    inner.on("close", () => outer.destroy());
  });
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  await once(server.listen(socketPath ? { path: socketPath } : { host: "127.0.0.1", port: 0 }), "listening");

  function close(): void {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
  return { address: socketPath ?? (server.address() as AddressInfo).port, refused, close };
}
