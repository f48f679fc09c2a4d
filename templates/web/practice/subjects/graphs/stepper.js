// Stepping through a search: the states expanded, the path to the current one, and the frontier.

import { element, say } from "../../page.js";
import { addRings, addTrail } from "./marks.js";

function chip(text, isNew) {
  return element("span", isNew ? "state-chip new" : "state-chip", text);
}

function showFrontier(line, frontier) {
  const chips = frontier.map((entry) => chip(entry.text, entry.isNew));
  line.replaceChildren(element("b", "", say("frontier")), " ");
  line.append(...(chips.length ? chips.flatMap((one) => [one, " "]) : [say("frontier-empty")]));
}

export function stepThrough(board, { states, edges, steps }) {
  const showPath = addTrail(board, edges);
  const rings = addRings(board, states);
  const places = new Map(states.map(({ name, at }) => [name, at]));
  const [order, frontierLine] = [element("p", "state-list"), element("p", "state-list frontier")];
  board.panel.querySelector(".controls").before(frontierLine);
  board.panel.append(order);

  function show(count) {
    const taken = steps.slice(0, count);
    const step = taken.at(-1);
    const start = { state: steps[0].state, text: steps[0].state, isNew: true };
    const frontier = step?.frontier ?? [start];
    // Iterative deepening forgets what its earlier rounds expanded.
    const round = taken.slice(taken.findLastIndex((one) => one.isFirst));
    for (const ring of rings.values()) ring.dataset.role = "";
    for (const { state } of round) rings.get(state).dataset.role = "expanded";
    for (const { state } of frontier) rings.get(state).dataset.role = "waiting";
    if (step) rings.get(step.state).dataset.role = "current";
    showPath(step?.path ?? []);
    showFrontier(frontierLine, frontier);
    frontierLine.style.visibility = step?.isGoal ? "hidden" : ""; // the buttons must not jump
    order.hidden = !step;
    order.replaceChildren(element("b", "", say("expanded")), " ");
    order.append(taken.map((one) => one.state).join(", "));
    board.reveal(places.get((step ?? start).state));
    return step?.text ?? "";
  }

  return { count: steps.length, show };
}
