// The controls of the two tools under a question. What they show comes from the subject's own
// script in `subjects/`; docs/architecture.md describes what that must export.

import { Board } from "./board.js";
import { confirmThen } from "./confirm.js";
import { CAN_UNPACK, unpack } from "./packing.js";
import { say, setText } from "./page.js";
import { load, redraw, save } from "./store.js";

/** Scroll as little as will show a tool's sentence, its buttons and, above all, its picture. */
function bringIntoView(panel) {
  for (const part of [".told", ".controls", ".scroll"]) {
    panel.querySelector(part)?.scrollIntoView({ block: "nearest" });
  }
}

export function startStepper(panel, question, search, subject) {
  const stepper = subject.stepper(new Board(panel), search);
  const slider = panel.querySelector('input[type="range"]');
  const [back, next] = [panel.querySelector(".back"), panel.querySelector(".next")];
  const name = `${question.id}/stepper`;
  let shown = null;

  function moveTo(step) {
    save(name, { step: Math.max(0, Math.min(stepper.count, step)) });
    panel.querySelector(".told").scrollIntoView({ block: "nearest" });
  }

  slider.max = stepper.count;
  slider.addEventListener("input", () => moveTo(slider.valueAsNumber));
  back.addEventListener("click", () => moveTo(shown - 1));
  next.addEventListener("click", () => moveTo(shown + 1));
  panel.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && event.target.matches("button, summary")) moveTo(shown + move);
  });
  return () => {
    const { step = 0 } = load(name);
    if (step === shown) return;
    shown = step;
    slider.value = step;
    const text = stepper.show(step);
    const told = step ? say("step", { step, count: stepper.count, text }) : say("start");
    setText(panel.querySelector(".told"), told);
    back.setAttribute("aria-disabled", step === 0);
    next.setAttribute("aria-disabled", step === stepper.count);
  };
}

function startByHand(panel, question, search, subject) {
  const name = `${question.id}/by-hand`;
  const work = {
    get: () => load(name).work ?? {},
    set: (changed) => save(name, { work: changed }),
  };
  const tool = subject.byHand(new Board(panel), search, work);
  const told = panel.querySelector(".told");
  let drawn = null;

  function tell(text, standing = "") {
    setText(told, text);
    told.className = `told ${standing}`;
  }

  function check(isByKeyboard) {
    const { text, standing, next } = tool.check();
    tell(text, standing);
    if (isByKeyboard) next?.focus();
    else told.scrollIntoView({ block: "nearest" });
  }

  panel.querySelector(".check").addEventListener("click", () => check(false));
  panel.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) check(true);
  });
  panel.querySelector(".clear").addEventListener("click", () => {
    confirmThen("clear", {}, () => work.set({}));
  });
  return () => {
    const now = JSON.stringify(work.get());
    if (now === drawn) return;
    drawn = now;
    tool.draw();
    tell("");
  };
}

/** Start each tool when it is first opened. Returns a function that redraws those started. */
export function addTools(section, question, subject) {
  const started = [];
  const tools = [
    [".by-hand", subject?.byHand, startByHand],
    [".stepper", subject?.stepper, startStepper],
  ];
  for (const [selector, isOffered, start] of tools) {
    const panel = section.querySelector(selector);
    if (!panel) continue;
    panel.hidden = !(isOffered && CAN_UNPACK);
    let starting = null;
    const onToggle = async () => {
      if (!panel.open) return;
      starting ??= unpack(question.search).then((search) => {
        started.push(start(panel, question, search, subject));
        redraw();
      });
      await starting;
      bringIntoView(panel);
    };
    panel.addEventListener("toggle", onToggle);
    onToggle();
  }
  return () => started.forEach((draw) => draw());
}
