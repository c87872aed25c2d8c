import { parse, type ValueNode } from "@humanwhocodes/momoa";

/** The text of a member of a JSON document, exactly as it was written. Empty if there is none. */
export function rawMemberOf(json: string, path: readonly string[]): string {
  let node: ValueNode | undefined = parse(json).body;
  for (const key of path) {
    // Of two members with one name, JSON.parse keeps the last.
    const members: { name: unknown; value: ValueNode }[] = node?.type === "Object" ? node.members : [];
    node = members.findLast(({ name }) => (name as { value?: string }).value === key)?.value;
  }
  return node ? json.slice(node.loc.start.offset, node.loc.end.offset) : "";
}
