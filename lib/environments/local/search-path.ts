import { delimiter, isAbsolute, resolve } from "node:path";
import { contains } from "../folder/confine";
import { realPath } from "./real-path";

/**
 * The `PATH` for programs that run with no sandbox. It leaves out the served folder, where an agent could plant a
 * program of the same name: npx and npm scripts put a project's `node_modules/.bin` first.
 */
export function searchPathOutside(root: string | undefined): string {
  const isServed = (directory: string): boolean =>
    root !== undefined && [resolve(directory), realPath(directory)].some((path) => contains(root, path));
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter((directory) => isAbsolute(directory) && !isServed(directory))
    .join(delimiter);
}
