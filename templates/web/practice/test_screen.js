// A mock test's screen, after GATE's: instructions, the clock, the three buttons and Submit.

import { confirmThen } from "./confirm.js";
import { isMiss, isWritten, judge } from "./marks.js";
import { SUMMARY, currentQuestion, goTo, turnPage } from "./navigation.js";
import { control, say, set, setText } from "./page.js";
import { testStates } from "./palette.js";
import { load, save, saveQuietly } from "./store.js";
import {
  MINUTE,
  clockText,
  isTestRunning,
  startClock,
  stopClock,
  testPhase,
  timeLeft,
} from "./test_clock.js";

const TICK_MS = 250;
const LAST_MINUTES_MS = 5 * MINUTE;

/** Make what is in each form its answer for good. What cannot be read counts as a blank. */
function submit() {
  if (!isTestRunning()) return;
  for (const question of set.questions.filter((one) => !isWritten(one))) {
    const { draft = "" } = load(question.id);
    const misses = isMiss(judge(question, draft).standing) ? 1 : 0;
    saveQuietly(question.id, { first: draft, last: draft, misses });
  }
  stopClock();
  document.querySelector("dialog[open]")?.close();
  goTo(SUMMARY);
}

function askToSubmit() {
  const states = testStates();
  const count = (...wanted) => states.filter((state) => wanted.includes(state)).length;
  const facts = {
    answered: count("answered", "answered-marked"),
    marked: count("marked", "answered-marked"),
    count: states.length,
    time: clockText(timeLeft()),
  };
  confirmThen("submit", facts, submit);
}

/** The buttons under a question. `currentCard` gives the card that is showing. */
function makeActions(currentCard) {
  const actions = control("test-actions");

  function moveOn(isMarked) {
    const { id } = currentQuestion();
    if (load(id).draft?.trim() && !currentCard().isReadable()) return;
    saveQuietly(id, { isMarked });
    turnPage(1);
  }

  actions.querySelector(".review").addEventListener("click", () => moveOn(true));
  actions.querySelector(".save").addEventListener("click", () => moveOn(false));
  actions.querySelector(".erase").addEventListener("click", () => {
    save(currentQuestion().id, { draft: "", isOnPaper: false });
  });
  actions.querySelector("input").addEventListener("input", ({ target }) => {
    save(currentQuestion().id, { isOnPaper: target.checked });
  });
  // Enter in an answer box.
  document.addEventListener("submit", () => {
    if (isTestRunning()) moveOn(false);
  });
  return actions;
}

/** Add the test's controls to the page. Returns a function that redraws them. */
export function startTestScreen(currentCard) {
  const [instructions, bar, legend] = ["test-start", "test-bar", "test-legend"].map(control);
  const actions = makeActions(currentCard);
  const clock = bar.querySelector(".clock");
  document.getElementById(set.questions[0].id).before(instructions);
  (document.querySelector("main") ?? document.body).prepend(bar);
  document.querySelector("nav")?.append(legend);
  instructions.querySelector(".begin").addEventListener("click", () => {
    startClock();
    goTo(set.questions[0].id);
  });
  bar.querySelector(".submit").addEventListener("click", askToSubmit);

  function tick() {
    if (!isTestRunning()) return;
    const left = timeLeft();
    const isLate = left <= LAST_MINUTES_MS && left < (set.minutes * MINUTE) / 2;
    setText(clock, clockText(Math.ceil(left / 1000) * 1000));
    setText(bar.querySelector('[role="alert"]'), isLate ? say("little-time") : "");
    bar.classList.toggle("late", isLate);
    if (left === 0) submit();
  }

  setInterval(tick, TICK_MS);
  // A sleeping phone runs no timers, so look at the time before any change is saved.
  document.addEventListener("input", tick, { capture: true });
  queueMicrotask(tick);

  return () => {
    document.body.dataset.test = testPhase();
    if (!isTestRunning()) return;
    const { section, question } = currentCard();
    if (!section.contains(actions)) section.append(actions);
    section.classList.toggle("on-paper", isWritten(question));
    actions.querySelector("input").checked = Boolean(load(question.id).isOnPaper);
    const states = testStates();
    for (const entry of legend.querySelectorAll("[data-state]")) {
      setText(entry, String(states.filter((state) => state === entry.dataset.state).length));
    }
    queueMicrotask(tick);
  };
}
