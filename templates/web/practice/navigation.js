// Which one screen is showing, a question or the summary, and the ways to reach another.

import { control, say, set, setText } from "./page.js";
import { load, save } from "./store.js";
import { isTestRunning, noteVisit } from "./test_clock.js";

export const SUMMARY = "summary";
const QUESTION_IDS = set.questions.map((question) => question.id);

const pager = control("pager");
const place = pager.querySelector(".place");
let wanted = null;

/** The screens that may be shown now, in order. */
function screens() {
  return isTestRunning() ? QUESTION_IDS : [...QUESTION_IDS, SUMMARY];
}

function currentScreen() {
  return screens().includes(wanted) ? wanted : QUESTION_IDS[0];
}

/** The question that is showing; undefined on the summary. */
export function currentQuestion() {
  return set.questions[QUESTION_IDS.indexOf(currentScreen())];
}

function setPaletteOpen(isOpen) {
  document.body.classList.toggle("palette-open", isOpen);
  place.setAttribute("aria-expanded", isOpen);
  if (isOpen) document.querySelector("nav [aria-current]")?.focus();
}

function show(screen) {
  wanted = screen;
  setPaletteOpen(false);
  noteVisit(currentScreen());
  save("place", { screen: currentScreen() });
  window.scrollTo(0, 0);
}

export function goTo(screen) {
  try {
    if (location.hash !== `#${screen}`) history.pushState(null, "", `#${screen}`);
  } catch {
    // Some previews forbid it. Only the browser's Back button is the worse.
  }
  show(screen);
  const heading = document.getElementById(currentScreen()).querySelector("h2");
  heading?.setAttribute("tabindex", "-1");
  heading?.focus({ preventScroll: true });
}

/** Go forwards or back. During a test the last question leads to the first, as in GATE. */
export function turnPage(by) {
  const all = screens();
  const at = all.indexOf(currentScreen()) + by;
  const screen = isTestRunning() ? all.at(at % all.length) : all[at];
  if (screen) goTo(screen);
}

export function drawNavigation() {
  const [screen, all] = [currentScreen(), screens()];
  const at = all.indexOf(screen);
  document.body.dataset.screen = screen;
  document.body.classList.toggle("at-start", at === 0);
  document.querySelector("section.current")?.classList.remove("current");
  document.getElementById(screen).classList.add("current");
  document.querySelector("nav [aria-current]")?.removeAttribute("aria-current");
  document.querySelector(`nav a[href="#${screen}"]`)?.setAttribute("aria-current", "page");
  const facts = { place: at + 1, count: QUESTION_IDS.length };
  setText(place, say(screen === SUMMARY ? "all-questions" : "place", facts));
  pager.style.setProperty("--progress", Math.min(1, (at + 1) / QUESTION_IDS.length));
  pager.querySelector(".previous").disabled = at === 0;
  pager.querySelector(".following").disabled = at === all.length - 1;
}

export function startNavigation() {
  (document.querySelector("main") ?? document.body).append(pager);
  pager.querySelector(".previous").addEventListener("click", () => turnPage(-1));
  pager.querySelector(".following").addEventListener("click", () => turnPage(1));
  place.addEventListener("click", () => {
    setPaletteOpen(!document.body.classList.contains("palette-open"));
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") setPaletteOpen(false);
  });
  document.addEventListener("click", (event) => {
    const screen = event.target.closest('a[href^="#"]')?.hash.slice(1);
    if (screens().includes(screen)) {
      event.preventDefault();
      goTo(screen);
    } else if (!event.target.closest("nav, .place")) {
      setPaletteOpen(false);
    }
  });
  // Another tab may have been on another question.
  window.addEventListener("focus", () => noteVisit(currentScreen()));
  window.addEventListener("popstate", () => show(location.hash.slice(1)));
  show(location.hash.slice(1) || load("place").screen);
}
