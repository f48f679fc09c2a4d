// What an answer earns, and what the whole set has earned.
//
// A question's saved record has `draft` (what is in its form), `last` (the answer checked last),
// `first` (the answer that counts, which a mock test may leave blank) and `misses`.

import { typeOf } from "./answers/types.js";
import { counted, most } from "./counting.js";
import { ZERO, parseNumber, sum } from "./fraction.js";
import { set } from "./page.js";
import { load } from "./store.js";

export function isWritten(question) {
  return question.type === "WRITTEN";
}

/** What a text means as an answer: { value, shown, saved }, or { objection, facts }. */
export function readAnswer(question, text = "") {
  return text.trim() ? typeOf(question).read(text, question) : { objection: "blank" };
}

/** An answer with its mark. Its standing is "right", "partly", "wrong" or "blank". */
export function judge(question, text) {
  const answer = readAnswer(question, text);
  if (answer.objection) {
    return { question, standing: "blank", mark: ZERO, shown: "", saved: "", mistakes: [] };
  }
  const type = typeOf(question);
  const mark = type.earned(answer.value, question);
  if (mark.equals(parseNumber(question.marks))) {
    return { question, ...answer, standing: "right", mark, mistakes: [] };
  }
  const mistakes = Object.keys(question.mistakes).filter((name) => {
    return type.matches(answer.value, question.mistakes[name], question);
  });
  const standing = mark.compare(ZERO) > 0 ? "partly" : "wrong";
  return { question, ...answer, standing, mark, mistakes };
}

/** The answer that counts for a question, judged. */
export function resultOf(question) {
  return judge(question, load(question.id).first);
}

export function isAnswered(result) {
  return result.standing !== "blank";
}

/** Whether a standing is that of an answer which was given, and is not wholly right. */
export function isMiss(standing) {
  return standing === "wrong" || standing === "partly";
}

/** The most that one student can earn from these questions. */
export function maximumOf(questions) {
  const marks = new Map(questions.map((question) => [question.id, parseNumber(question.marks)]));
  return most(set.choices, (id) => marks.get(id) ?? ZERO);
}

/** The sum of the marks that count. */
export function earnedBy(results) {
  return sum(results.filter((result) => result.isCounted).map((result) => result.mark));
}

/** Every question's result, with `isCounted` added, and the total. */
export function setResults() {
  const judged = set.questions.map(resultOf);
  const marks = new Map(judged.filter(isAnswered).map((one) => [one.question.id, one.mark]));
  const ids = counted(set.choices, marks, set.extraAnswers);
  const results = judged.map((one) => ({ ...one, isCounted: ids.includes(one.question.id) }));
  const earned = earnedBy(results);
  return { results, total: set.floor && earned.compare(ZERO) < 0 ? ZERO : earned };
}
