// A question and its spares: other versions, offered after a miss, which never change the mark.

import { makeCard } from "./card.js";
import { isWritten, judge } from "./marks.js";
import { CAN_UNPACK, unpack } from "./packing.js";
import { button, control, element, say } from "./page.js";
import { load, redraw, save, saveQuietly } from "./store.js";
import { isTestRunning } from "./test_clock.js";

function sectionFrom(html) {
  const holder = element("div");
  holder.innerHTML = html;
  return holder.querySelector(".question");
}

/** Whether the answer that counts fell short. A blank does only once a test has made it final. */
function wasMissed(question) {
  const { first } = load(question.id);
  return first !== undefined && judge(question, first).standing !== "right";
}

/** Returns { card(), draw() }. Only the version that is showing is in the document. */
export function makeVersions(question, subjects) {
  const cards = [makeCard(document.getElementById(question.id), question, subjects)];
  const count = 1 + (CAN_UNPACK ? question.spareCount : 0);
  const switcher = control("versions");
  const offer = button("another", say("another"), () => show(cards.indexOf(showing) + 1));
  const tabs = Array.from({ length: count }, (_, at) => {
    return button("", say(at ? "version" : "original", { number: at + 1 }), () => show(at));
  });
  switcher.firstElementChild.append(...tabs);
  let showing = cards[0];
  let unpacking = null;

  async function addSpares() {
    const { questions, sections } = await unpack(question.spares);
    questions.forEach((spare, at) => {
      cards.push(makeCard(sectionFrom(sections[at]), { ...spare, isSpare: true }, subjects));
    });
    redraw();
  }

  async function show(version) {
    unpacking ??= addSpares();
    await unpacking;
    const opened = Math.max(version, load(question.id).opened ?? 0);
    save(question.id, { version, opened });
    tabs[version].focus();
    window.scrollTo(0, 0);
  }

  function swapIn(card) {
    card.section.className = showing.section.className;
    showing.section.replaceWith(card.section);
    showing = card;
  }

  function draw() {
    const { version = 0, opened = 0 } = load(question.id);
    if (version > 0 && count > 1) unpacking ??= addSpares();
    const card = cards[version] ?? cards[0];
    if (card !== showing) swapIn(card);
    card.draw();
    const at = cards.indexOf(card);
    if (!card.section.contains(switcher)) {
      card.section.querySelector("form").after(offer);
      card.section.prepend(switcher);
    }
    switcher.hidden = opened === 0;
    switcher.lastElementChild.hidden = at === 0;
    tabs.forEach((tab, index) => {
      tab.hidden = index > opened;
      tab.setAttribute("aria-pressed", index === at);
    });
    offer.hidden = at + 1 >= count || isTestRunning() || !wasMissed(card.question);
    // The summary reads this, and so need not unpack every spare.
    const isRight = judge(card.question, load(card.question.id).first).standing === "right";
    if (at > 0 && isRight && !isWritten(question) && !load(question.id).isMastered) {
      saveQuietly(question.id, { isMastered: true });
    }
  }

  return { card: () => showing, draw };
}
