import { isIPv6 } from "node:net";
import { settings } from "@/lib/base/settings";

/** Where this machine reaches the web process directly, whatever proxy the public URL goes through. */
export function localUrl(): string {
  const { host, port } = settings();
  const address = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${port}`;
}
