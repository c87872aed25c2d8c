import { createPublicKey } from "node:crypto";
import { writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { launch } from "@/testing/command";
import { publicHexOf } from "@/lib/audit/log/statements";
import { verifyExport } from "@/lib/audit/verify/verify-export";
import type { Deployment } from "../support/deployment";

const PROGRESS_EVERY = 1000;

/** The whole period's export goes through `reins verify`, and each job's own through the same verifier. */
export async function faultyExports(deployment: Deployment, onProgress?: (line: string) => void): Promise<string[]> {
  const { api, dataDir, web, token, sql } = deployment;
  const [pem, keyFile, file] = [
    await api.text("GET", "/audit/key"),
    join(dataDir, "key.pem"),
    join(dataDir, "all.jsonl"),
  ];
  writeFileSync(keyFile, pem);
  const { body } = await fetch(`${web.url}/api/v1/audit/export`, { headers: { authorization: `Bearer ${token}` } });
  await writeFile(file, body ?? "");
  const whole = launch(["verify", file, "--key", keyFile]).ended;

  const key = publicHexOf(createPublicKey(pem));
  const runs = await sql<{ id: string; title: string }>(
    `SELECT id, title FROM "Run" WHERE "parentId" IS NULL AND origin <> 'handoff'`,
  );
  const faults = await pLimit(4).map(runs, async ({ id, title }, i) => {
    if (i % PROGRESS_EVERY === 0) onProgress?.(`${i} of ${runs.length} exports verified`);
    const result = await verifyExport([(await api.insist("GET", `/runs/${id}/export`)).text], { key });
    return result.holds ? [] : `${id} ${title}: ${result.message}`;
  });
  const { code, output } = await whole;
  return [...(code === 0 ? [] : [output]), ...faults.flat()];
}
