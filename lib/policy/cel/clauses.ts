import type { ASTNode } from "@marcbachmann/cel-js";
import { POLICY_LIMITS } from "@/lib/base/limits/policy";
import { shorten } from "@/lib/base/text";
import type { Clause } from "../explanation";
import { bindingOf, chainOf, childrenOf, isComparison, nodesOf } from "./ast";
import type { Budget } from "./budget";
import { parseExpression } from "./parse";
import { sourceOf } from "./print";
import { asCondition, compileNode, type Variables } from "./run";

/** The operands whose values tell why a clause came out as it did. */
function operandsOf(node: ASTNode): ASTNode[] {
  if (node.op === "!_") return operandsOf(node.args);
  const isTest = isComparison(node) || (node.op === "rcall" && !bindingOf(node));
  return isTest ? childrenOf(node).filter((child) => nodesOf(child).some(({ op }) => op === "id")) : [];
}

function valuesOf(node: ASTNode, variables: Variables, budget: Budget): Clause["values"] {
  return operandsOf(node).flatMap((operand) => {
    const outcome = compileNode(operand)(variables, budget);
    if (!outcome.ok) return [];
    return [{ text: sourceOf(operand), value: shorten(JSON.stringify(outcome.value), POLICY_LIMITS.quotedChars) }];
  });
}

function clauseOf(node: ASTNode, variables: Variables, budget: Budget): Clause {
  const text = sourceOf(node);
  if (node.op === "&&" || node.op === "||") {
    const clauses = chainOf(node, node.op).map((part) => clauseOf(part, variables, budget));
    const [decisive, otherwise] = node.op === "&&" ? (["false", "true"] as const) : (["true", "false"] as const);
    const outcome = [decisive, "error" as const].find((each) => clauses.some((clause) => clause.outcome === each));
    return { text, outcome: outcome ?? otherwise, values: [], needs: node.op === "&&" ? "all" : "any", clauses };
  }
  const result = asCondition(compileNode(node)(variables, budget));
  const values = valuesOf(node, variables, budget);
  return result.ok
    ? { text, outcome: `${result.value}`, values }
    : { text, outcome: "error", error: result.error, values };
}

/** Evaluates every clause of a condition, including those that a verdict skips once it is settled. */
export function clausesOf(source: string, variables: Variables, budget: Budget): Clause {
  const parsed = parseExpression(source);
  if (parsed.problem) return { text: source, outcome: "error", error: parsed.problem.message, values: [] };
  return clauseOf(parsed.ast, variables, budget);
}
