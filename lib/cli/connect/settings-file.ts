import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { AppError, messageOf } from "@/lib/base/errors";
import { PLAIN_ISSUES } from "@/lib/base/plain-issues";
import { fileText } from "@/lib/base/utf8";

const hookSchema = z.looseObject({ command: z.string().optional() });
const groupsSchema = z.array(z.looseObject({ hooks: z.array(hookSchema) }));
const settingsSchema = z.looseObject({ hooks: z.record(z.string(), groupsSchema).optional() });

type Settings = z.output<typeof settingsSchema>;
export type Hook = z.output<typeof hookSchema>;

type Group = z.output<typeof groupsSchema>[number];

const isOurs = ({ command = "" }: Hook): boolean => / hook (claude-code|codex) --(link|url) '/.test(command);

export const groupOf = (hook: Hook): Group => ({ matcher: "*", hooks: [hook] });

/** Codex trusts a hook by its position, so the groups of others stay where they are. */
function withHook(groups: Group[], ours: Hook | undefined): Group[] {
  const kept = groups.map((group) => ({ ...group, hooks: group.hooks.filter((hook) => !isOurs(hook)) }));
  const free = kept.findIndex(({ hooks }) => hooks.length === 0);
  if (ours) kept[free < 0 ? kept.length : free] = groupOf(ours);
  return kept.slice(0, kept.findLastIndex(({ hooks }) => hooks.length > 0) + 1);
}

export function readSettings(file: string): Settings {
  const text = existsSync(file) ? fileText(file, readFileSync(file)) : "";
  try {
    const settings: unknown = JSON.parse(text.trim() || "{}");
    settingsSchema.parse(settings, PLAIN_ISSUES);
    // The parsed copy would have its keys in another order.
    return settings as Settings;
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new AppError("invalid", `${file} was left as it is, because it could not be read: ${cause}`);
  }
}

/** Replaces Reins' hooks with these, by event, and leaves all else in the file alone. */
export function writeHooks(file: string, settings: Settings, ours: Record<string, Hook>): void {
  const events = [...new Set([...Object.keys(settings.hooks ?? {}), ...Object.keys(ours)])];
  const hooks = events.flatMap((event) => {
    const groups = withHook(settings.hooks?.[event] ?? [], ours[event]);
    return groups.length > 0 ? [[event, groups] as const] : [];
  });
  mkdirSync(dirname(file), { recursive: true });
  const changed = { ...settings, hooks: hooks.length > 0 ? Object.fromEntries(hooks) : undefined };
  replaceFile(file, `${JSON.stringify(changed, null, 2)}\n`);
}

/** Whole or not at all, since the file holds the user's own settings too. A link to it stays a link. */
function replaceFile(file: string, text: string): void {
  const exists = existsSync(file);
  const target = exists ? realpathSync(file) : file;
  const partial = `${target}.partial`;
  try {
    writeFileSync(partial, text, { flush: true, ...(exists && { mode: statSync(target).mode }) });
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}
