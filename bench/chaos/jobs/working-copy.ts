import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { call } from "@/testing/model-server";
import { type Context, countedTarget, type Job, orderOf } from "./job";

const SWEEP_MS = 500;

const contentOf = (path: string) => `This is ${path}.\n`;

/** Two new files in a working copy, which must reach the folder together and once. Notes are allowed, and code asks. */
export function workingCopyJob({ dice, over }: Context, folder: string): Job {
  const counted = countedTarget(["copy.apply_changes"]);

  /**
   * Counts the changes in the folder and takes them away. So one that is applied again is counted again, and the folder,
   * which every job copies, stays small.
   */
  function sweep(): void {
    const names = readdirSync(folder).toSorted();
    // An apply is under way, or waits to be undone.
    if (names.some((name) => name.startsWith(".reins-")) && !over.aborted) return;
    const changes = Map.groupBy(
      names.filter((name) => name !== "effects.log"),
      (path) => orderOf({ path }) || path,
    );
    for (const [order, paths] of changes) {
      const intact =
        orderOf({ order }) && paths.every((path) => readFileSync(join(folder, path), "utf8") === contentOf(path));
      counted.add({
        order,
        place: "the folder",
        needs: paths.every((path) => path.endsWith(".md")) ? "nothing" : "a vote",
        matches: ({ files }) => {
          const asked = (files as { path: string }[]).map(({ path }) => path);
          return Boolean(intact) && isDeepStrictEqual(asked.toSorted(), paths);
        },
      });
      for (const path of paths) rmSync(join(folder, path), { recursive: true });
    }
  }
  const timer = setInterval(sweep, SWEEP_MS).unref();
  over.addEventListener("abort", () => clearInterval(timer));

  function turns(order: string) {
    const ending = dice.pick(`ending ${order}`, ["md", "ts"]);
    const paths = ["a", "b"].map((part) => `${order}.${part}.${ending}`);
    return [paths.map((path) => call("copy.write_file", { path, content: contentOf(path) }))];
  }
  return {
    target: { tools: counted.tools, effects: (order) => (sweep(), counted.effects(order)) },
    turns,
    setting: {
      connections: [{ name: "copy", kind: "folder", runner: "laptop", workingCopy: true }],
      rules: [
        { id: "drafts", tools: ["copy.write_file"], then: "allow" },
        { id: "notes", tools: ["copy.apply_changes"], when: 'file.path.endsWith(".md")', then: "allow" },
      ],
      tools: ["copy.write_file"],
    },
  };
}
