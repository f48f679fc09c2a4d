// Reading a typed list. The page can ask again, so it takes only what has one plain meaning.

import { plainText } from "../fraction.js";
import { numerical } from "./number.js";

export const BOX_SEPARATOR = "\n";
export const MOST_CHARACTERS = 1000; // well within what qgen reads
const EMPTY = /^(none|∅|\{ ?\})$/i;
const BRACKETED = /^(?:\{.*\}|\[.*\]|\(.*\))$/;
const SEPARATORS = /[,;]|-*>|→/;

/** The label that a spelling stands for. Case matters only where it tells two labels apart. */
function labelFor(spelling, question) {
  const spellings = Object.entries(question.spellings).map(([known, name]) => [
    plainText(known),
    name,
  ]);
  const exact = spellings.find(([known]) => known === spelling);
  if (exact) return exact[1];
  const alike = spellings.filter(([known]) => known.toLowerCase() === spelling.toLowerCase());
  const names = new Set(alike.map(([, name]) => name));
  return names.size === 1 ? alike[0][1] : null;
}

/** The spellings in what stands between two commas: "New York", "L2 L5", "S-A-G" or "SAG". */
function spellingsIn(part, question) {
  if (labelFor(part, question)) return [part];
  if (part.includes(" ")) return part.split(" ").flatMap((word) => spellingsIn(word, question));
  // Between numbers, or in a set, a dash may mean a range.
  if (question.type === "SEQ" && /^[^-\d]+(-[^-\d]+)+$/.test(part)) return part.split("-");
  const areLetters = Object.keys(question.spellings).every((known) => /^\p{L}$/u.test(known));
  return areLetters && !/^(and|then|to|na|nil)$/i.test(part) ? [...part] : [part];
}

function withoutBrackets(text) {
  return BRACKETED.test(text) ? text.slice(1, -1).trim() : text;
}

function partsOf(text, separators) {
  const parts = text.split(separators).map((part) => part.trim());
  return parts.filter(Boolean);
}

/** The labels in a text, in the order written, or the first word that is no label. */
export function labelsIn(text, question) {
  // A teacher's label may itself hold a bracket or an arrow, so first try commas alone.
  let spellings = partsOf(plainText(text), ",");
  if (!spellings.every((spelling) => labelFor(spelling, question))) {
    const parts = partsOf(withoutBrackets(plainText(text)), SEPARATORS);
    spellings = parts.flatMap((part) => spellingsIn(part, question));
  }
  const stray = spellings.find((spelling) => !labelFor(spelling, question));
  return { stray, labels: spellings.map((spelling) => labelFor(spelling, question)) };
}

export function isEmptyList(text, question) {
  return EMPTY.test(plainText(text)) && !labelFor(plainText(text), question);
}

/** The braces stop a spreadsheet from taking the list for a number or a date. */
function answer(value, texts) {
  // "{none}" is an empty list, so a label of that name needs a comma.
  const comma = texts.length === 1 && EMPTY.test(texts[0]) ? "," : "";
  return { value, shown: texts.join(", ") || "∅", saved: `{${texts.join(", ")}${comma}}` };
}

function readLabels(text, question) {
  const { stray, labels } = labelsIn(text, question);
  if (stray) return { objection: "not-a-label", facts: { text: stray } };
  if (labels.length === 0) return { objection: "blank" };
  if (question.type === "SEQ") return answer(labels, labels);
  const repeated = labels.find((name, at) => labels.indexOf(name) < at);
  if (repeated) return { objection: "repeated-label", facts: { label: repeated } };
  const sorted = question.labels.filter((name) => labels.includes(name));
  return answer(sorted, sorted);
}

function readNumbers(text, question) {
  let parts = text.split(BOX_SEPARATOR);
  if (question.boxes.length === 0) {
    const bare = withoutBrackets(plainText(text));
    // In "2,5 3" the comma may mark decimals.
    if (/\d,\d/.test(bare) && /[ ;]/.test(bare)) return { objection: "mixed-separators" };
    parts = bare.split(/ ?[,;] ?| /);
    if (parts.length < 2) return { objection: "not-numbers" };
  }
  const numbers = parts.map((part) => numerical.read(part));
  const unread = numbers.findIndex((number) => number.objection);
  if (unread >= 0 && question.boxes.length > 0) {
    return { objection: "box-unreadable", facts: { caption: question.boxes[unread] } };
  }
  if (unread >= 0) return { objection: "not-numbers" };
  const values = numbers.map((number) => number.value);
  const texts = numbers.map((number) => number.saved);
  return answer(values, texts);
}

export function readList(text, question) {
  if (isEmptyList(text, question)) return answer([], []);
  const read = question.labels.length ? readLabels(text, question) : readNumbers(text, question);
  return read.saved?.length > MOST_CHARACTERS ? { objection: "too-long" } : read;
}
