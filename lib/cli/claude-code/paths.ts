import { homedir } from "node:os";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { realPath } from "@/lib/environments/local/real-path";

type Input = Record<string, unknown>;

/** The parameter in which each of Claude Code's file tools takes its path. */
const PATH_PARAMETERS = new Map([
  ["Read", "file_path"],
  ["Write", "file_path"],
  ["Edit", "file_path"],
  ["NotebookEdit", "notebook_path"],
  ["Glob", "path"],
  ["Grep", "path"],
]);

export interface Place {
  project: string;
  cwd: string;
}

/** Gives rules `path` as the folder tools do: links resolved, and relative to the project. Outside it, it is absolute. */
export function toArguments(tool: string, input: Input, { project, cwd }: Place): Input {
  const parameter = PATH_PARAMETERS.get(tool);
  if (!parameter) return input;
  const { [parameter]: given = ".", ...rest } = input;
  if (typeof given !== "string") throw new Error(`${parameter} is not a path.`);
  // Claude Code reads a leading ~ as the home folder, which is no part of the project.
  if (/^~([/\\]|$)/.test(given)) return { ...rest, path: toPosix(realPath(join(homedir(), given.slice(1)))) };
  const real = realPath(resolve(cwd, given));
  const inside = relative(realPath(project), real);
  const outside = isAbsolute(inside) || inside.split(sep)[0] === "..";
  return { ...rest, path: toPosix(outside ? real : inside || ".") };
}

function toPosix(path: string): string {
  return path.split(sep).join("/");
}

/** The other way, for arguments that a person has edited. */
export function toInput(tool: string, args: Input, { project }: Place): Input {
  const parameter = PATH_PARAMETERS.get(tool);
  const { path, ...rest } = args;
  return parameter && typeof path === "string" ? { ...rest, [parameter]: resolve(project, path) } : args;
}
