// One version of one question: its form, its verdict, its hints and its tools.

import { typeOf } from "./answers/types.js";
import { fitContents } from "./fitting.js";
import { hintsIn } from "./hints.js";
import { isMiss, isWritten, judge, readAnswer } from "./marks.js";
import { say, setText } from "./page.js";
import { load, save } from "./store.js";
import { isTestRunning } from "./test_clock.js";
import { addTools } from "./tools.js";

function verdict(question, record) {
  const [first, last] = [judge(question, record.first), judge(question, record.last)];
  const isRight = last.standing === "right";
  const facts = { first: first.shown, mark: first.mark.rounded() };
  if (isWritten(question)) return say("recorded", facts);
  if (question.isSpare) return say(isRight ? "spare-right" : "spare-wrong");
  if (first.standing === "blank") return say(isRight ? "late-right" : "late-wrong");
  if (first.saved === last.saved) return say(first.standing, facts);
  if (first.standing === "right" && !isRight) return say("wrong-after-right", facts);
  return say(isRight ? "right-again" : "wrong-again", facts);
}

/** Record a checked answer. A student's own mark may be corrected; any other first answer stays. */
function recordCheck(question, text) {
  const record = load(question.id);
  const isNewMiss = text !== record.last && judge(question, text).standing !== "right";
  save(question.id, {
    draft: text,
    last: text,
    first: isWritten(question) ? text : (record.first ?? text),
    misses: (record.misses ?? 0) + (isNewMiss ? 1 : 0),
  });
}

/** Bring a question's section to life. Returns { section, question, draw }. */
export function makeCard(section, question, subjects) {
  const form = section.querySelector("form");
  const line = section.querySelector(".verdict");
  const field = typeOf(question).field(form, question);
  const showHints = hintsIn(section);
  const drawTools = addTools(section, question, subjects[question.subject]);
  let refused = null; // the text that could not be read, while it is still in the form

  function showVerdict(text, standing = "") {
    setText(line, text);
    line.className = `verdict ${standing}`;
    form.dataset.standing = standing;
  }

  function draw() {
    const record = load(question.id);
    const draft = record.draft ?? "";
    field.set(draft);
    drawTools();
    const result = judge(question, draft);
    const isChecked = draft === record.last && !isTestRunning();
    if (draft === refused && result.standing === "blank") {
      const { objection, facts } = readAnswer(question, draft);
      showVerdict(say(objection, facts), "refused");
    } else if (isChecked && result.standing === "blank") {
      showVerdict(say("left-blank"), "blank");
    } else if (isChecked) {
      showVerdict(verdict(question, record), isWritten(question) ? "recorded" : result.standing);
    } else {
      showVerdict("");
    }
    showHints(isMiss(form.dataset.standing) ? result : null, record.misses ?? 0);
  }

  /** Whether the form's answer can be read. If not, the card says why. */
  function isReadable() {
    refused = readAnswer(question, field.get()).objection ? field.get() : null;
    save(question.id, { draft: field.get() });
    return refused === null;
  }

  form.addEventListener("input", () => save(question.id, { draft: field.get() }));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (isTestRunning()) return;
    if (isReadable()) recordCheck(question, field.get());
    line.parentElement.scrollIntoView({ block: "nearest" });
  });
  fitContents(section);
  return { section, question, draw, isReadable };
}
