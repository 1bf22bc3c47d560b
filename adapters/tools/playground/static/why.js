// Why each reply was given.

import { code, goToLine } from "./book.js";
import { openCard } from "./desk.js";
import { $, ask, capital, draw, el, entry, failed, spaced, when } from "./page.js";

const VERDICTS = {
  owed: ["Owed", "good"], owed_if: ["Owed, on a claim", "good"], refused: ["Not owed", "bad"],
  ask: ["Needs an answer", "warn"], agent: ["For an agent", "warn"], told: ["Told", "plain"],
};
const NORMS = { obliged: ["Grants", "good"], forbidden: ["Refuses", "bad"], notice: ["Notes", "plain"] };
const STATES = {
  awaiting_reference: "Asked which record", awaiting_proof: "Asked for a proof", awaiting_answer: "Asked a question",
  awaiting_confirmation: "Asked to confirm", with_agent: "With an agent", flagged: "Waiting for an agent",
};

let chosen, latest;

export function showWhy(view) {
  const { turns } = view, made = view.desk.cards.filter((each) => each.kind === "commitment");
  const isNew = turns.at(-1)?.id !== latest;
  if (isNew) chosen = latest = turns.at(-1)?.id;
  const turn = turns.find((each) => each.id === chosen);
  const choose = (each) => () => {
    chosen = each.id;
    showWhy(view);
  };
  $("turns").hidden = !turn;
  draw("turns", [latest, chosen], () =>
    turns.map((each) => entry(each === turn, choose(each), el("span.said", each.said || "(no text)"), outcome(each))));
  if (isNew) $("turns").scrollTo($("turns").scrollWidth, $("turns").scrollHeight);
  const from = turn ? [chosen, made.map((each) => each.status)] : [view.suggestions, view.records];
  if (draw("turn", from, () => (turn ? explained(turn, made) : welcome(view)))) $("turn").scrollTop = 0;
}

function welcome({ suggestions, records }) {
  const own = records.filter((each) => each.is_theirs).map((each) => each.reference);
  return el("div.welcome",
    el("h2", "Write to the bot as a customer"),
    el("p.quiet", "For each reply, this pane shows what was read, the facts, the book’s rules that held, and what lapses when."),
    suggestions.length > 0 && el("h3", "Try one of the book’s own examples"),
    el("div.suggestions", suggestions.map((text) => el("button", { click: () => say(text) }, text))),
    el("p.quiet", own.length ? `This customer’s records: ${own.slice(0, 8).join(", ")}` : "This customer owns no record."));
}

/** Through the chat's own box, so that it is a message like any other. */
function say(text) {
  const box = $("chat").contentDocument.querySelector("textarea");
  box.value = text;
  box.form.requestSubmit();
  box.focus();
}

function badge(labels, name) {
  const [label, tone] = labels[name] ?? [capital(spaced(name)), "warn"];
  return el(`span.badge.${tone}`, label);
}

function outcome(turn) {
  if (turn.commitments.length) return el("span.badge.good", "Committed");
  if (turn.stopped.length) return el("span.badge.bad", "Guard stepped in");
  const verdict = turn.decisions[0]?.verdict;
  if (verdict && (verdict === "refused" || !STATES[turn.state])) return badge(VERDICTS, verdict);
  return el("span.badge.plain", STATES[turn.state] ?? "Answered");
}

const section = (title, ...parts) => el("section.part", el("h3", title), el("div", parts));
const none = (text) => el("p.quiet", text);

function explained(turn, made) {
  const found = turn.reading.length ? turn.reading : turn.commands.map((each) => each.replace(/\B[A-Z]/g, " $&").toLowerCase());
  return [
    !turn.decisions.length && el("h2", "No decision was needed"),
    turn.decisions.slice(0, 1).map(heading),
    section("Reading",
      el("p", el("q", turn.said)),
      el("p.chips", found.map((each) => el("span.chip", each)), el("span.quiet", turn.reader ? `Read by ${turn.reader}` : "Settled by code, with no model"))),
    turn.decisions.map((each, place) => [place > 0 && heading(each), decided(each)]),
    turn.rules.length > 0 && section("Rules cited", turn.rules.map(rule)),
    turn.sources.length > 0 && section("Article quoted", turn.sources.map((each) => el("p", el("strong", each.heading), " ", el("span.quiet", each.file)))),
    section("Guard", turn.stopped.map(stopped), !turn.stopped.length && none("It stopped nothing.")),
    section("Commitments", made.map((each) => commitment(each, turn)), !made.length && none("None so far.")),
    section(turn.is_draft ? "Draft" : "Reply",
      turn.reply ? [el("p.words", turn.reply), none(`In the ${turn.sources.length ? "article" : turn.wording}’s words.`)] : none("The bot was silent.")),
  ];
}

