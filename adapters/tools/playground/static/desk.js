// The agent's side: the queue, a card with its thread, and a box for replies and commands.

import { $, ask, draw, el, entry, openTab } from "./page.js";

let view, chosen, known = [];

export function showDesk(latest) {
  view = latest;
  const { agents, queue, cards } = view.desk;
  const fresh = cards.find((each) => !known.includes(each.address));
  known = cards.map((each) => each.address);
  // A new card must not take the place of the one under which the agent is writing.
  if (!known.includes(chosen) || (fresh && !$("agent-text").value)) chosen = (fresh ?? cards[0])?.address;
  const open = cards.find((each) => each.address === chosen), waiting = cards.filter((each) => each.is_waiting).length;

  $("waiting").hidden = !waiting;
  $("waiting").textContent = `${waiting} waiting`;
  $("agent-text").placeholder =
    { case: "Reply to the customer, or type !help", commitment: "Leave a note, or type !help" }[open?.kind] ?? "Type !help";
  draw("agent", agents, () => agents.map((name) => el("option", name)));
  draw("queue", [queue, chosen, cards.map((each) => [each.card.title, each.is_waiting])], () => [
    el("p.quiet", queue.title),
    cards.map((each) => {
      const [name, ...status] = each.card.title.split(" · ");
      return entry(each === open, () => openCard(each.address), el("span.said", name),
        el(`span.badge.${each.is_waiting ? "warn" : "plain"}`, status.at(-1)));
    }),
    buttons(queue),
  ]);
  if (draw("card", open ?? null, () => (open ? opened(open) : empty()))) $("thread")?.lastElementChild?.scrollIntoView({ block: "nearest" });
}

export function openCard(address) {
  chosen = address;
  openTab("desk");
  showDesk(view);
}

const empty = () => el("div.welcome", el("h2", "No case yet"),
  el("p.quiet", "Ask for a person in the chat, or confirm a request. Its card comes here, as it would to your staff channel."));

const opened = ({ card, thread }) => [
  el("article.card", page(card)),
  el("h3", "Thread"),
  el("div", { id: "thread" }, thread.map((each) => [each.lines.map(message), buttons(each)])),
];

function page({ title, lines, ...rest }) {
  return [title && el("h2", title), el("dl", lines.map(field)), buttons(rest)];
}

function field({ label, text, quoted, at, link }) {
  const name = link ? el("button.link", { click: () => openCard(link) }, label) : label;
  const time = at && new Date(at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: view.clock.zone });
  return [el("dt", name), el(`dd.${quoted ? "quoted" : ""}.${label ? "" : "wide"}`, [text, time].filter(Boolean).join(" · "))];
}

function message({ label, text, quoted }) {
  if (!quoted) return el("p.event", [label, text].filter(Boolean).join(": "));
  return el("div.message", el("strong", label), el("p.words", text));
}

function buttons({ buttons }) {
  return buttons.length > 0 && el("div.actions", buttons.map(({ label, value }) => el("button", { click: () => act({ button: value }) }, label)));
}

async function act(what) {
  const { answer } = await ask("desk", { agent: $("agent").value, ...what }).catch((error) => ({
    answer: { lines: [{ label: "", text: `Nothing was done: ${error.message}` }], buttons: [] },
  }));
  const close = el("button.link", { click: () => $("answer").replaceChildren() }, "Dismiss");
  $("answer").replaceChildren(...(answer ? [el("div.answer", { tabindex: 0 }, close, page(answer))] : []));
}

$("agent-form").onsubmit = (event) => {
  event.preventDefault();
  const text = $("agent-text").value.trim();
  $("agent-text").value = "";
  if (text) act({ text, under: chosen });
};
