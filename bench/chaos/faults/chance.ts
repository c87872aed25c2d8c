import type { ScriptedCall } from "@/testing/chat-format";
import { httpError, type Turn } from "@/testing/model-server";
import type { Dice } from "../dice";

const PROVIDER_FAULT_RATE = 0.04;
const TOOL_FAULT_RATE = 0.02;
const TOOL_FAULT = "tool link cut";

const PROVIDER_FAULTS: Record<string, (cutOff: ScriptedCall) => Turn> = {
  "provider 429": () => httpError(429, "Slow down.", { "retry-after": "1" }),
  "provider 500": () => httpError(500),
  "provider stall": () => ({ text: "Let me", breaks: "stall" }),
  // The call is whole and allowed, but its turn never ends, so it must not run.
  "provider cut stream": (cutOff) => ({ calls: [cutOff], breaks: "cut" }),
};

export const CHANCE_FAULTS = [...Object.keys(PROVIDER_FAULTS), TOOL_FAULT];

export type Chance = ReturnType<typeof chanceOf>;

/** The faults that strike single requests. The first requests get one each, so that no run is too short for them. */
export function chanceOf(dice: Dice, count: (fault: string) => void) {
  const names = Object.keys(PROVIDER_FAULTS);
  const owed = { provider: [...names], tool: [TOOL_FAULT] };
  const asked = new Map<string, number>();
  /** A request that is repeated gets another roll. */
  function roll(label: string): number {
    asked.set(label, (asked.get(label) ?? 0) + 1);
    return dice.roll(`${label} ${asked.get(label)}`);
  }
  return {
    roll,
    providerFault(label: string, cutOff: ScriptedCall): Turn | undefined {
      const name = owed.provider.pop() ?? names[Math.floor((roll(label) / PROVIDER_FAULT_RATE) * names.length)];
      if (name) count(name);
      return name && PROVIDER_FAULTS[name]?.(cutOff);
    },
    cutsTool(label: string): boolean {
      const cuts = owed.tool.pop() !== undefined || roll(label) < TOOL_FAULT_RATE;
      if (cuts) count(TOOL_FAULT);
      return cuts;
    },
  };
}