function heading({ request, record, verdict }) {
  return el("h2", capital(request), record && el("span.quiet", record), badge(VERDICTS, verdict));
}

function decided(decision) {
  const { facts, answers, granted, rules, question } = decision;
  const rows = [
    ...facts.filter((each) => each.used).map((each) => [each.name, each.value]),
    ...Object.entries(answers).map(([name, value]) => [`${name} (their answer)`, value]),
    ...(granted.length ? [["granted already", granted]] : []),
  ];
  const unused = facts.filter((each) => !each.used).map((each) => [each.name, each.value]);
  return [
    section("Rules that held", rules.map(rule),
      question && none(`The book needs an answer to “${spaced(question)}”.`),
      !rules.length && !question && none("None.")),
    section("Timeline", timeline(decision)),
    section("Facts", pairs(rows), !rows.length && none("It rests on none."),
      unused.length > 0 && el("details", el("summary", "The record’s other facts"), pairs(unused))),
  ];
}

function pairs(rows) {
  const isTable = ([, value]) => Array.isArray(value) && typeof value[0] === "object";
  return [
    el("dl", rows.filter((each) => !isTable(each)).map(([name, value]) => [el("dt", spaced(name)), el("dd", worded(value))])),
    rows.filter(isTable).map(table),
  ];
}

function table([name, rows]) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  return el("div.rows", el("table.facts", el("caption", spaced(name)),
    el("tr", columns.map((each) => el("th", { scope: "col" }, spaced(each)))),
    rows.map((row) => el("tr", columns.map((each) => el("td", worded(row[each] ?? null)))))));
}

function worded(value) {
  if (Array.isArray(value)) return value.map(worded).join(", ") || "none";
  if (value === null) return "unknown";
  if (typeof value === "object") return Object.entries(value).map(([name, each]) => `${spaced(name)}: ${worded(each)}`).join(" · ");
  return typeof value === "boolean" ? (value ? "yes" : "no") : String(value);
}

function rule({ id, title, norm, values = {}, line, lines }) {
  const gives = Object.entries(values).map(([name, value]) => `${spaced(name)} = ${value}`);
  return el("div.rule",
    el("header", el("strong", id), title, norm && badge(NORMS, norm),
      el("button.link", { click: () => goToLine(line), "aria-label": `${id} in the book, line ${line}` }, `Line ${line}`)),
    code(lines, line),
    gives.length > 0 && el("footer", gives.join(" · ")));
}

function timeline({ moments, changes }) {
  const jump = (label, to) => el("button.small", { click: () => ask("clock", { to }).catch(failed("The clock was not moved")) }, label);
  let step;
  return [
    el("ol.timeline",
      moments.map(([moment, act, verdict]) => {
        step = moment.replace(/^\d+ /, "") || step;
        return el("li", el("strong", step === "now" ? "Now" : `After ${spaced(step)}`), spaced(act), badge(VERDICTS, verdict));
      }),
      changes.map((each) => el("li.later",
        el("strong", each.event ? `If ${each.event}` : `After ${when(each.last_second)}`),
        each.act, badge(VERDICTS, each.after),
        el("span.quiet", [...each.rules, each.before === each.after && "on other terms", each.never_again && "for good"].filter(Boolean).join(", ")),
        each.last_second && el("span.jumps", jump("Go to the last second", each.last_second), jump("Go just past it", each.first_second))))),
    !changes.length && none("No deadline or event changes this."),
  ];
}

const stopped = ({ kind, reason, sentence }) =>
  el("div.stopped", el("strong", capital(spaced(kind))), el("p", reason), sentence && el("del", sentence));

function commitment({ address, number, what, status, rules }, turn) {
  return el("div.commitment",
    el("p", el("strong", capital(what))),
    el("p.chips", el("button.link", { click: () => openCard(address) }, number), el("span.badge.plain", capital(status)),
      el("span.quiet", rules.join(", ")), turn.commitments.includes(number) && el("span.badge.good", "Made by this reply")));
}
