// Checks a tree that was worked by hand. The work is { cuts: [index], values: { index: text } }.

import { parseNumber, typedNumber } from "../../fraction.js";
import { underCuts } from "./tree.js";

const SIGNS = { "<=": "≤", "=<": "≤", "≤": "≤", ">=": "≥", "=>": "≥", "≥": "≥", "=": "", "": "" };

/** A value such as "<= -2" as { sign, number }, or null if it is not one. */
function readValue(text) {
  const [, sign, rest] = /^\s*(<=|=<|≤|>=|=>|≥|=|)(.*)$/s.exec(text);
  const number = typedNumber(rest);
  return number && { sign: SIGNS[sign], number };
}

/** What is wrong with the text in a node's box: the name of a sentence, or null. */
function faultIn(node, text) {
  const value = readValue(text);
  if (!value) return "value-unreadable";
  const isRightNumber = node.values.some((right) => parseNumber(right).equals(value.number));
  return isRightNumber && (!value.sign || value.sign === node.sign) ? null : "misvalued";
}

/**
 * The first slip in search order; or else the first gap; or else null, if all is right.
 * A gap never hides a slip that comes after it. Each is { word, node, text, isSlip }.
 */
export function firstFault({ nodes, steps }, { cuts = [], values = {} }) {
  const under = underCuts(nodes, cuts);
  const typedAt = (index) => (values[index] ?? "").trim();
  const slip = (word, node, text) => ({ word, node, text, isSlip: true });
  const hasWorkFrom = (start) => {
    return steps.slice(start).some((step) => {
      if (step.event === "leave") return typedAt(step.node);
      return step.cut?.some((index) => under[index]);
    });
  };
  const neverVisited = nodes.findIndex((node, index) => !node.values && typedAt(index));

  let gap = null;
  for (const [at, step] of steps.entries()) {
    if (under[step.node]) return slip("overcut", step.node);
    const isCutMissing = step.cut?.some((index) => !under[index]);
    if (isCutMissing && hasWorkFrom(at)) return slip("undercut", step.node, step.text);
    if (step.event !== "leave") continue;
    if (!typedAt(step.node)) {
      gap ??= { word: "unfilled", node: step.node, isSlip: false };
      continue;
    }
    const fault = faultIn(nodes[step.node], typedAt(step.node));
    const isSlip = fault === "misvalued";
    if (fault) return { word: fault, node: step.node, text: step.text, isSlip };
  }
  if (neverVisited >= 0) return slip("unvisited", neverVisited);
  return gap && !hasWorkFrom(0) ? { ...gap, word: "not-begun" } : gap;
}
