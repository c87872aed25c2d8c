import { z } from "zod";
import { COMMAND_LIMITS, FOLDER_LIMITS } from "@/lib/base/limits/runners";
import type { Effect, ToolFacts } from "@/lib/policy/types";

const path = z.string().min(1).max(FOLDER_LIMITS.pathChars).describe("Relative to the folder, such as src/main.ts.");

interface FolderTool {
  description: string;
  effect: Effect;
  kind?: ToolFacts["kind"];
  summary: string;
  input: z.ZodType;
}

/** The server makes a folder connection's tools from these, and the runner checks arguments against them again. */
export const FOLDER_TOOLS = {
  read_file: {
    description: "Read a text file. Of a long file you get a part, and are told how to ask for the next.",
    effect: "read",
    kind: "file",
    summary: "Read {path}",
    input: z.strictObject({
      path,
      offset: z.number().int().min(1).optional().describe("The first line to read, counted from 1."),
      limit: z.number().int().min(1).optional().describe("How many lines to read."),
    }),
  },
  list_files: {
    description:
      'List what is in a directory and below it, nearest first. Use "." for the whole folder. Directories end in a slash, and those that git ignores are not opened.',
    effect: "read",
    kind: "file",
    summary: "List the files in {path}",
    input: z.strictObject({ path }),
  },
  search: {
    description: "Find the lines that match a regular expression, in all text files that git does not ignore.",
    effect: "read",
    summary: "Search the files for {pattern}",
    input: z.strictObject({
      pattern: z
        .string()
        .min(1)
        .max(FOLDER_LIMITS.patternChars)
        .describe("RE2 syntax. Begin with (?i) to ignore case."),
      path: path.optional().describe("Search only this file or directory."),
    }),
  },
  write_file: {
    description: "Create a file, or replace all of its content. Missing directories are made.",
    effect: "write",
    kind: "file",
    summary: "Write {path}",
    input: z.strictObject({ path, content: z.string() }),
  },
  edit_file: {
    description: "Replace one piece of text in a file. The file keeps its line endings.",
    effect: "write",
    kind: "file",
    summary: "Edit {path}",
    input: z.strictObject({
      path,
      old: z.string().min(1).describe("The exact text to replace. It must occur exactly once."),
      new: z.string().describe("What to put in its place."),
    }),
  },
  delete_file: {
    description: "Delete one file.",
    effect: "destructive",
    kind: "file",
    summary: "Delete {path}",
    input: z.strictObject({ path }),
  },
  shell: {
    description:
      "Run a bash command in the folder, and get its output and exit code. It runs in a sandbox with no network, and only changes to the folder last. Anything left running is stopped when the command ends.",
    effect: "destructive",
    kind: "shell",
    summary: "Run {command}",
    input: z.strictObject({
      command: z.string().min(1).max(COMMAND_LIMITS.commandChars),
      timeoutSeconds: z
        .number()
        .positive()
        .max(COMMAND_LIMITS.maxSeconds)
        .optional()
        .describe(`${COMMAND_LIMITS.defaultSeconds} unless given.`),
      network: z.boolean().optional().describe("Set only if the command needs the hosts that the runner allows."),
      unguarded: z
        .boolean()
        .optional()
        .describe("Set only if the command must change .git, as git commit does, or read a secret file such as .env."),
    }),
  },
} as const satisfies Record<string, FolderTool>;

export type FolderToolName = keyof typeof FOLDER_TOOLS;
export type FolderArguments<Name extends FolderToolName> = z.infer<(typeof FOLDER_TOOLS)[Name]["input"]>;
