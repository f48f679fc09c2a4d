// The summary: the total, marks by topic and by question, and what to practise next.

import { downloadAnswers } from "./answer_file.js";
import { confirmThen } from "./confirm.js";
import { parseNumber } from "./fraction.js";
import { earnedBy, isAnswered, isMiss, isWritten, maximumOf, setResults } from "./marks.js";
import { goTo } from "./navigation.js";
import { control, element, say, set, setText, setValue, topicName } from "./page.js";
import { eraseAll, load, save } from "./store.js";
import { IS_TEST, clockText, timeSpentOn, timeTaken } from "./test_clock.js";

function fillTable(body, rows) {
  const fresh = element("tbody");
  for (const cells of rows) {
    const row = fresh.insertRow();
    for (const content of cells) row.insertCell().append(content);
  }
  // Left alone if nothing changed, so that a link in it keeps the keyboard's focus.
  if (fresh.innerHTML !== body.innerHTML) body.replaceChildren(...fresh.children);
}

function topicRows(results) {
  const topics = new Set(results.map(({ question }) => question.topic));
  return [...topics].map((topic) => {
    const own = results.filter(({ question }) => question.topic === topic);
    const maximum = maximumOf(own.map(({ question }) => question));
    return [
      topicName(topic),
      `${own.filter(isAnswered).length} / ${own.length}`,
      own.filter(({ standing }) => standing === "right").length,
      `${earnedBy(own).rounded()} / ${maximum.rounded()}`,
    ];
  });
}

function questionRow({ question, standing, mark, isCounted }) {
  const link = element("a", standing, question.label);
  link.href = `#${question.id}`;
  const outcome = element("span", "", say(`state-${standing}`));
  const wasWorked = isWritten(question) && (!IS_TEST || load(question.id).isOnPaper);
  if (wasWorked && standing === "blank") outcome.textContent = say("to-mark");
  const notes = [topicName(question.topic)];
  if (standing !== "blank" && !isCounted) notes.push(say("not-counted"));
  if (load(question.id).isMastered) notes.push(say("mastered"));
  outcome.append(element("small", "", notes.join(" · ")));
  const marks = `${mark.rounded()} / ${parseNumber(question.marks).rounded()}`;
  const cells = [
    link,
    outcome,
    element(standing === "blank" || isCounted ? "span" : "s", "", marks),
  ];
  return IS_TEST ? [...cells, clockText(timeSpentOn(question))] : cells;
}

/** The mistakes that fit more than one wrong answer. One alone may be chance. */
function repeatedMistakes(results) {
  const names = results.flatMap(({ mistakes }) => mistakes);
  return [...new Set(names.filter((name, at) => names.indexOf(name) < at))];
}

function drawAdvice(list, results) {
  const items = repeatedMistakes(results).map((name) => {
    const fitting = results.filter(({ mistakes }) => mistakes.includes(name));
    const labels = fitting.map(({ question }) => question.label).join(", ");
    return element("li", "", say("go-over", { lesson: set.lessons[name], labels }));
  });
  list.parentElement.hidden = items.length === 0;
  list.replaceChildren(...items);
}

function drawCommands(more, results) {
  const missed = results.filter(({ question, standing }) => isMiss(standing) && question.hasDrill);
  const kinds = new Set(missed.map(({ question }) => `--kind ${question.kind}`));
  const drills = repeatedMistakes(missed).map((name) => `--mistake ${name}`);
  const items = [[...kinds].join(" "), ...drills].map((options) => {
    const item = element("li");
    item.append(element("code", "", `qgen practice ${options}`));
    return item;
  });
  more.hidden = kinds.size === 0;
  more.querySelector("ul").replaceChildren(...items);
}

/** Bring the summary to life. Returns a function that redraws it. */
export function startSummary() {
  const [total, form] = [document.getElementById("total"), document.getElementById("save")];
  const topics = document.querySelector("#summary table");
  const [score, details] = [control("score"), control("results")];
  total.replaceWith(score);
  score.lastElementChild.prepend(total);
  topics.after(details);

  const name = form.elements.roll;
  name.addEventListener("input", () => save("student", { name: name.value }));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    downloadAnswers(name.value);
  });
  document.getElementById("restart").addEventListener("click", () => {
    confirmThen("restart", {}, () => {
      eraseAll();
      goTo(set.questions[0].id);
    });
  });

  return () => {
    const { results, total: earned } = setResults();
    const maximum = maximumOf(set.questions);
    const facts = {
      mark: earned.rounded(),
      maximum: maximum.rounded(),
      answered: results.filter(isAnswered).length,
      count: results.length,
    };
    setText(total, say("total", facts));
    const share = Math.max(0, earned.toNumber() / (maximum.toNumber() || 1));
    score.style.setProperty("--share", share);
    setText(score.querySelector(".ring"), say("percent", { percent: Math.round(100 * share) }));
    const time = IS_TEST ? say("time-taken", { time: clockText(timeTaken()) }) : "";
    setText(score.querySelector(".time"), time);
    fillTable(topics.querySelector("tbody"), topicRows(results));
    fillTable(details.querySelector("tbody"), results.map(questionRow));
    drawAdvice(details.querySelector(".advice ul"), results);
    drawCommands(document.getElementById("more"), results);
    setValue(name, load("student").name ?? "");
  };
}
