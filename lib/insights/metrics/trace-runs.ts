import { METRICS_LIMITS } from "@/lib/base/limits/metrics";
import { currentAuthority } from "@/lib/authority/authority";
import { setting } from "@/lib/base/settings";
import { db } from "@/lib/db/client";
import type { Job } from "@/lib/db/jobs";
import { statement } from "@/lib/db/sql";
import { type EventStub, eventsOfStubs, STUB_COLUMNS } from "@/lib/journal/large-payloads";
import { foldJournal } from "@/lib/state/fold";
import { spansOf } from "./spans";

const selectStubs = statement<EventStub>(`SELECT ${STUB_COLUMNS} FROM "Event" WHERE "journalId" = $1 ORDER BY seq`);

/** Spans are made from the journals of ended runs, so they cost a run nothing and no restart leaves a hole in them. */
export const traceRunsJob: Job<{ runIds: string[] }> = {
  name: "trace-runs",
  retries: METRICS_LIMITS.traceRetries,
  async run({ runIds }, { signal }) {
    if (setting("REINS_TRACES") === "off") return;
    await using sender = (await import("./otlp")).openSpanSender();
    const runs = await db().run.findMany({
      where: { id: { in: runIds } },
      select: { id: true, workspaceId: true, lineage: true },
    });
    for (const { id, workspaceId, lineage } of runs) {
      signal.throwIfAborted();
      const events = await eventsOfStubs(workspaceId, id, await selectStubs([id]));
      if (!events) continue;
      const { providers } = await currentAuthority(workspaceId);
      await sender.add(
        lineage[0] ?? id,
        workspaceId,
        spansOf(foldJournal(id, events), events, (name) => providers.get(name)?.kind),
      );
    }
    await sender.flush();
  },
};
