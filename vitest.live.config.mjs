import { defineConfig } from "vitest/config";
import config from "./vitest.config.ts";

/** These tests call real providers and spend money, so `npm test` leaves them out. */
export default defineConfig({ ...config, test: { ...config.test, include: ["e2e/*.live.ts"], testTimeout: 300_000 } });
