// Working a search by hand: the student taps the states in the order of their expansion.

import { button, element, say } from "../../page.js";
import { addRings } from "./marks.js";

const MOST_TAPS = 99;

/** What to say of an order, and the place of its first wrong state if it has one. */
function judgeOrder({ steps, isWhole }, order) {
  const place = order.findIndex((state, at) => state !== steps[at]?.state);
  if (place === steps.length) {
    const facts = { count: steps.length, state: order[place] };
    return { text: say(isWhole ? "search-over" : "search-paused", facts), standing: "wrong", place };
  }
  if (place >= 0) {
    const { whyNot, whyNotOther } = steps[place];
    const state = order[place];
    const text = new Map(whyNot).get(state) ?? whyNotOther.replaceAll("{state}", state);
    return { text, standing: "wrong", place };
  }
  if (order.length === steps.length) return { text: say("all-right"), standing: "right" };
  return { text: say(order.length ? "search-unfinished" : "search-not-begun"), standing: "" };
}

function addStateButtons(board, states, onTap) {
  for (const { name, at, half } of states) {
    const tap = board.place("button", "state-tap", at);
    tap.type = "button";
    const [width, height] = half.map((length) => 2 * length);
    tap.style.width = `${(100 * width) / board.size[0]}%`;
    tap.style.height = `${(100 * height) / board.size[1]}%`;
    tap.setAttribute("aria-label", say("expand-state", { state: name }));
    tap.addEventListener("click", () => onTap(name));
  }
}

export function tapOutOrder(board, search, work) {
  const order = () => work.get().order ?? [];
  const rings = addRings(board, search.states);
  const line = element("span");
  line.setAttribute("aria-live", "polite");
  addStateButtons(board, search.states, (state) => {
    work.set({ order: [...order(), state].slice(0, MOST_TAPS) });
  });
  const undo = button("undo", say("undo-state"), () => work.set({ order: order().slice(0, -1) }));
  const holder = element("p", "state-list tapped");
  holder.append(line, undo);
  board.panel.querySelector(".controls").before(holder);

  function draw() {
    for (const [state, ring] of rings) ring.dataset.role = order().includes(state) ? "expanded" : "";
    const chips = order().flatMap((state) => [element("span", "state-chip", state), " "]);
    line.replaceChildren(element("b", "", say("your-order")), " ", ...chips);
  }

  function check() {
    const { text, standing, place } = judgeOrder(search, order());
    draw();
    if (place !== undefined) {
      line.querySelectorAll(".state-chip")[place].classList.add("wrong");
      rings.get(order()[place]).dataset.role = "wrong";
    }
    return { text, standing };
  }

  return { draw, check };
}
