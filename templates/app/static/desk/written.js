// Marking a written answer. Every tick is saved at once, and the server adds the marks up.
//
// A key has one meaning on every question: digits type the mark, and only letters tick items.

import { arrive, holdingKeys, inTurn, isPlain, isTextBox, load, request, settings, stage } from "./stage.js";

let changes = 0; // so that the answer to an earlier save does not undo a later key
let isSaved = true;
let isEdited = false; // whether a box has text that has not been sent

const markForm = () => stage.querySelector("#mark");
const items = () => [...markForm().querySelectorAll('[name="item"]')];

function showSaved(form, answer) {
  const { number, typed } = form.elements;
  typed.value = answer.typed;
  if (!isEdited) number.value = answer.saved;
  for (const item of items()) item.checked = answer.ticked.includes(Number(item.value));
  const part = stage.querySelector('.parts [aria-current="true"]');
  part?.classList.toggle("is-marked", answer.saved !== "");
  part?.querySelector("small").replaceChildren(answer.saved.replace("-", "–"));
}

function save() {
  const form = markForm();
  const [fields, change] = [new FormData(form), (changes += 1)];
  const standing = form.querySelector("#standing");
  isEdited = false;
  standing.textContent = "Saving…";
  return inTurn(async () => {
    fields.set("version", form.elements.version.value);
    try {
      const answer = await (await request(form.getAttribute("action"), fields)).json();
      form.elements.version.value = answer.version;
      if (change === changes) standing.innerHTML = answer.standing;
      if (change === changes && !isEdited) showSaved(form, answer);
      isSaved = true;
    } catch (error) {
      standing.textContent = error.message;
      isSaved = false;
    }
    standing.classList.toggle("field-problem", !isSaved);
    form.querySelector("[data-reloads]").hidden = isSaved;
    form.elements.number.setAttribute("aria-invalid", !isSaved);
  });
}

function give(typed, isTicked) {
  markForm().elements.typed.value = typed;
  for (const item of items()) item.checked = isTicked(item);
  save();
}

function changeRubric(form) {
  const [outcome, button] = [form.querySelector(".outcome"), form.querySelector(".primary")];
  const fields = new FormData(form);
  holdingKeys(async () => {
    try {
      const response = await inTurn(() => request(form.getAttribute("action"), fields));
      const { preview } = await response.json();
      if (preview) {
        outcome.innerHTML = preview;
        button.textContent = button.dataset.agreeing;
        outcome.firstElementChild.focus();
        return false;
      }
    } catch (error) {
      const message = Object.assign(document.createElement("p"), { role: "alert" });
      message.className = "message problem";
      message.textContent = error.message;
      outcome.replaceChildren(message);
      return false;
    }
    await load(location.href);
    if (fields.has("adds")) items().at(-1).click();
    return true;
  });
}

/** What was agreed to is no longer what the form says. */
function withdrawPreview(form) {
  const button = form.querySelector(".primary");
  form.querySelector(".outcome").replaceChildren();
  button.textContent = button.dataset.usual ?? button.textContent;
}

stage.addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-rubric]")) withdrawPreview(target.form);
  if (target.form !== markForm() || !isTextBox(target)) return;
  isEdited = true;
  if (target.id === "number") target.form.elements.typed.value = target.value;
});

stage.addEventListener("change", ({ target }) => {
  if (target.name !== "item") return;
  target.form.elements.typed.value = "";
  save();
});

stage.addEventListener("focusout", () => isEdited && markForm() && save());

stage.addEventListener("click", (event) => {
  const { dataset } = event.target.closest("button") ?? { dataset: {} };
  if (dataset.byItems === "true") give("", (item) => "scheme" in item.dataset);
  else if (dataset.full ?? dataset.typed) give(dataset.full ?? dataset.typed, () => false);
  // Enter then moves on, and does not press the same button again.
  if (dataset.full ?? dataset.typed) stage.querySelector("[data-first]").focus();
  if ("deletes" in dataset) {
    const { form } = event.target.closest("button");
    event.target.closest(".item").remove();
    withdrawPreview(form);
    form.querySelector(".primary").focus();
  }
});

stage.addEventListener("submit", ({ target }) => target.matches("[data-rubric]") && changeRubric(target));

/** The key that was pressed then goes into the box, in place of the mark that is there. */
function beginMark() {
  const { number } = markForm().elements;
  number.focus();
  number.select();
}

/** A letter that is no key may be part of a word, whose other letters have changed the mark. */
function stopAtStray(key) {
  const dialog = stage.querySelector("#stray");
  dialog.querySelector("q").textContent = key;
  dialog.showModal();
  dialog.querySelector("h2").focus(); // not its button, which the rest of the typing would press
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!markForm() || event.defaultPrevented || target.closest("dialog")) return;
  const isInBox = target.form === markForm() && isTextBox(target);
  const isFree = !target.matches("a, button, summary, select, #find");
  if (key === "Escape" || (key === "Enter" && isInBox && target.name === "remark" && !event.shiftKey)) {
    event.preventDefault();
    stage.querySelector("[data-first]").focus({ preventScroll: true });
  } else if (key === "Enter" && isFree && target.name !== "remark") {
    event.preventDefault();
    if (!event.repeat) stage.querySelector("#next").click();
  } else if (key.toLowerCase() === "c" && isPlain(event) && target.id === "number") {
    event.preventDefault();
    stage.querySelector('[name="remark"]').focus();
  } else if (isPlain(event) && !isTextBox(target) && !target.matches("select")) {
    if (/^[\p{N}.,-]$/u.test(key)) beginMark();
    else if (/^\p{L}$/u.test(key)) stopAtStray(key);
  }
});

settings.mayLeave = async () => {
  if (isEdited) save();
  await inTurn(() => {});
  if (!isSaved) markForm().elements.number.focus();
  return isSaved;
};
settings.isAnyUnsaved = () => isEdited || !isSaved;
settings.onShown = () => {
  [isSaved, isEdited] = [true, false];
};
arrive();
