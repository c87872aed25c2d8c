import type { Command } from "commander";
import { isAppError } from "@/lib/base/errors";
import { ReinsError } from "@/lib/client/error";
import { followParent } from "./follow-parent";
import { interruptedWith } from "./interruption";

export async function runProgram(program: Command): Promise<void> {
  followParent();
  try {
    await program.parseAsync();
  } catch (error) {
    const interrupted = interruptedWith();
    if (interrupted) {
      console.error("reins: Interrupted. It is safe to run the command again.");
      process.exit(interrupted);
    }
    console.error(isAppError(error) || error instanceof ReinsError ? `reins: ${error.message}` : error);
    process.exit(1);
  }
}
