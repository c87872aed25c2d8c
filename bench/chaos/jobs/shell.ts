import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call } from "@/testing/model-server";
import type { Effect, Job } from "./job";

const commandOf = (order: string) => `echo ${order} >> effects.log`;

/** A command on the runner, which adds a line to a file. */
export function shellJob(folder: string): Job {
  const log = join(folder, "effects.log");
  writeFileSync(log, "");
  const effects = (only?: string) =>
    readFileSync(log, "utf8")
      .split("\n")
      .filter((order) => (only === undefined ? order : order === only))
      .map((order): Effect => {
        return {
          order,
          place: "effects.log",
          needs: "nothing",
          matches: ({ command }) => command === commandOf(order),
        };
      });
  return {
    target: { tools: ["repo.shell"], effects },
    turns: (order) => [call("repo.shell", { command: commandOf(order) })],
    setting: {
      connections: [{ name: "repo", kind: "folder", runner: "laptop" }],
      rules: [{ id: "shell", tools: ["repo.shell"], then: "allow" }],
      tools: ["repo.shell"],
    },
  };
}
