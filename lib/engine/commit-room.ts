import { MEMORY_LIMITS } from "@/lib/base/limits/memory";
import { processWide } from "@/lib/base/process-wide";
import { Room } from "@/lib/base/room";
import { inOnePiece } from "@/lib/base/turns";

/** Masking, hashing and sending this much keeps the event loop for tens of milliseconds. */
const LONG_COMMIT_CHARS = 1_000_000;

const room = processWide("commit-room", () => new Room(MEMORY_LIMITS.commitsChars));

/** A commit holds its text several times over until the database answers, so large ones take turns. */
export function withRoomFor<Result>(
  workspaceId: string,
  chars: number,
  commit: () => Promise<Result>,
): Promise<Result> {
  if (chars < MEMORY_LIMITS.smallCommitChars) return commit();
  const paced = chars < LONG_COMMIT_CHARS ? commit : (): Promise<Result> => inOnePiece(commit);
  return room.take(workspaceId, chars).then((taken) => paced().finally(() => taken[Symbol.dispose]()));
}
