// The records, each with a form of the book's facts.

import { ask, draw, el, entry, spaced } from "./page.js";

const HINTS = {
  money: "an amount, such as 412.50", int: "a whole number", decimal: "a number", duration: "such as 90m or 3d",
  datetime: "such as 2026-12-01T09:30",
};

let chosen;
const outcome = el("p", { role: "status" });

export function showRecords(view) {
  const { records, form } = view, record = records.find((each) => each.reference === chosen) ?? records[0];
  const choose = (each) => () => {
    chosen = each.reference;
    outcome.textContent = "";
    showRecords(view);
  };
  draw("record-list", [records, chosen], () => records.map((each) =>
    entry(each === record, choose(each), el("span.said", each.reference),
      el("span.chips", each.is_theirs && el("span.badge.plain", "This customer’s"), each.edited.length > 0 && el("span.badge.warn", "Edited")))));
  draw("record", [record, form], () => (record ? editor(record, form) : el("p.quiet", "There are no records to list.")));
}

function editor({ reference, facts, proofs, edited }, form) {
  const fields = control({ kind: "item", parts: form }, facts, "");
  async function apply(given, done) {
    try {
      await ask("record", { reference, facts: given });
      [outcome.className, outcome.textContent] = ["quiet", done];
    } catch (error) {
      [outcome.className, outcome.textContent] = ["error", `Not changed: ${error.message}`];
    }
  }
  function submit(event) {
    event.preventDefault();
    apply(fields.read(), "Changed. The next reply will see it.");
  }
  return el("form.editor", { submit, novalidate: "" },
    el("h2", reference),
    el("p.quiet", "Edits last until the playground stops, and never touch the file. A blank fact is unknown. ",
      Object.entries(proofs).map(([name, value]) => value && `Its ${spaced(name)} is ${value}. `)),
    fields.node,
    el("div.actions",
      el("button.primary", { type: "submit" }, "Apply"),
      edited.length > 0 && el("button", { click: () => apply({}, "It is as the file has it.") }, "Undo edits"),
      outcome));
}

/** A field of any type: its node, and a function that reads its value. */
function control(type, value, name) {
  if (type.kind === "list") return list(type, value, name);
  if (type.kind === "item" || type.kind === "map") return group(type, value, name);
  const options = type.kind === "bool" ? ["yes", "no"] : type.kind === "one_of" ? type.options : null;
  const node = options
    ? el("select", el("option", { value: "" }, "unknown"), options.map((each) => el("option", each)))
    : el("input", { type: type.kind === "date" ? "date" : "text", placeholder: HINTS[type.kind] });
  node.setAttribute("aria-label", name);
  const first = (node.value = typeof value === "boolean" ? (value ? "yes" : "no") : value ?? "") && node.value;
  const typed = () => (type.kind === "bool" && node.value ? node.value === "yes" : node.value);
  // A date that is half typed reads as blank, which would make it unknown without a word.
  return { node, read: () => (node.validity.badInput ? "an incomplete date" : node.value === first ? value : typed()) };
}

function group(type, value, name) {
  const parts = Object.entries(type.parts).map(([key, each]) => [key, control(each, value?.[key], `${name} ${spaced(key)}`.trim())]);
  return {
    parts,
    node: el("div.fields", parts.map(([key, each]) => [el("span", { "aria-hidden": true }, spaced(key)), each.node])),
    read: () => ({ ...value, ...Object.fromEntries(parts.map(([key, each]) => [key, each.read()])) }),
  };
}

function list(type, value, name) {
  if (!value?.length) return { node: el("p.quiet", value ? "none" : "unknown"), read: () => value };
  const rows = value.map((each, place) => group(type, each, `${name} ${place + 1}`));
  const table = el("table",
    el("tr", Object.keys(type.parts).map((key) => el("th", { scope: "col" }, spaced(key)))),
    rows.map((row) => el("tr", row.parts.map(([, each]) => el("td", each.node)))));
  return { node: el("div.rows", table), read: () => rows.map((row) => row.read()) };
}
