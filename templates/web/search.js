/* The two tools on a tree. Both only replay steps that were computed when the set was made.
   These scripts are joined onto one line, so every statement ends in a semicolon and no comment
   starts with two slashes. */
"use strict";

const PIXELS_PER_POINT = 1.25;
const LEAST_ZOOM = { figure: 0.6, board: 0.7 };

function say(name, facts = {}) {
  const pattern = document.querySelector(`#words [data-word="${name}"]`).textContent;
  return pattern.replace(/\{(\w+)\}/g, (whole, key) => facts[key] ?? whole);
}

/* An exact number as [numerator, denominator], or null. */
function fraction(text) {
  const tidy = text.trim().replace(/^[−–]/, "-");
  const match = /^([-+]?)(?:(\d+)\/(\d+)|(?=\.?\d)(\d*)\.?(\d*))$/.exec(tidy);
  if (!match) return null;
  const [, sign, top, bottom, whole, decimals] = match;
  const parts = top
    ? [BigInt(top), BigInt(bottom)]
    : [BigInt(whole + decimals), 10n ** BigInt(decimals.length)];
  return parts[1] ? [sign === "-" ? -parts[0] : parts[0], parts[1]] : null;
}

function isBetween(number, low, high) {
  const atMost = (one, other) => one[0] * other[1] <= other[0] * one[1];
  return atMost(fraction(low), number) && atMost(number, fraction(high));
}

/* A tree that nearly fits is shrunk. Any other keeps its size, with a line to say that it scrolls. */
function fitWidth(tree, width, leastZoom) {
  const frame = tree.parentElement;
  const hint = Object.assign(document.createElement("p"), { className: "swipe soft", hidden: true });
  hint.textContent = say("swipe");
  frame.after(hint);
  const fit = () => {
    const share = (frame.clientWidth - 4) / width;
    tree.style.zoom = share >= leastZoom && share < 1 ? share : "";
    hint.hidden = frame.scrollWidth <= frame.clientWidth + 4;
  };
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(frame);
}

function makeBoard(tool, search) {
  const board = tool.querySelector(".board");
  board.append(tool.closest("section").querySelector("template").content.cloneNode(true));
  board.firstElementChild.setAttribute("aria-hidden", "true");
  board.style.width = `${search.size[0] * PIXELS_PER_POINT}px`;
  fitWidth(board, search.size[0] * PIXELS_PER_POINT, LEAST_ZOOM.board);
  return {
    place(tag, className, [x, y]) {
      const element = board.appendChild(document.createElement(tag));
      element.className = className;
      element.style.left = `${x * PIXELS_PER_POINT}px`;
      element.style.top = `${y * PIXELS_PER_POINT}px`;
      return element;
    },
    centre(index) {
      const frame = board.parentElement;
      frame.scrollLeft = search.nodes[index].at[0] * PIXELS_PER_POINT - frame.clientWidth / 2;
    },
  };
}

/* For each node, whether it or an ancestor is cut. Parents come before their children. */
function underCuts(nodes, isCut) {
  const under = [];
  nodes.forEach((node, index) => under.push(index > 0 && (isCut(index) || under[node.parent])));
  return under;
}

function setUpStepper(tool, search) {
  const { nodes, steps } = search;
  const board = makeBoard(tool, search);
  const slider = tool.querySelector("input");
  const marks = nodes.map((node) => ({
    halo: board.place("span", "halo", node.at),
    label: board.place("span", "label", node.at),
    cross: node.edge && board.place("span", "cross", node.edge),
  }));

  function show(count) {
    slider.value = count;
    const done = steps.slice(0, slider.valueAsNumber);
    const last = done.at(-1);
    const cut = new Set(done.flatMap((step) => step.cut ?? []));
    const skipped = underCuts(nodes, (index) => cut.has(index));
    marks.forEach(({ halo, label, cross }, index) => {
      const own = done.filter((step) => step.node === index).reverse();
      const value = document.createElement("b");
      value.textContent = own.find((step) => step.label)?.label ?? "";
      label.replaceChildren(value, own.find((step) => step.window)?.window ?? "");
      halo.classList.toggle("current", last?.node === index);
      halo.classList.toggle("skipped", skipped[index]);
      cross?.classList.toggle("on", cut.has(index));
    });
    tool.querySelector(".told").textContent = last
      ? say("step", { step: done.length, count: steps.length, text: last.text })
      : say("start");
    board.centre(last?.node ?? 0);
  }

  slider.max = steps.length;
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  tool.querySelector(".back").addEventListener("click", () => show(slider.valueAsNumber - 1));
  tool.querySelector(".next").addEventListener("click", () => show(slider.valueAsNumber + 1));
  tool.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && event.target.tagName === "BUTTON") show(slider.valueAsNumber + move);
  });
  show(0);
}

