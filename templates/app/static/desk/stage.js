// What the keyboard-driven pages of Grade share: one request at a time, and keys that wait for it.
//
// In the page, `data-go` marks a link or a form that loads the next stage, and `data-send` a form
// that is posted for it. `data-key` gives a control its key, `data-first` takes the focus, and the
// up and down arrows move among the controls with `data-stop`. `data-reloads` gives up what could
// not be saved. `showProblem` and its messages come from app.js.

export const stage = document.getElementById("stage");
export const settings = {
  replaysKeys: true, // whether keys that were pressed while a stage loaded are used on it
  mayLeave: async () => true,
  isAnyUnsaved: () => false, // in the box in hand, or because it was refused
  onShown() {},
};

let lastInLine = Promise.resolve();
let holds = 0;
let heldKeys = [];

/** Run a task once those before it have ended, so that saves arrive in the order of the keys. */
export function inTurn(task) {
  const ended = lastInLine.then(task);
  lastInLine = ended.catch(() => {});
  return ended;
}

/** The server's answer. Throws an error, in words for the teacher, if there is none or a refusal. */
export async function request(url, fields) {
  const posted = fields && { method: "POST", body: new URLSearchParams(fields), keepalive: true };
  let response;
  try {
    response = await fetch(url, { headers: { "HX-Request": "true" }, ...posted });
  } catch {
    throw new Error(STOPPED);
  }
  if (response.ok) return response;
  if (response.status >= 500) throw new Error(FAULT);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  throw new Error(page.body.textContent.trim());
}

export function isTextBox(element) {
  return element.matches("textarea, input:not([type=checkbox], [type=radio])");
}

/** Keep the keys that are pressed during a task. They are used afterwards, if it returns true. */
export async function holdingKeys(task) {
  holds += 1;
  stage.setAttribute("aria-busy", "true");
  let goesOn = false;
  try {
    goesOn = await task();
  } catch (error) {
    stage.querySelector("dialog[open]")?.close();
    showProblem(error.message);
  } finally {
    holds -= 1;
    if (!goesOn || !settings.replaysKeys) heldKeys = [];
    if (holds === 0) stage.removeAttribute("aria-busy");
    while (holds === 0 && heldKeys.length > 0) replay(heldKeys.shift());
  }
}

/** A browser does nothing of its own for a key that a script presses, so this does that too. */
function replay(key) {
  const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true });
  const isLeftToBrowser = document.activeElement.dispatchEvent(event);
  const target = document.activeElement; // which the key may have changed
  if (!isLeftToBrowser || !isTextBox(target)) return;
  const { selectionStart: start, selectionEnd: end } = target;
  if (key === "Enter") {
    target.form?.requestSubmit();
  } else if (key === "Backspace" || key.length === 1) {
    const from = key === "Backspace" && start === end ? Math.max(0, start - 1) : start;
    target.setRangeText(key === "Backspace" ? "" : key, from, end, "end");
    target.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/** Replace the stage. Returns false if the new one has a complaint to make. */
export async function load(url, fields) {
  const response = await inTurn(() => request(url, fields));
  stage.innerHTML = await response.text();
  document.getElementById("messages").replaceChildren();
  window.scrollTo(0, 0);
  arrive();
  return !stage.querySelector('[aria-invalid="true"]');
}

export function show(url, fields) {
  return holdingKeys(async () => (await settings.mayLeave()) && load(url, fields));
}

/** The caret goes after any refused text, so that typing on blindly cannot turn it into a roll. */
export function arrive() {
  // The address names what is shown, so that loading it again never shows another student.
  history.replaceState(null, "", stage.querySelector("[data-address]")?.dataset.address);
  const first = stage.querySelector('[aria-invalid="true"]') ?? stage.querySelector("[data-first]");
  first?.focus({ preventScroll: true });
  if (first && isTextBox(first)) first.setSelectionRange(first.value.length, first.value.length);
  settings.onShown();
}

function submit(form, button) {
  const fields = new URLSearchParams(new FormData(form, button));
  const url = form.getAttribute("action");
  if ("send" in form.dataset) show(url, fields);
  else show(`${url}?${fields}`);
}

function moveAmongStops(event) {
  const stops = [...stage.querySelectorAll("[data-stop]")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || stops.length === 0) return;
  event.preventDefault();
  const at = stops.indexOf(event.target);
  stops[Math.max(0, Math.min(stops.length - 1, at + step))].focus();
}

function useKey(event) {
  const { key, target } = event;
  const isCharacter = key.length === 1;
  const isWriting = isTextBox(target) && (isCharacter || (target.value && key !== "Escape"));
  const name = CSS.escape(isCharacter ? key.toLowerCase() : key);
  const control = stage.querySelector(`[data-key="${name}"]`);
  if (!control || isWriting) {
    moveAmongStops(event);
    return;
  }
  event.preventDefault();
  if (event.repeat) return;
  if (isTextBox(control)) {
    control.focus();
    if (control.matches("input")) control.select(); // a comment is added to, and not replaced
  } else {
    control.click();
  }
}

export function isPlain(event) {
  return !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
}

document.addEventListener(
  "keydown",
  (event) => {
    if (holds === 0 || !isPlain(event) || /^F\d/.test(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) heldKeys.push(event.key);
  },
  { capture: true },
);

document.addEventListener("keydown", (event) => {
  const isElsewhere = event.target.closest("dialog, select");
  if (isPlain(event) && !event.defaultPrevented && !isElsewhere) useKey(event);
});

// The browser asks before it leaves. Saving as the page closes would be too late for a reload,
// which would then show no mark where there is one.
window.addEventListener("beforeunload", (event) => {
  if (settings.isAnyUnsaved()) event.preventDefault();
});

stage.addEventListener("click", (event) => {
  if (event.target.closest("[data-reloads]")) holdingKeys(() => load(location.href));
  const link = event.target.closest("a[data-go]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (holds === 0) show(link.href);
});

stage.addEventListener("submit", (event) => {
  event.preventDefault();
  if (holds === 0 && event.target.matches("[data-go], [data-send]")) submit(event.target, event.submitter);
});

stage.addEventListener("change", (event) => {
  if (event.target.form?.matches("[data-on-change]")) submit(event.target.form);
});
