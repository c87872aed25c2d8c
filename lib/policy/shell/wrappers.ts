/** What a program that exists to run another one would run. */
export type Wrapped = { words: string[] } | { script: string } | "unknown";

const SHELLS = new Set(["sh", "bash", "dash", "zsh", "ksh", "ash", "fish"]);

/** Each runs the words after it, once its options and this many operands are past. */
const PREFIXES = new Map([
  ...["sudo", "doas", "env", "nohup", "nice", "time", "command", "builtin", "exec", "setsid", "stdbuf", "busybox"].map(
    (name): [string, number] => [name, 0],
  ),
  ["timeout", 1],
]);

/** These run text that is put together at run time, or change what a later name means. */
const OPAQUE = new Set(
  "eval source . xargs parallel watch su chroot nsenter unshare flock ionice taskset strace script trap alias hash enable".split(
    " ",
  ),
);

const FIND_ACTIONS = new Set(["-exec", "-execdir", "-ok", "-okdir"]);

export function baseName(program: string): string {
  return program.slice(program.lastIndexOf("/") + 1);
}

/** Undefined for an ordinary program. Options differ from one wrapper to the next, so any option means `unknown`. */
export function wrappedBy(program: string, args: readonly string[]): Wrapped | undefined {
  const name = baseName(program);
  if (OPAQUE.has(name)) return "unknown";
  if (name === "find") return args.some((arg) => FIND_ACTIONS.has(arg)) ? "unknown" : undefined;
  const [first, second] = args;
  if (SHELLS.has(name)) {
    if (first === undefined || first === "-" || first.startsWith("/dev/")) return "unknown";
    if (!/^[-+]/.test(first)) return undefined;
    return /^-[elux]*c$/.test(first) && second !== undefined && !/^[-+]/.test(second) ? { script: second } : "unknown";
  }
  const operands = PREFIXES.get(name);
  if (operands === undefined || (name === "command" && first === "-v")) return undefined;
  const start = args.findIndex((arg, index) => index >= operands && !/^\w+=/.test(arg));
  if (start < 0) return undefined;
  return args.slice(0, start + 1).some((arg) => arg.startsWith("-")) ? "unknown" : { words: args.slice(start) };
}
