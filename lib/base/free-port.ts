import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

/** Rejects with the system's reason, such as `EADDRINUSE`, if nothing could listen there now. */
export async function tryListening(port: number, host: string): Promise<void> {
  const server = createServer().listen(port, host);
  await once(server, "listening");
  await once(server.close(), "close");
}

/** A loopback port below the range from which the system gives ports to outgoing connections. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(20_000, 32_000);
    try {
      await tryListening(port, "127.0.0.1");
      return port;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    }
  }
}
