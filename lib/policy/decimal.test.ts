import * as fc from "fast-check";
import { expect, test } from "vitest";
import { addDecimals, exceeds } from "./decimal";

const options = { seed: 1, numRuns: 1000 };
// A number keeps any decimal of up to 15 digits, so whole units at one scale are an exact oracle.
const units = fc.oneof(fc.integer({ min: -200, max: 200 }), fc.integer({ min: -1e14, max: 1e14 }));
const scale = fc.oneof(fc.integer({ min: -8, max: 8 }), fc.integer({ min: -290, max: 290 }));

test("decimals add and compare as their whole units do, at any scale", async () => {
  const property = fc.property(units, units, scale, (a, b, exponent) => {
    const scaled = (count: number) => Number(`${count}e${exponent}`);
    expect(addDecimals(scaled(a), scaled(b))).toBe(scaled(a + b));
    expect([-1, 0, 1].map((room) => exceeds(scaled(a), scaled(b), scaled(a + b + room)))).toEqual([true, false, false]);
  });
  await fc.assert(property, options);
});

test("a limit that is used up is exceeded by any amount above zero, however small", async () => {
  const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
  await fc.assert(
    fc.property(finite, finite, (max, amount) => exceeds(max, amount, max) === amount > 0),
    options,
  );
});
