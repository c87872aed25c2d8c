import { styleText } from "node:util";
import { structuredPatch } from "diff";
import { bodyOf, ReinsError } from "@/lib/client/error";
import { connect } from "../client";
import { AppError, type FieldIssue } from "@/lib/base/errors";
import type { Applied } from "@/lib/configure/apply";
import type { Change } from "@/lib/catalog/change";
import { fillSecretVariables } from "@/lib/manifest/secret-variables";
import { comparableYaml } from "@/lib/catalog/yaml";
import { openManifest } from "../open-manifest";
import { printableLine } from "../printable";

const DIFF = { context: 2, maxEditLength: 5000 };
const COLOURS = { "+": "green", "-": "red" } as const;

function diffOf({ before, after }: Change): string[] {
  const patch = structuredPatch("", "", comparableYaml(before), comparableYaml(after), "", "", DIFF);
  const lines = patch?.hunks.flatMap((hunk, index) => (index > 0 ? [" ...", ...hunk.lines] : hunk.lines)) ?? [
    " (too much changed to show)",
  ];
  return lines.map((line) => {
    const shown = `  ${printableLine(line)}`;
    const sign = line.charAt(0);
    return sign === "+" || sign === "-" ? styleText(COLOURS[sign], shown) : shown;
  });
}

export function describeApplied({ dryRun, changes, held, unchecked = [], loosenings }: Applied): string {
  const made = changes.filter(({ action }) => action !== "unchanged");
  const lines = made.flatMap((change) => {
    const { kind, name, action, version } = change;
    const title = `${kind} ${name} ${dryRun ? "would be " : ""}${action}${version === undefined ? "" : ` (version ${version})`}`;
    return dryRun ? [styleText("bold", title), ...diffOf(change), ""] : [title];
  });
  const counts = `${made.length} ${dryRun ? "to change" : "changed"}, ${changes.length - made.length} unchanged.`;
  const notes = [
    ...held.map((id) => `tool ${printableLine(id)} is held back until someone accepts it on its connection's page`),
    ...unchecked.map(
      ({ connection, reason }) => `connection ${connection} keeps the tools that it had: ${printableLine(reason)}`,
    ),
    ...(loosenings.length > 0 ? ["It would wait for a second person:"] : []),
    ...loosenings.map((reason) => `  ${printableLine(reason)}`),
  ];
  return [...lines, ...notes, dryRun ? `${counts} Nothing was applied.` : counts].join("\n");
}

export async function apply(path: string, { dryRun = false }: { dryRun?: boolean }): Promise<void> {
  const { manifest, describe } = await openManifest(path);
  const refusal = (issues: FieldIssue[]): AppError =>
    new AppError("invalid", ["Nothing was applied.", ...issues.map(describe)].join("\n"));

  const unset = fillSecretVariables(manifest, new Map(Object.entries(process.env)));
  if (unset.length > 0) throw refusal(unset);
  const request = { params: { query: { dryRun: String(dryRun) } }, body: manifest };
  const answer = await connect()
    .api.POST("/apply", request)
    .catch((error: unknown) => {
      throw error instanceof ReinsError && error.issues?.length ? refusal(error.issues) : error;
    });
  console.log(describeApplied(bodyOf(answer) as Applied));
}
