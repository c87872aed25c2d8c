import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { drainOn, resolveClientAddresses } from "./watch-requests";

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

test.each([
  [[], "203.0.113.9", "127.0.0.1"],
  [["127.0.0.1"], "203.0.113.9", "203.0.113.9"],
  [["127.0.0.1"], "198.51.100.1, 203.0.113.9", "203.0.113.9"],
  [["127.0.0.1", "10.0.0.0/8"], "198.51.100.1, 203.0.113.9, 10.1.2.3", "203.0.113.9"],
  [["10.0.0.0/8"], "203.0.113.9, 10.1.2.3", "127.0.0.1"],
])("trusting %j, X-Forwarded-For %j comes from %s", async (trusted, header, client) => {
  using _watch = resolveClientAddresses(trusted);
  const { url } = await serve((request, response) => response.end(request.headers["x-forwarded-for"]));
  expect(await (await fetch(url, { headers: { "x-forwarded-for": header } })).text()).toBe(client);
});

test("a stopping server cuts event streams, and lets other requests finish", async () => {
  const stop = new AbortController();
  using _watch = drainOn(stop.signal);
  const finish = Promise.withResolvers<void>();
  const { server, url } = await serve((request, response) => {
    response.setHeader("content-type", request.url === "/stream" ? "text/event-stream" : "text/plain").write("begun ");
    if (request.url !== "/stream") void finish.promise.then(() => response.end("and finished"));
  });
  const [stream, slow] = await Promise.all([fetch(`${url}/stream`), fetch(`${url}/slow`)]);

  stop.abort();
  const closed = once(server.close(), "close");
  await expect(stream.text()).rejects.toThrow("terminated");
  finish.resolve();
  expect(await slow.text()).toBe("begun and finished");
  await closed;
});
