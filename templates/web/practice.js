/* Answers, marks and the summary. Every mark is looked up in what the set was made with. */

const set = JSON.parse(document.getElementById("data").textContent);
const sections = [...document.querySelectorAll(".question")];
const storageKey = `qgen-${set.id}`;
const progress = set.questions.map(() => ({ first: "", last: "", cuts: [], values: {} }));

function withStorage(action) {
  try {
    action(window.localStorage);
  } catch {
    document.getElementById("unsaved").hidden = false;
  }
}

function save() {
  withStorage((storage) => storage.setItem(storageKey, JSON.stringify(progress)));
}

/* Marks are whole numbers of 1/scale. They are rounded once, halves away from zero. */
function shown(units) {
  const hundredths = Math.floor((Math.abs(units) * 200 + set.scale) / (2 * set.scale));
  return `${units < 0 && hundredths ? "−" : ""}${hundredths / 100}`;
}

function inRanges(text, ranges) {
  return ranges.some(([low, high]) => isBetween(fraction(text), low, high));
}

function earned(question, answer) {
  if (!answer) return 0;
  if (question.type === "NAT") return inRanges(answer, question.right) ? question.full : question.wrong;
  if (question.type !== "WRITTEN") return question.earned[answer];
  const [top, bottom] = fraction(answer);
  return (Number(top) * set.scale) / Number(bottom);
}

function mistakesBehind(question, answer) {
  const gives = (key) => (question.type === "NAT" ? inRanges(answer, key) : key === answer);
  const isWrong = answer && earned(question, answer) < question.full;
  return isWrong ? Object.keys(question.mistakes).filter((name) => gives(question.mistakes[name])) : [];
}

function objection(question, answer) {
  if (!answer) return say("blank");
  if (question.type.startsWith("M")) return "";
  if (!fraction(answer)) return say("unreadable");
  const isMark = isBetween(fraction(answer), "0", `${question.full}/${set.scale}`);
  return question.type === "WRITTEN" && !isMark ? say("out-of-range", { mark: shown(question.full) }) : "";
}

function verdict(question, { first, last }) {
  const isRight = earned(question, last) === question.full;
  const facts = { first, mark: shown(earned(question, first)) };
  if (question.type === "WRITTEN") return say("recorded", facts);
  if (first !== last) return say(isRight ? "right-again" : "wrong-again", facts);
  return say(isRight ? "right" : earned(question, first) > 0 ? "partly" : "wrong", facts);
}

function showQuestion(index, complaint = "") {
  const [question, section, own] = [set.questions[index], sections[index], progress[index]];
  const isAnswered = Boolean(own.last) && !complaint;
  const standing = (answer) => (earned(question, answer) === question.full ? "right" : "wrong");
  const line = section.querySelector(".verdict");
  line.textContent = isAnswered ? verdict(question, own) : complaint;
  line.className = `verdict ${isAnswered ? standing(own.last) : ""}`;
  const likely = isAnswered ? mistakesBehind(question, own.last).slice(0, 2) : [];
  for (const hint of section.querySelectorAll(".hint")) hint.hidden = !likely.includes(hint.dataset.mistake);
  const link = document.querySelectorAll("nav a")[index];
  link.className = own.first ? standing(own.first) : "";
  link.lastElementChild.textContent = { right: "✓", wrong: "✗" }[link.className] ?? "";
}

function showSummary() {
  const rows = set.questions.map((question, index) => {
    const answer = progress[index].first;
    const units = earned(question, answer);
    return { question, answer, units, isRight: Boolean(answer) && units === question.full };
  });
  const tally = (some) => ({
    count: some.length,
    answered: some.filter((row) => row.answer).length,
    right: some.filter((row) => row.isRight).length,
    units: some.reduce((sum, row) => sum + row.units, 0),
    maximum: shown(some.reduce((sum, row) => sum + row.question.full, 0)),
  });
  const all = tally(rows);
  const mark = shown(set.floor ? Math.max(0, all.units) : all.units);
  document.getElementById("total").textContent = say("total", { ...all, mark });
  const body = document.querySelector("#summary tbody");
  body.replaceChildren();
  for (const topic of new Set(rows.map((row) => row.question.topic))) {
    const { count, answered, right, units, maximum } = tally(rows.filter((row) => row.question.topic === topic));
    const line = body.insertRow();
    const cells = [say(`topic-${topic}`), `${answered} / ${count}`, right, `${shown(units)} / ${maximum}`];
    for (const text of cells) line.insertCell().textContent = text;
  }
  showCommands(rows.filter((row) => row.answer && !row.isRight && row.question.kind !== "custom"));
}

function showCommands(missed) {
  const kinds = [...new Set(missed.map((row) => `--kind ${row.question.kind}`))];
  const names = missed.flatMap((row) => mistakesBehind(row.question, row.answer));
  const repeated = new Set(names.filter((name, at) => names.indexOf(name) < at));
  const commands = [kinds.join(" "), ...[...repeated].map((name) => `--mistake ${name}`)];
  const more = document.getElementById("more");
  more.hidden = !kinds.length;
  more.querySelector("ul").replaceChildren(
    ...commands.map((options) => {
      const item = document.createElement("li");
      item.appendChild(document.createElement("code")).textContent = `qgen practice ${options}`;
      return item;
    }),
  );
}

function setUpQuestion(section, index) {
  const [question, own, form] = [set.questions[index], progress[index], section.querySelector("form")];
  for (const input of form.querySelectorAll("input")) {
    if (input.type === "text") input.value = own.last;
    else input.checked = own.last.includes(input.value);
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const answer = new FormData(form).getAll("answer").join(";").trim();
    const complaint = objection(question, answer);
    if (!complaint) {
      Object.assign(own, { first: (question.type !== "WRITTEN" && own.first) || answer, last: answer });
      save();
    }
    showQuestion(index, complaint);
    showSummary();
  });
  const once = { once: true };
  const [byHand, stepper] = [section.querySelector(".by-hand"), section.querySelector(".stepper")];
  byHand?.addEventListener("toggle", () => setUpByHand(byHand, question.search, own, save), once);
  stepper?.addEventListener("toggle", () => setUpStepper(stepper, question.search), once);
  showQuestion(index);
}

function saveAnswers(event) {
  event.preventDefault();
  /* A leading sign would make the name a formula in a spreadsheet. */
  const roll = event.target.elements.roll.value.replace(/^[^\p{L}\p{N}]+/u, "").trim() || "me";
  const answers = progress.map((own, index) => own.first || (set.questions[index].type === "WRITTEN" ? "0" : ""));
  const rows = [["roll", ...answers.map((_, index) => `Q${index + 1}`)], [roll, ...answers]];
  const text = rows.map((row) => `${row.map((cell) => `"${cell.replaceAll('"', '""')}"`)}\r\n`).join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  link.download = `answers-${roll.replace(/[^\p{L}\p{N}]+/gu, "-")}.csv`;
  link.click();
}

function restart({ target }) {
  if (target.textContent !== say("sure")) {
    target.textContent = say("sure");
    return;
  }
  withStorage((storage) => storage.removeItem(storageKey));
  location.reload();
}

withStorage((storage) => {
  JSON.parse(storage.getItem(storageKey))?.forEach((own, index) => Object.assign(progress[index], own));
});
document.body.classList.add("live");
sections.forEach(setUpQuestion);
for (const svg of document.querySelectorAll(".figure svg")) {
  fitWidth(svg, svg.width.baseVal.value, LEAST_ZOOM.figure);
}
showSummary();
document.getElementById("save").addEventListener("submit", saveAnswers);
document.getElementById("restart").addEventListener("click", restart);
