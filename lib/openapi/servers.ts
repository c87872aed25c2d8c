import { type Json, type JsonObject, objectOf, textOf } from "@/lib/base/json";
import { listOf } from "./references";

/** A server's address as the document writes it, with each variable at its default. */
function addressOf(server: Json): string {
  const { url, variables } = objectOf(server);
  return textOf(url).replace(/\{([^{}]+)\}/g, (whole, name: string) => {
    const value = objectOf(objectOf(variables)[name]).default;
    return typeof value === "string" || typeof value === "number" ? String(value) : whole;
  });
}

export function serverUrls(servers: Json | undefined, documentUrl: string | undefined): string[] {
  return listOf(servers).flatMap((server) => {
    const parsed = URL.parse(addressOf(server), documentUrl);
    return parsed && /^https?:$/.test(parsed.protocol)
      ? [parsed.origin + parsed.pathname.replace(/(?<!\/)\/+$/, "")]
      : [];
  });
}

/** Where an operation is served from, if that is none of the document's servers. */
export function otherServer(own: Json | undefined, usual: Json[], documentUrl: string | undefined): string | undefined {
  const addresses = (servers: Json[]): string[] =>
    servers.map((server) => serverUrls([server], documentUrl)[0] ?? addressOf(server).replace(/(?<!\/)\/+$/, ""));
  const [theirs, ours] = [addresses(listOf(own)).filter(Boolean), addresses(usual)];
  return theirs.some((address) => ours.includes(address)) ? undefined : theirs[0];
}

/** What people must know to give the right base URL. */
export function notesOnServer(server: JsonObject, documentUrl: string | undefined): string[] {
  const address = addressOf(server);
  if (serverUrls([server], documentUrl).length === 0)
    return address.length > 1 ? [`The document gives its server only as ${address}. Complete it in the base URL.`] : [];
  return textOf(server.url).includes("{")
    ? [`The server is ${textOf(server.url)}, here with its defaults. Check the base URL.`]
    : [];
}
