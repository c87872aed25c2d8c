import { type ASTNode, serialize } from "@marcbachmann/cel-js";

/** The source of one part of an expression, as it was written if that stands alone. */
export function sourceOf(node: ASTNode): string {
  const written = node.input.slice(node.start, node.end);
  // A node's range leaves out the parentheses around its first and last operands.
  const bare = written.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/g, "");
  let depth = 0;
  for (const character of bare) {
    if (character === "(") depth += 1;
    if (character === ")" && --depth < 0) break;
  }
  return depth === 0 ? written : serialize(node);
}
