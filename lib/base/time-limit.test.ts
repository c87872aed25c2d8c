import { expect, test } from "vitest";
import { withinTimeLimit } from "./time-limit";

const standStill = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);

test("work is not refused for time in which its process stood still", () => {
  let tries = 0;
  expect(withinTimeLimit(() => (tries++ === 0 ? standStill() : "done"), 300)).toBe("done");
});

test("work that never ends is refused all the same", () => {
  expect(() => withinTimeLimit(standStill, 20)).toThrow(/timed out/);
});
