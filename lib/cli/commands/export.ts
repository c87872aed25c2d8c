import type { JsonObject } from "@/lib/base/json";
import { settings } from "@/lib/base/settings";
import { manifestYaml } from "@/lib/catalog/yaml";
import { callApi } from "../remote";

export async function exportWorkspace({
  json = false,
  placeholders = false,
}: {
  json?: boolean;
  placeholders?: boolean;
}): Promise<void> {
  const manifest = await callApi<JsonObject>("GET", `/manifest?placeholders=${placeholders}`);
  process.stdout.write(json ? `${JSON.stringify(manifest, null, 2)}\n` : manifestYaml(manifest, settings().url));
}
