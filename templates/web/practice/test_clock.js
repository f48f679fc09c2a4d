// A mock test's clock. Only moments are saved, never a countdown, so a reload changes nothing.
//
// The record has `began` and `ended`; `on` and `since`, for the question that is open; and
// `spent`, the milliseconds of earlier visits to each question.

import { set } from "./page.js";
import { load, saveQuietly } from "./store.js";

const RECORD = "clock";

export const MINUTE = 60_000; // milliseconds
export const IS_TEST = set.minutes !== null;

/** "before", "running" or "over". A set without a clock is always "over". */
export function testPhase() {
  const { began, ended } = load(RECORD);
  if (!IS_TEST || ended) return "over";
  return began ? "running" : "before";
}

export function isTestRunning() {
  return testPhase() === "running";
}

function deadline() {
  return load(RECORD).began + set.minutes * MINUTE;
}

export function timeLeft() {
  return Math.max(0, Math.min(set.minutes * MINUTE, deadline() - Date.now()));
}

export function startClock() {
  if (testPhase() === "before") saveQuietly(RECORD, { began: Date.now(), spent: {} });
}

/** Charge the time since the last visit to the question that was open, and open this one. */
export function noteVisit(id) {
  if (!isTestRunning()) return;
  const { on, since, spent } = load(RECORD);
  const now = Math.min(Date.now(), deadline());
  if (on) spent[on] += Math.max(0, now - since);
  if (id) spent[id] ??= 0;
  saveQuietly(RECORD, { on: id, since: now, spent });
}

export function stopClock() {
  noteVisit(null);
  saveQuietly(RECORD, { ended: load(RECORD).since });
}

export function visitedQuestions() {
  return Object.keys(load(RECORD).spent ?? {});
}

export function timeSpentOn(question) {
  return load(RECORD).spent?.[question.id] ?? 0;
}

export function timeTaken() {
  const { began, ended } = load(RECORD);
  return Math.max(0, ended - began);
}

/** A length of time as 4:05, or 1:04:05. */
export function clockText(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const twoDigits = (number) => String(number).padStart(2, "0");
  const start = hours ? `${hours}:${twoDigits(minutes)}` : minutes;
  return `${start}:${twoDigits(seconds % 60)}`;
}
