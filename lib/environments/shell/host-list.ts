const ENTRY = /^(\*\.)?([\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?$/i;
const DEFAULT_PORTS = [80, 443];

/** Throws unless this is `host`, `host:port` or `*.domain`, spelled as in a parsed URL, since no other can match. */
export function checkHostEntry(entry: string): string {
  const [, wildcard, name] = ENTRY.exec(entry) ?? [];
  const url = URL.parse(`http://${entry.replace("*", "a")}`);
  if (!name || !url)
    throw new Error(`"${entry}" is not a host. Write it as example.com, example.com:8443 or *.example.com.`);
  if (!wildcard && url.hostname !== name.toLowerCase())
    throw new Error(`"${entry}" is read as the address ${url.hostname}. If you mean that one, write it that way.`);
  return entry.toLowerCase();
}

/** An entry without a port stands for ports 80 and 443. */
export function isListed(entries: string[], hostname: string, port: number): boolean {
  return entries.some((entry) => {
    const [, wildcard, name, onlyPort] = ENTRY.exec(entry) ?? [];
    const portFits = onlyPort ? Number(onlyPort) === port : DEFAULT_PORTS.includes(port);
    return portFits && (wildcard ? hostname.endsWith(`.${name}`) : hostname === name);
  });
}

export function portOf(url: URL): number {
  return Number(url.port || (url.protocol === "https:" ? 443 : 80));
}
