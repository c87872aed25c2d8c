import { expect, test } from "vitest";
import { describeCall } from "./describe-call";

test.each([
  ["Refund {amount:usd} on order {order}", { amount: 250, order: "1042" }, "Refund $250.00 on order 1042"],
  ["{amount:usd-minor}", { amount: 1999 }, "$19.99"],
  ["{amount:jpy-minor}", { amount: 1999 }, "¥1,999"],
  ["{amount:usd}", { amount: 0.004 }, "$0.004"],
  ["{amount:usd}", { amount: "250" }, "250"],
  ["To {to.name}, {constructor}", { to: { name: "{to}" } }, "To {to}, (not given)"],
  [undefined, { a: 1, b: [true], c: "x", d: null }, "shop.refund (a: 1, b: [true], c: x, and 1 more)"],
  [undefined, {}, "shop.refund"],
])("%s with %j", (summary, args, text) => {
  expect(describeCall({ id: "shop.refund", summary }, args)).toBe(text);
});
