import { INSTALL } from "@/lib/base/fair-share";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { processWide } from "@/lib/base/process-wide";

/** The reserve's size, as a part of the slots that are open to all. */
const RESERVE = 0.5;
/** A workspace may take from the reserve while it holds less than this part of what is left there. */
const PART_OF_RESERVE = 0.1;

/**
 * The runs that one process advances at once. Any workspace may fill all the open slots. A run in a slow model call
 * cannot be put aside, so beyond those is a reserve for workspaces that hold few, of which each leaves most to the next.
 */
export class RunSlots {
  private readonly size: number;
  private readonly held = new Map<string, number>();
  private total = 0;

  constructor(size: number) {
    this.size = size;
  }

  /** How many are free for any workspace. */
  get open(): number {
    return Math.max(0, this.size - this.total);
  }

  get reserved(): number {
    return Math.max(0, Math.floor(this.size * (1 + RESERVE)) - Math.max(this.size, this.total));
  }

  hasRoomFor(workspaceId: string): boolean {
    if (this.open > 0) return true;
    // A run whose workspace is not known yet may well be a greedy one's.
    return workspaceId !== INSTALL && (this.held.get(workspaceId) ?? 0) < this.reserved * PART_OF_RESERVE;
  }

  /** The workspaces that have their share. */
  sated(): string[] {
    return [...this.held.keys()].filter((workspaceId) => !this.hasRoomFor(workspaceId));
  }

  /** Takes a slot, whether or not there is room, until disposed of. */
  take(workspaceId: string): Disposable {
    this.count(workspaceId, 1);
    return { [Symbol.dispose]: () => this.count(workspaceId, -1) };
  }

  private count(workspaceId: string, by: number): void {
    const held = (this.held.get(workspaceId) ?? 0) + by;
    this.total += by;
    if (held > 0) this.held.set(workspaceId, held);
    else this.held.delete(workspaceId);
  }
}

export const webSlots = processWide("webSlots", () => new RunSlots(RUN_LIMITS.runsPerWebProcess));

/** Room for one more run in this web process, until disposed of. It is for a lease that is still on its way. */
export function takeRoom(workspaceId: string): Disposable | undefined {
  return webSlots.hasRoomFor(workspaceId) ? webSlots.take(workspaceId) : undefined;
}
