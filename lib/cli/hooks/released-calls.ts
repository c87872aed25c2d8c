import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { GatewayCalls } from "@/lib/client/gateway-calls";
import { keep, readKept } from "./link";

interface Result {
  status: "succeeded" | "failed";
  text: string;
}

interface Released {
  invocationId: string;
  result?: Result;
  givenUp?: true;
}

const ENDING = ".call";

/** A session's calls that Reins has released and not yet heard of. Each hook is a process of its own, so these are files. */
export class ReleasedCalls {
  readonly #tools: GatewayCalls;
  readonly #folder: string;

  constructor(tools: GatewayCalls, folder: string) {
    this.#tools = tools;
    this.#folder = folder;
  }

  add(toolUseId: string, invocationId: string): void {
    keep(this.#fileOf(toolUseId), { invocationId });
  }

  /** Reports a call's first result. It is kept until Reins has it, so that a later hook cannot report another. */
  async settle(toolUseId: string, given: Result): Promise<undefined> {
    const file = this.#fileOf(toolUseId);
    const call = readKept<Released>(file);
    if (!call) return;
    const { invocationId, result = given } = call;
    try {
      keep(file, { invocationId, result });
    } catch {
      // A full disk is no reason not to tell Reins.
    }
    await this.#report(file, invocationId, result);
    // Reins answers, so it can have those that earlier hooks could not deliver.
    await this.#reportKept().catch(() => undefined);
  }

  async #reportKept(): Promise<void> {
    for (const file of this.#files()) {
      const call = readKept<Released>(file);
      if (call?.result) await this.#report(file, call.invocationId, call.result);
    }
  }

  async #report(file: string, invocationId: string, { status, text }: Result): Promise<void> {
    await this.#tools.report(invocationId, status, text);
    rmSync(file, { force: true });
  }

  #files(): string[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    return names.filter((name) => name.endsWith(ENDING)).map((name) => join(this.#folder, name));
  }

  /** Tells Reins not to wait for those that are left. A result that comes later still settles its call. */
  async giveUp(reason: string): Promise<void> {
    for (const file of this.#files()) {
      const call = readKept<Released>(file);
      if (!call || call.givenUp) continue;
      await this.#tools.report(call.invocationId, call.result?.status ?? "unreported", call.result?.text ?? reason);
      if (call.result) rmSync(file, { force: true });
      else keep(file, { ...call, givenUp: true });
    }
  }

  #fileOf(toolUseId: string): string {
    return join(this.#folder, encodeURIComponent(toolUseId) + ENDING);
  }
}
