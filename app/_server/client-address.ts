import ipaddr from "ipaddr.js";

const IPV6_NETWORK_PARTS = 4;

/**
 * Whom rate limits count against. The web process has left only the client's address in `X-Forwarded-For`. One IPv6
 * subscriber has a whole /64, so that is counted as one.
 */
export function clientAddress(headers: Pick<Headers, "get">): string {
  const text = headers.get("x-forwarded-for") ?? "";
  if (!ipaddr.isValid(text)) return "unknown";
  const address = ipaddr.process(text);
  return address.kind() === "ipv6"
    ? address.toNormalizedString().split(":", IPV6_NETWORK_PARTS).join(":")
    : address.toString();
}
