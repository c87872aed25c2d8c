import { MEMORY_LIMITS } from "@/lib/base/limits/memory";
import { processWide } from "@/lib/base/process-wide";
import { Room } from "@/lib/base/room";

const room = processWide("commit-room", () => new Room(MEMORY_LIMITS.commitsChars));

/** A commit holds its text several times over until the database answers, so large ones take turns. */
export function withRoomFor<Result>(
  workspaceId: string,
  chars: number,
  commit: () => Promise<Result>,
): Promise<Result> {
  if (chars < MEMORY_LIMITS.smallCommitChars) return commit();
  return room.take(workspaceId, chars).then((taken) => commit().finally(() => taken[Symbol.dispose]()));
}
