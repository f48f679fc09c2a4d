// Typing in a script. Enter always moves on at once, even past an answer that is then queried, so
// that a typist who is not looking never puts an answer in the wrong box. The script does not
// close until each query has been dealt with.

import { arrive, holdingKeys, inTurn, load, request, settings, stage } from "./stage.js";

const sent = new WeakMap(); // for each row, the text that was last sent or loaded
let isMending = false; // whether the focus was brought back to a row that needs it

const rows = () => [...stage.querySelectorAll(".answers [data-place]")];
const boxOf = (row) => row.querySelector("input");
const isWritten = (row) => row.classList.contains("is-written");
const lastSent = (row) => sent.get(row) ?? boxOf(row).defaultValue;

function tell(row, state) {
  row.classList.toggle("is-queried", state === "queried");
  row.classList.toggle("is-unsaved", state === "unsaved");
  boxOf(row).setAttribute("aria-invalid", state !== "saved");
}

function post(row, url, text) {
  const fields = new FormData(row.closest("form"));
  return inTurn(async () => {
    const reading = row.querySelector(".reading");
    for (const [name, value] of Object.entries({ ...row.dataset, text })) fields.set(name, value);
    try {
      const answer = await (await request(url, fields)).json();
      row.dataset.was = answer.was;
      reading.innerHTML = answer.reading;
      if (boxOf(row).value === text) {
        boxOf(row).value = answer.text;
        sent.set(row, answer.text);
      }
      tell(row, answer.isQueried ? "queried" : "saved");
    } catch (error) {
      const message = Object.assign(document.createElement("span"), { role: "alert" });
      message.textContent = error.message;
      const reload = stage.querySelector("#reload").content.cloneNode(true);
      reading.replaceChildren(message, reload);
      tell(row, "unsaved");
    }
  });
}

/** `isEntered` says that Enter was pressed, which on an empty box means a blank. */
function save(row, isEntered = false) {
  const text = boxOf(row).value;
  const isNewBlank = isEntered && text === "" && !isWritten(row) && !sent.has(row);
  const isRetried = isEntered && row.classList.contains("is-unsaved");
  if (text === lastSent(row) && !isNewBlank && !isRetried) return;
  sent.set(row, text);
  post(row, row.dataset.url, text);
}

function goTo(row) {
  boxOf(row).focus();
  boxOf(row).select();
  row.scrollIntoView({ block: "nearest" });
}

/** Whether none of the rows needs the teacher. Otherwise the focus goes to the first that does. */
async function isClear(needsTeacher) {
  rows().forEach((row) => save(row));
  await inTurn(() => {});
  const row = rows().find(needsTeacher);
  if (row) {
    goTo(row);
    // Typing on blindly then adds to the queried text, and does not replace it.
    boxOf(row).setSelectionRange(boxOf(row).value.length, boxOf(row).value.length);
    isMending = true;
  }
  return !row;
}

const isUnsaved = (row) => row.classList.contains("is-unsaved");
const isUnfinished = (row) => {
  return row.matches(".is-queried, .is-unsaved") || (!isWritten(row) && boxOf(row).value === "");
};

function close(needsTeacher) {
  const { after } = stage.querySelector("#answers").dataset;
  holdingKeys(async () => (await isClear(needsTeacher)) && load(after));
}

/** Go to the next row; or, after the last one or after mending one, see whether all is done. */
function moveOn(row) {
  const next = row.nextElementSibling;
  if (next && !isMending) goTo(next);
  else close(isUnfinished);
}

function onKey(event) {
  const row = event.target.closest(".answers [data-place]");
  const step = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  if (event.key === "Escape") {
    close(isUnsaved);
  } else if (event.key === "Enter" && row && event.target === boxOf(row)) {
    if (!event.repeat) {
      save(row, true);
      moveOn(row);
    }
  } else if (step && row) {
    isMending = false;
    save(row);
    if (row[step]) goTo(row[step]);
  } else if (event.key === "ArrowDown" && event.target.matches("[data-guard]") && rows().length) {
    goTo(rows().find(isUnfinished) ?? rows()[0]);
  } else {
    return;
  }
  event.preventDefault();
}

document.addEventListener(
  "keydown",
  (event) => {
    const isBusy = stage.hasAttribute("aria-busy");
    if (stage.querySelector("#answers") && !isBusy && !event.target.closest("dialog")) onKey(event);
  },
  { capture: true },
);

stage.addEventListener("focusout", (event) => {
  const row = event.target.closest(".answers [data-place]");
  if (row?.isConnected) save(row);
});

stage.addEventListener("click", (event) => {
  if (event.target.closest("#close")) close(isUnsaved);
  if (event.target.matches(".answers input")) isMending = false;
  const button = event.target.closest(".reading button:not([data-reloads])");
  if (!button) return;
  const row = button.closest("[data-place]");
  if ("answer" in button.dataset) {
    boxOf(row).value = button.dataset.answer;
    save(row);
  } else if ("wrong" in button.dataset) {
    post(row, row.closest("form").dataset.wrongUrl, boxOf(row).value);
  } else {
    row.querySelector(".reading").textContent = "Left for you to settle among the doubts.";
    tell(row, "saved");
  }
  isMending = true;
  moveOn(row);
});

settings.mayLeave = () => isClear(isUnsaved);
settings.isAnyUnsaved = () => rows().some((row) => isUnsaved(row) || boxOf(row).value !== lastSent(row));
settings.onShown = () => {
  isMending = false;
};
arrive();
