import { expect, test } from "vitest";
import { believedUsage } from "./reported-usage";

test.each([
  [
    { input: -5, output: Number.NaN },
    { input: 0, output: 0 },
  ],
  [
    { input: 1.6, output: 1e300, cacheRead: 0 },
    { input: 2, output: 100_000_000 },
  ],
  [
    { input: 10, cacheRead: 8, cacheWrite: 8 },
    { input: 10, output: 0, cacheRead: 8, cacheWrite: 2 },
  ],
])("%j counts as %j", (reported, believed) => {
  expect(believedUsage(reported)).toEqual(believed);
});
