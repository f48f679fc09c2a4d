// Settling doubts. Undo goes back through all that was decided in this tab.

import { arrive, isTextBox, settings, show, stage } from "./stage.js";

const decided = []; // each doubt's id and what was decided, the latest last

function undo() {
  const { url } = stage.querySelector("#undo").dataset;
  if (decided.length > 0 && !stage.hasAttribute("aria-busy")) show(url, decided.pop());
}

// A key that was pressed before a doubt was seen must not decide it.
settings.replaysKeys = false;
settings.onShown = () => {
  const button = stage.querySelector("#undo");
  const { doubt, was } = button.dataset;
  if (doubt) decided.push({ doubt, was });
  button.hidden = decided.length === 0;
  stage.querySelector('.people [aria-current="true"]')?.scrollIntoView({ block: "nearest", container: "nearest" });
  window.scrollTo(0, 0);
};

stage.addEventListener("click", (event) => {
  const option = event.target.closest("[data-decision]");
  if (option && !stage.hasAttribute("aria-busy")) {
    const fields = new FormData(option.form);
    fields.set("decision", option.dataset.decision);
    show(option.form.getAttribute("action"), fields);
  }
  if (event.target.closest("#undo")) undo();
});

document.addEventListener("keydown", (event) => {
  const isWriting = isTextBox(event.target) && event.target.value;
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !isWriting) {
    event.preventDefault();
    undo();
  }
});

arrive();
