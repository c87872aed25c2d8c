import { BlockList } from "node:net";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type HostRules, refusalOf } from "./host-rules";

function judge(
  address: string,
  privateHosts: string[] = [],
  { hostname = address, port = 80, own }: { hostname?: string; port?: number; own?: HostRules["own"] } = {},
) {
  return refusalOf({ hostname, address, port }, { privateHosts, setting: "REINS_PRIVATE_HOSTS", own });
}

test.each([
  "127.0.0.1",
  "0.0.0.0",
  "10.1.2.3",
  "172.16.0.1",
  "192.168.1.1",
  "169.254.1.1",
  "100.64.0.1",
  "224.0.0.1",
  "::",
  "::1",
  "fd00::1",
  "fe80::1",
  "::ffff:10.0.0.1",
  "::7f00:1",
  "64:ff9b::a00:1",
  "2002:a00:1::",
])("%s is private", (address) =>
  expect(judge(address, [], { hostname: "api.example" })).toBe(
    "api.example:80 is a private address. To allow it, add api.example:80 to REINS_PRIVATE_HOSTS.",
  ),
);

test.each(["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"])("%s is public", (address) => {
  expect(judge(address)).toBeUndefined();
});

test.each([
  ["CRM.internal", "10.0.0.5", true],
  ["*.internal", "10.0.0.5", true],
  ["*.rm.internal", "10.0.0.5", false],
  ["crm.internal:80", "10.0.0.5", true],
  ["crm.internal:81", "10.0.0.5", false],
  ["10.0.0.5", "10.0.0.5", true],
  ["10.0.0.0/24:80", "::ffff:10.0.0.5", true],
  ["10.0.0.0/24", "10.0.1.5", false],
  ["10.0.0.0/24", "fd00::5", false],
  ["fd00::/8", "fd00::5", true],
  ["[fd00::5]:80", "fd00:0::5", true],
  ["[fd00::5]:81", "fd00::5", false],
])("the entry %s, for crm.internal at %s: %s", (entry, address, allowed) => {
  expect(judge(address, [entry], { hostname: "crm.internal." }) === undefined).toBe(allowed);
});

test("no entry opens Reins' own ports", () => {
  const own = { webPort: 3000, machineAddresses: ["10.0.0.2"], database: { hostname: "db.example", port: 5432 } };
  const everything = ["0.0.0.0/0", "::/0"];
  for (const address of ["127.0.0.9", "::1", "0.0.0.0", "10.0.0.2"])
    expect(judge(address, everything, { port: 3000, own })).toContain("own ports");
  expect(judge("10.0.0.7", everything, { port: 5432, own })).toContain("own ports");
  expect(judge("93.184.216.34", everything, { hostname: "db.example", port: 5432, own })).toContain("own ports");
  expect(judge("10.0.0.3", everything, { port: 3000, own })).toBeUndefined();
});

test("with `only`, a public host needs an entry too", () => {
  const rules = { privateHosts: ["api.example"], only: true, setting: "--allow-host" };
  expect(refusalOf({ hostname: "api.example", address: "93.184.216.34", port: 443 }, rules)).toBeUndefined();
  expect(refusalOf({ hostname: "other.example", address: "93.184.216.34", port: 443 }, rules)).toContain(
    "--allow-host",
  );
});

const options = { seed: 1, numRuns: 500 };
const ports = fc.constantFrom(80, 443, 8080);

function addressOf(bits: bigint, width: 32 | 128): string {
  const bytes = Buffer.from(bits.toString(16).padStart(width / 4, "0"), "hex");
  return width === 32 ? bytes.join(".") : bytes.toString("hex").replace(/.{4}(?!$)/g, "$&:");
}

test("a range covers the addresses that Node finds in it, on its port if it has one", async () => {
  const ranges = fc.constantFrom(32 as const, 128 as const).chain((width) =>
    fc.record({
      width: fc.constant(width),
      // Addresses in 10.0.0.0/8 and fd00::/8.
      bits: fc
        .bigInt(0n, 2n ** BigInt(width - 8) - 1n)
        .map((low) => ((width === 32 ? 10n : 0xfdn) << BigInt(width - 8)) | low),
      prefix: fc.integer({ min: 10, max: width }),
    }),
  );
  const offsets = fc.integer({ min: -2, max: 1 });
  const property = fc.property(
    ranges,
    offsets,
    fc.option(ports),
    ports,
    ({ width, bits, prefix }, offset, onlyPort, port) => {
      const family = width === 32 ? "ipv4" : "ipv6";
      const base = addressOf(bits, width);
      // It differs from the base in one bit, near the end of the prefix.
      const address = addressOf(bits ^ (1n << BigInt(width - 1 - prefix - offset)), width);
      const oracle = new BlockList();
      oracle.addSubnet(base, prefix, family);
      const entry = onlyPort ? `${width === 32 ? base : `[${base}]`}/${prefix}:${onlyPort}` : `${base}/${prefix}`;
      expect(judge(address, [entry], { hostname: "crm.internal", port }) === undefined).toBe(
        oracle.check(address, family) && (onlyPort ?? port) === port,
      );
    },
  );
  await fc.assert(property, options);
});

test("the entry that a refusal suggests opens that host on that port, and nothing else", async () => {
  const hostnames = fc.oneof(
    fc.mixedCase(fc.domain()),
    fc.domain().map((name) => `${name}.`),
    fc.nat(255).map((last) => `10.0.0.${last}`),
    fc.nat(9999).map((last) => `[fd00::${last}]`),
  );
  const property = fc.property(hostnames, fc.integer({ min: 1, max: 65_534 }), (hostname, port) => {
    const address = /^\[?(10\.0\.0\.\d+|fd00::\d+)\]?$/.exec(hostname)?.[1] ?? "10.1.0.1";
    const entry = /add (\S+) to/.exec(judge(address, [], { hostname, port }) ?? "")?.[1] ?? "";
    expect(judge(address, [entry], { hostname, port })).toBeUndefined();
    expect(judge(address, [entry], { hostname, port: port + 1 })).toBeDefined();
    expect(judge("10.1.0.1", [entry], { hostname: `a.${hostname}`, port })).toBeDefined();
  });
  await fc.assert(property, options);
});
