import { expect, test } from "vitest";
import { clientAddress } from "./client-address";
import { returnPath } from "./return-path";

test("signing in returns only to a path of this site", () => {
  expect(returnPath("/inbox/apr_1?tab=diff")).toBe("/inbox/apr_1?tab=diff");
  const elsewhere = [
    "https://example.com/x",
    "//example.com",
    "/\\example.com",
    "/.//example.com",
    "/\t/example.com",
    "javascript:1",
    undefined,
  ];
  expect(elsewhere.map(returnPath)).toEqual(elsewhere.map(() => "/"));
});

test("an IPv6 network counts as one client, and a mapped IPv4 address as itself", () => {
  const clients = ["2001:db8::1", "2001:db8::ffff:2", "::ffff:192.0.2.1", "nonsense"];
  expect(clients.map((address) => clientAddress(new Headers({ "x-forwarded-for": address })))).toEqual([
    "2001:db8:0:0",
    "2001:db8:0:0",
    "192.0.2.1",
    "unknown",
  ]);
});
