// What every screen shares. The server does the work; this only keeps the page honest about it.

// A click on a control whose script has not run would be lost, so the page shows only when all have.
// This script is not deferred like the others, since it must run before anything is drawn.
document.documentElement.classList.add("loading");
document.addEventListener("DOMContentLoaded", () => document.documentElement.classList.remove("loading"));

function showProblem(words) {
  const message = document.createElement("p");
  message.className = "message problem";
  message.textContent = words;
  document.getElementById("messages").replaceChildren(message);
}

const STOPPED = "qgen has stopped, so that was not saved. Start it again; your earlier work is safe.";
const FAULT = "qgen has a fault. Its window has the details: please report them.";

document.addEventListener("htmx:sendError", () => showProblem(STOPPED));

// A problem stays until the teacher next does something that succeeds.
document.addEventListener("htmx:afterRequest", (event) => {
  const { xhr, requestConfig } = event.detail;
  if (xhr.status === 200 && requestConfig.verb !== "get") {
    document.getElementById("messages").replaceChildren();
  }
});

// A double click is one press. Its second click may land on whatever the first has put there, such
// as the next student's button, and is then ignored. `data-repeats` marks a control that is meant
// to be clicked quickly all the same, and `data-once` one whose second click would undo its first.

let firstClicked = null;

document.addEventListener(
  "click",
  (event) => {
    const control = event.target.closest("a, button, label, summary");
    if (event.detail < 2) {
      firstClicked = control;
    } else if (control && !control.matches("[data-repeats]")) {
      if (control === firstClicked && !control.matches("[data-once]")) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  },
  { capture: true },
);

// Dialogs: a button names the one that it opens, and any marked control inside closes it.

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  event.target.closest("[data-closes]")?.closest("dialog").close();
});

// Dropping files. A drop anywhere else would make the browser leave the app to show the file.

function markDropZone(zone) {
  for (const one of document.querySelectorAll(".drop")) one.classList.toggle("over", one === zone);
}

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  const zone = event.target.closest(".drop");
  event.dataTransfer.dropEffect = zone ? "copy" : "none";
  markDropZone(zone);
});

document.addEventListener("dragleave", () => markDropZone(null));

document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  markDropZone(null);
  const chooser = event.target.closest(".drop")?.querySelector("input");
  if (!chooser) return;
  if (event.dataTransfer.files.length > 1 && !chooser.multiple) {
    showProblem("Drop one file here.");
    return;
  }
  chooser.files = event.dataTransfer.files;
  chooser.dispatchEvent(new Event("change", { bubbles: true }));
});

// The server refuses too, but only once it has been sent every byte.
function refuseIfTooLarge(event) {
  const chooser = event.target;
  const most = Number(chooser.dataset.mostBytes);
  if ([...chooser.files].reduce((bytes, file) => bytes + file.size, 0) <= most) return;
  event.stopPropagation();
  chooser.value = "";
  showProblem(`That is more than ${Math.floor(most / 1e6)} MB. Drop the files in several goes.`);
}

// The columns of a file. The server is told only what the teacher has corrected.
function takeColumn(menu) {
  const table = menu.closest(".columns");
  const menus = [...table.querySelectorAll("[data-column]")];
  for (const pick of table.querySelectorAll("[data-pick]")) {
    if (pick.name !== menu.value && pick.name !== menu.dataset.was) continue;
    const isOnlyThis = pick.name === menu.value && "single" in pick.dataset;
    const taken = isOnlyThis ? [menu] : menus.filter((one) => one.value === pick.name);
    pick.value = taken.map((one) => one.dataset.column).join(",");
  }
}

// These come before htmx's own listeners, which send the form.
document.addEventListener(
  "change",
  (event) => {
    if (event.target.matches(".drop input")) refuseIfTooLarge(event);
    if (event.target.matches("[data-column]")) takeColumn(event.target);
  },
  { capture: true },
);

// So that the same file can be chosen again, and is not sent again with the rest of its form.
document.addEventListener("htmx:afterRequest", (event) => {
  const source = event.detail.requestConfig.elt;
  if (source.matches(".drop input")) source.value = "";
});
