// SET and SEQ: marking a list, with partial credit, as `qgen/answers/lists.py` does.

import { Fraction, ZERO, parseNumber } from "../fraction.js";
import { listField } from "./list_field.js";
import { readList } from "./list_reading.js";
import { isInRange } from "./number.js";

const WHOLE = new Fraction(1);

function compareSets(given, right) {
  const hits = given.filter((name) => right.includes(name)).length;
  return { hits, extra: given.length - hits, missing: right.length - hits };
}

function setShare(given, right, rule) {
  const { hits, extra, missing } = compareSets(given, right);
  if (extra === 0 && missing === 0) return WHOLE;
  if (rule === "net" && hits > extra) return new Fraction(hits - extra, right.length);
  if (rule === "no-wrong" && hits > 0 && extra === 0) return new Fraction(hits, right.length);
  return ZERO;
}

/** For each place that both lists have, whether they agree. A right number is a range. */
function compareSequences(given, right) {
  return given.slice(0, right.length).map((item, at) => {
    return item instanceof Fraction ? isInRange(item, right[at]) : item === right[at];
  });
}

/** How many items are right before the first wrong one. */
function rightPrefix(agreements) {
  return agreements.includes(false) ? agreements.indexOf(false) : agreements.length;
}

function sequenceShare(given, right, rule) {
  const agreements = compareSequences(given, right);
  const longer = Math.max(given.length, right.length);
  if (rightPrefix(agreements) === longer) return WHOLE;
  if (rule === "prefix") return new Fraction(rightPrefix(agreements), longer);
  if (rule === "position") return new Fraction(agreements.filter(Boolean).length, longer);
  return ZERO;
}

function diagnoseSet(given, right) {
  const counts = compareSets(given, right);
  if (counts.extra === 0) return { word: "hint-set-short", facts: counts };
  const label = given.find((name) => !right.includes(name));
  const word = counts.missing === 0 ? "hint-set-long" : "hint-set-mixed";
  return { word, facts: { ...counts, label } };
}

function diagnoseSequence(given, right, question) {
  const agreements = compareSequences(given, right);
  const count = rightPrefix(agreements);
  if (count === given.length) return { word: "hint-list-short" };
  if (count === right.length) return { word: "hint-list-long", facts: { place: count } };
  if (question.boxes.length === right.length) {
    return { word: "hint-box", facts: { caption: question.boxes[count] } };
  }
  return { word: count ? "hint-list-slip" : "hint-list-start", facts: { place: count + 1 } };
}

/** A list type, given the share of the marks that it earns against one right list. */
function listType(share, diagnose) {
  /** The right list that is nearest to the answer. A key may have several. */
  function nearest(value, question, rule) {
    const shareOf = (right) => share(value, right, rule);
    return [...question.right].sort((one, other) => shareOf(other).compare(shareOf(one)))[0];
  }

  return {
    field: listField,
    read: readList,

    earned(value, question) {
      const best = share(value, nearest(value, question, question.partial), question.partial);
      if (best.equals(ZERO)) return parseNumber(question.wrong);
      return best.times(parseNumber(question.marks));
    },

    matches: (value, lists) => lists.some((list) => share(value, list, "none").equals(WHOLE)),

    diagnose(value, question) {
      const lenient = question.type === "SET" ? "net" : "prefix";
      return diagnose(value, nearest(value, question, lenient), question);
    },
  };
}

export const labelSet = listType(setShare, diagnoseSet);
export const sequence = listType(sequenceShare, diagnoseSequence);
