import { stringify } from "yaml";

/** A value as text to compare line by line: keys in order, and long texts on their own lines. */
export function comparableYaml(value: object | null | undefined): string {
  return value ? stringify(value, { sortMapEntries: true, lineWidth: 0, aliasDuplicateObjects: false }) : "";
}
