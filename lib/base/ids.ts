import { typeidUnboxed } from "typeid-js";

/** An id such as `run_01h2x…`. Ids of one prefix sort by creation time, so they also serve as cursors. */
export function newId(prefix: string): string {
  return typeidUnboxed(prefix);
}
