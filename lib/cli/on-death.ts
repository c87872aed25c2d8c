import { spawn } from "node:child_process";
import type { Socket } from "node:net";

export interface Cleanup extends Disposable {
  /** A program that has this as its standard input delays the cleanup until it has ended too. */
  line: Socket;
}

/**
 * Runs a shell script if this process dies, even of SIGKILL, before it has disposed of the result. A shell in a session
 * of its own waits for that, which it sees as the end of its input. `args` are the script's `$1`, `$2` and so on.
 */
export function onDeath(script: string, args: string[], user?: { uid: number; gid: number }): Cleanup {
  const shell = spawn("/bin/sh", ["-c", `read -r dismissed && exit; ${script}`, "reins-cleanup", ...args], {
    ...user,
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  shell.on("error", () => undefined).unref();
  const line = (shell.stdin as Socket).on("error", () => undefined).unref();
  return {
    line,
    [Symbol.dispose](): void {
      if (line.writable) line.end("\n");
    },
  };
}
