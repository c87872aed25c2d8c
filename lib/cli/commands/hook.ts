import { text } from "node:stream/consumers";
import { messageOf } from "@/lib/base/errors";
import { answerHook } from "../claude-code/hook";

/** Claude Code blocks a call on this exit code alone. On any other failure, the call goes ahead. */
const BLOCKING = 2;

export async function hook({ link }: { link: string }): Promise<void> {
  try {
    const output = await answerHook(link, await text(process.stdin));
    if (output) console.log(JSON.stringify(output));
  } catch (error) {
    console.error(`The Reins hook failed. ${messageOf(error)}`);
    process.exitCode = BLOCKING;
  }
}
