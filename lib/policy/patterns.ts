/** Whether a pattern covers a tool. `*` stands for any run of characters, dots included. */
export function matchesTool(pattern: string, toolId: string): boolean {
  if (!pattern.includes("*")) return pattern === toolId;
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop() ?? "";
  if (!toolId.startsWith(first) || !toolId.endsWith(last)) return false;
  let position = first.length;
  for (const part of middle) {
    const found = toolId.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return position <= toolId.length - last.length;
}

export function matchesAny(patterns: readonly string[], toolId: string): boolean {
  return patterns.some((pattern) => matchesTool(pattern, toolId));
}
