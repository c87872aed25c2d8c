import { TypeID } from "typeid-js";
import { clock } from "./clock";
import { processWide } from "./process-wide";

const IDS_PER_MS = 0x1000;
/** After a greater step back, agreeing with other processes matters more than following this one's last id. */
const SMALL_STEP_MS = 1000;

const last = processWide("ids", () => ({ ms: 0, count: 0 }));

const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, "0");

/** A UUID of version 7, with a counter for those of one millisecond. Libraries would take the machine's time. */
function orderedUuid(): string {
  const now = clock.now();
  if (now > last.ms || now < last.ms - SMALL_STEP_MS) Object.assign(last, { ms: now, count: 0 });
  else if (++last.count === IDS_PER_MS) Object.assign(last, { ms: last.ms + 1, count: 0 });
  const time = hex(last.ms, 12);
  return `${time.slice(0, 8)}-${time.slice(8)}-7${hex(last.count, 3)}${crypto.randomUUID().slice(18)}`;
}

/** An id such as `run_01h2x…`. Ids of one prefix sort by creation time, so they also serve as cursors. */
export function newId(prefix: string): string {
  return TypeID.fromUUID(prefix, orderedUuid()).toString();
}
