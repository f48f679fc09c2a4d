// Entering a list: labels to tap beside the text box, or a box for each number.

import { button, element, say, setValue } from "../page.js";
import { BOX_SEPARATOR, MOST_CHARACTERS, isEmptyList, labelsIn } from "./list_reading.js";
import { textField } from "./number.js";

const MOST_IN_A_BOX = 30;

export function listField(form, question) {
  const input = form.elements.answer;
  input.maxLength = MOST_CHARACTERS;
  input.closest("label")?.classList.add("list");
  if (question.offersLabels) return labelKeys(input, question);
  if (question.labels.length === 0 && question.boxes.length > 0) {
    return numberBoxes(input, question);
  }
  return textField(form);
}

/** Put a group of controls after the text box and its label. */
function groupAfter(input, className, name) {
  const group = element("div", className);
  group.setAttribute("role", "group");
  group.setAttribute("aria-label", name);
  (input.closest("label") ?? input).after(group);
  return group;
}

/** A tap adds a label to a sequence, and adds it to a set or takes it out. */
function labelKeys(input, question) {
  const isSet = question.type === "SET";
  const keys = groupAfter(input, "keys", say("labels"));

  function chosen() {
    if (isEmptyList(input.value, question)) return [];
    return labelsIn(input.value, question).labels.filter(Boolean);
  }

  function write(text) {
    input.value = text;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    input.scrollLeft = input.scrollWidth;
  }

  function tap(name) {
    if (!isEmptyList(input.value, question) && labelsIn(input.value, question).stray) {
      write(`${input.value}, ${name}`); // what was typed stays, to be corrected
      return;
    }
    if (!isSet) {
      write([...chosen(), name].join(", "));
      return;
    }
    const names = new Set(chosen());
    if (names.has(name)) names.delete(name);
    else names.add(name);
    write(question.labels.filter((label) => names.has(label)).join(", "));
  }

  const labelButtons = question.labels.map((name) => button("key", name, () => tap(name)));
  const emptyText = isEmptyList("none", question) ? "none" : "{}";
  const none = button("key other", say("no-labels"), () => write(emptyText));
  const undo = button("key other", say("undo-label"), () => {
    write(chosen().slice(0, -1).join(", "));
  });
  keys.append(...labelButtons, isSet ? none : undo);
  // A long sequence runs out of its box. It is repeated under the keys, so that they never move.
  const inFull = element("p", "in-full soft");
  keys.after(inFull);
  return {
    get: () => input.value,
    set(text) {
      setValue(input, text);
      inFull.textContent = !isSet && input.scrollWidth > input.clientWidth ? text : "";
      if (!isSet) return;
      const names = chosen();
      labelButtons.forEach((key, at) => {
        key.setAttribute("aria-pressed", names.includes(question.labels[at]));
      });
      none.setAttribute("aria-pressed", isEmptyList(text, question));
    },
  };
}

function numberBoxes(input, question) {
  const group = groupAfter(input, "boxes", say("boxes"));
  input.hidden = true;
  const boxes = question.boxes.map((caption) => {
    const box = group.appendChild(element("label", "", caption)).appendChild(element("input"));
    return Object.assign(box, { maxLength: MOST_IN_A_BOX, autocomplete: "off", spellcheck: false });
  });
  return {
    get: () => boxes.map((box) => box.value).join(BOX_SEPARATOR),
    set(text) {
      const texts = text.split(BOX_SEPARATOR);
      boxes.forEach((box, at) => setValue(box, texts[at] ?? ""));
    },
  };
}