/* A node that stopped early may be given its bound, with or without the sign. */
function acceptsValue(node, text) {
  const [, written, rest] = /^\s*(<=|=<|≤|>=|=>|≥|)(.*)$/.exec(text);
  const sign = !written ? "" : /[<≤]/.test(written) ? "≤" : "≥";
  const number = fraction(rest);
  if (!number || (sign && sign !== node.sign)) return false;
  const far = (sign && node.limit) || node.value;
  return sign === "≥" ? isBetween(number, far, node.value) : isBetween(number, node.value, far);
}

/* The first step, in search order, at which the student's working differs: [word, node, text]. */
function firstSlip({ nodes, steps }, work) {
  const under = underCuts(nodes, (index) => work.cuts.includes(index));
  for (const step of steps) {
    const typed = work.values[step.node] ?? "";
    if (under[step.node]) return ["overcut", step.node];
    if (step.cut?.some((index) => !under[index])) return ["undercut", step.node, step.text];
    if (step.event === "leave" && !typed.trim()) return ["unfilled", step.node];
    if (step.event === "leave" && !acceptsValue(nodes[step.node], typed)) {
      return ["misvalued", step.node, step.text];
    }
  }
  const extra = nodes.findIndex((node, index) => !node.value && work.values[index]?.trim());
  return extra < 0 ? null : ["unvisited", extra];
}

function setUpByHand(tool, search, work, save) {
  const { nodes } = search;
  const board = makeBoard(tool, search);
  const parts = nodes.map((node, index) => {
    const halo = board.place("span", "halo", node.at);
    const branch = search.pruning && node.edge && board.place("button", "branch", node.edge);
    const box = node.inner && board.place("input", "value", node.at);
    if (branch) {
      branch.ariaLabel = say("cut-to", { parent: nodes[node.parent].name, node: node.name });
      branch.addEventListener("click", () => {
        const rest = work.cuts.filter((other) => other !== index);
        work.cuts = rest.length < work.cuts.length ? rest : [...rest, index];
        changed();
      });
    }
    if (box) {
      Object.assign(box, { ariaLabel: say("value-of", { node: node.name }), maxLength: 12 });
      box.addEventListener("input", () => {
        work.values[index] = box.value;
        changed();
      });
    }
    return { halo, branch, box };
  });

  function show(slip, words) {
    const under = underCuts(nodes, (index) => work.cuts.includes(index));
    parts.forEach(({ halo, branch, box }, index) => {
      halo.classList.toggle("skipped", under[index]);
      halo.classList.toggle("current", slip?.[1] === index);
      if (branch) branch.setAttribute("aria-pressed", work.cuts.includes(index));
      if (box && box.value !== (work.values[index] ?? "")) box.value = work.values[index] ?? "";
    });
    tool.querySelector(".told").textContent = words;
  }

  function changed() {
    save();
    show(null, "");
  }

  tool.querySelector(".check").addEventListener("click", () => {
    const slip = firstSlip(search, work);
    show(slip, slip ? say(slip[0], { node: nodes[slip[1]].name, text: slip[2] }) : say("all-right"));
    if (slip) board.centre(slip[1]);
  });
  tool.querySelector(".clear").addEventListener("click", () => {
    Object.assign(work, { cuts: [], values: {} });
    changed();
  });
  show(null, "");
}
