// The frame of the page: the tabs, the customer, the clock, and the loop that keeps each pane up to date.

import { showBook } from "./book.js";
import { showDesk } from "./desk.js";
import { $, ask, draw, el, failed, notify, openTab, request, visitor } from "./page.js";
import { showRecords } from "./records.js";
import { showWhy } from "./why.js";

const DAY = 24 * 3600 * 1000;

let view, asked = {};

/** The bot forgets its question after a day's silence, though the chat's buttons still look alive. */
function showLapse({ turns, clock }) {
  const last = turns.at(-1), now = Date.parse(clock.now);
  if (last?.id !== asked.id) asked = { id: last?.id, at: now };
  // A case that waits for an agent hides what the bot awaits.
  const isOpen = last?.state === "flagged" ? $("chat").contentDocument.querySelector("fieldset:enabled") : last?.state.startsWith("awaiting");
  const hasLapsed = isOpen && now - asked.at > DAY;
  draw("lapsed", !!hasLapsed, () => hasLapsed && el("p.banner.warn",
    "The clock is now more than a day past the last message, so the bot’s open offer or question has expired, " +
    "and its buttons no longer answer it. Ask again in the chat to see what is owed at this time."));
}

function show() {
  const { book, clock, customers, mails, model } = view;
  document.title = `${book.name} · Owed playground`;
  draw("customer", customers, () => customers.map((each) => el("option", { selected: each.is_chosen || null }, each.label)));
  if (document.activeElement !== $("time")) $("time").value = clock.now.slice(0, 19);
  $("zone").textContent = clock.zone + (clock.is_moved ? ", stopped" : "");
  $("clock-back").hidden = !clock.is_moved;
  $("reader").textContent = model ? `Read by ${model}` : "Read locally, with no key";
  draw("mails", mails, () => mails.slice(-1).map((mail) =>
    el("div.mail", el("strong", `E-mail to ${mail.to}, shown and not sent: ${mail.subject}`), el("p", mail.text))));
  for (const pane of [showLapse, showWhy, showDesk, showRecords, showBook]) pane(view);
}

/** Until another token takes this one's place. */
async function follow(token) {
  const pause = () => new Promise((resolve) => setTimeout(resolve, 1000));
  let after = 0, isLost = false;
  while (token === visitor.token) {
    // A browser has few connections to one server, so a tab that nobody looks at holds none.
    while (document.hidden) await pause();
    const latest = await request(`view?after=${after}`, { signal: visitor.leaving.signal }).catch(() => null);
    if (token !== visitor.token) return;
    if (!latest && !isLost) notify("bad", "The playground does not answer. This page goes on once it does.");
    isLost = !latest;
    if (latest) {
      if (!after) $("notice").replaceChildren();
      view = latest;
      show();
    } else await pause();
    after = latest?.revision ?? 0;
  }
}

// The chat says who the visitor is, and again if that changes.
onmessage = ({ source, origin, data }) => {
  if (source !== $("chat").contentWindow || origin !== location.origin) return;
  if (data.owed !== "token" || data.token === visitor.token) return;
  visitor.leaving?.abort();
  Object.assign(visitor, { token: data.token, leaving: new AbortController() });
  follow(data.token);
};

async function startAfresh({ person, account }) {
  await ask("afresh", { person, account });
  for (const id of ["notice", "answer"]) $(id).replaceChildren();
  $("chat").contentWindow.location.reload();
}

async function save() {
  const { path, command } = await ask("transcript");
  notify("good", `Saved as ${path}. Run it with `, el("code", command));
}

const moveClock = (to) => ask("clock", to).catch(failed("The clock was not moved"));

$("afresh").onclick = $("customer").onchange = () =>
  startAfresh(view.customers[$("customer").selectedIndex]).catch(failed("Not started afresh"));
$("save").onclick = () => save().catch(failed("Not saved"));
$("clock").onsubmit = (event) => {
  event.preventDefault();
  moveClock({ to: $("time").value });
};
$("clock-back").onclick = () => moveClock({});
for (const step of document.querySelectorAll("[data-days]")) step.onclick = () => moveClock({ days: +step.dataset.days });

const tabs = [...document.querySelectorAll("[role=tab]")];
for (const [place, tab] of tabs.entries()) {
  tab.onclick = () => openTab(tab.getAttribute("aria-controls"));
  tab.onkeydown = ({ key }) => {
    const to = { ArrowLeft: place - 1, ArrowRight: (place + 1) % tabs.length, Home: 0, End: -1 }[key];
    if (to === undefined) return;
    tabs.at(to).click();
    tabs.at(to).focus();
  };
}

openTab("why");
$("chat").src = "/chat";
