import { parseInput } from "@/lib/base/errors";
import { writeWhenThereIsRoom } from "@/lib/base/full-disk";
import type { Folder } from "../folder/confine";
import { FOLDER_TOOLS, type FolderToolName } from "../folder/definitions";
import { type FolderCall, performInFolder } from "../folder-tools";
import { PREVIEW_TOOL, nameInConnection, previewArgumentsSchema } from "../runner/previews";
import type { RunnerResult } from "../runner/protocol";
import type { MountedCopy } from "../shell/copy-mounts";
import { withNote } from "../shell/run-program";
import type { Shell } from "../shell/shell";
import { lastCommandAfter } from "./last-command";
import { isUnderMount, mountsInTheWay } from "./layers";
import type { WorkingCopy } from "./working-copy";

export interface Workbench {
  shell: Shell;
  /** Whether this system can lay overlays. It is tried with these mounts, once. */
  canOverlay(copy: MountedCopy): Promise<boolean>;
}

export type CopyCall = FolderCall & { name: string; guarded: boolean; runId: string };

const isRead = (name: string): boolean => FOLDER_TOOLS[name as FolderToolName]?.effect === "read";

async function folderFor(copy: WorkingCopy, bench: Workbench, call: CopyCall): Promise<Folder> {
  const { source } = copy;
  const { guarded } = call;
  const root = await copy.open(call.runId);
  const paths = copy.state?.mounts ?? [];
  const previewed = call.name === PREVIEW_TOOL ? parseInput(previewArgumentsSchema, call.arguments) : undefined;
  const name = previewed ? nameInConnection(previewed.tool) : call.name;
  const { path } = previewed?.arguments ?? call.arguments;
  if (typeof path === "string" && isUnderMount(paths, path)) {
    if (isRead(name)) return { root: copy.layers.rootFor(path), guarded };
    throw new Error(`${path} is git's own or ignored by git, so a change to it would never be applied.`);
  }
  const mounts = call.name === "shell" ? copy.layers.mounts(root, paths) : [];
  const readOnly = mounts.some(({ layer }) => layer) && !(await bench.canOverlay({ root, source, mounts }));
  return {
    root,
    guarded,
    copyOf: { source, mounts: readOnly ? mounts.map((mount) => ({ path: mount.path })) : mounts },
  };
}

/** A mount can be emptied but not removed, so it makes way for a command that wants it gone. */
async function makeWay(copy: WorkingCopy, { copyOf }: Folder, { text }: RunnerResult): Promise<string | undefined> {
  const paths = mountsInTheWay(copyOf?.mounts ?? [], text);
  if (paths.length === 0) return undefined;
  copy.update({ mounts: copy.state?.mounts.filter((path) => !paths.includes(path)) });
  for (const path of paths) await copy.layers.remove(path);
  return `${paths.join(", ")} could not be removed while mounted from the real folder, and is now an ordinary empty directory. Run the command again.`;
}

/** Carries out a file tool, a command or the preview of one, on a session's copy. */
export async function workInCopy(copy: WorkingCopy, bench: Workbench, call: CopyCall): Promise<RunnerResult> {
  const { name } = call;
  const folder = await folderFor(copy, bench, call);
  const result = await performInFolder(folder, bench.shell, name, call);
  if (name === PREVIEW_TOOL) return result;

  const { command } = call.arguments;
  const ran = name === "shell" && typeof command === "string" ? command : undefined;
  const lastCommand = lastCommandAfter(copy.state?.lastCommand, ran, result);
  if (!isRead(name)) await writeWhenThereIsRoom(() => copy.update({ lastCommand }), call.signal);
  const notes = [
    ran && (await makeWay(copy, folder, result)),
    ran &&
      result.status === "failed" &&
      /\.git\/.{0,1000}(Read-only file system|not permitted)/.test(result.text) &&
      "In a working copy no call can change .git. Leave your work uncommitted: it is reviewed when you are done.",
    copy.takeNotice(),
  ].filter((note) => typeof note === "string");
  return {
    ...result,
    text: notes.reduce(withNote, result.text),
    source: { ...(result.source?.kind === "runner" && result.source), kind: "runner", workingCopy: true },
  };
}
