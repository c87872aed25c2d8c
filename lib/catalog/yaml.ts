import { stringify } from "yaml";

/** A value as text to compare line by line: keys in order, and long texts on their own lines. */
export function comparableYaml(value: object | null | undefined): string {
  return value ? stringify(value, { sortMapEntries: true, lineWidth: 0, aliasDuplicateObjects: false }) : "";
}

/** A manifest as a file. Its first line tells editors where the JSON Schema is. */
export function manifestYaml(manifest: object, reinsUrl: string): string {
  const yaml = stringify(manifest, { lineWidth: 0, aliasDuplicateObjects: false });
  return `# yaml-language-server: $schema=${reinsUrl}/api/v1/manifest/schema\n${yaml}`;
}
