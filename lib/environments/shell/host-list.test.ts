import * as fc from "fast-check";
import { expect, test } from "vitest";
import { checkHostEntry, isListed, portOf } from "./host-list";

const options = { seed: 1, numRuns: 1000 };

test("an entry matches whole labels, and only on its port or the default ones", async () => {
  const labels = (minLength: number) => fc.array(fc.constantFrom("a", "b", "ab", "a-b"), { minLength, maxLength: 2 });
  const ports = fc.constantFrom(80, 443, 8080);
  const entries = fc.record({ wildcard: fc.boolean(), name: labels(1), onlyPort: fc.option(ports, { freq: 2 }) });
  const property = fc.property(
    fc.array(entries, { maxLength: 6 }),
    labels(0),
    labels(1),
    ports,
    (list, sub, domain, port) => {
      const host = [...sub, ...domain];
      const written = list.map(({ wildcard, name, onlyPort }) =>
        checkHostEntry(`${wildcard ? "*." : ""}${name.join(".").toUpperCase()}${onlyPort ? `:${onlyPort}` : ""}`),
      );
      const listed = list.some(
        ({ wildcard, name, onlyPort }) =>
          (onlyPort ? port === onlyPort : port !== 8080) &&
          (wildcard ? host.length > name.length : host.length === name.length) &&
          name.every((label, at) => label === host.at(at - name.length)),
      );
      expect(isListed(written, host.join("."), port)).toBe(listed);
    },
  );
  await fc.assert(property, options);
});

test("an entry is accepted exactly if it lets through the URL that is written like it", async () => {
  const hosts = fc.oneof(
    fc.mixedCase(fc.domain()),
    fc.stringMatching(/^10(\.[0-9]{1,3}){1,3}$/),
    fc.stringMatching(/^\[fd00(::?[0aF]{1,2}){1,3}\]$/),
  );
  const property = fc.property(fc.constantFrom("", "*."), hosts, fc.option(fc.nat(99_999)), (wildcard, host, port) => {
    const entry = `${wildcard}${host}${port === null ? "" : `:${port}`}`;
    const url = URL.parse(`https://${entry.replace("*", "a")}`);
    if (!url) expect(() => checkHostEntry(entry)).toThrow("is not a host");
    else if (isListed([entry.toLowerCase()], url.hostname, portOf(url)))
      expect(checkHostEntry(entry)).toBe(entry.toLowerCase());
    else expect(() => checkHostEntry(entry)).toThrow(`is read as the address ${url.hostname}`);
  });
  await fc.assert(property, options);
});

test.each([
  ["10.0", "is read as the address 10.0.0.0"],
  ["[fd00:0::5]:8443", "is read as the address [fd00::5]"],
  ["example.com:99999", "is not a host"],
  ["*.10.0.0.1", "is not a host"],
])("%s could match no request, so it is refused", (entry, message) => {
  expect(() => checkHostEntry(entry)).toThrow(message);
});
