// The book as it was last saved, with each mistake and finding at its line.

import { $, capital, counted, draw, el, openTab } from "./page.js";

const TONES = { mistake: "bad", finding: "bad", warning: "warn" };

export function showBook({ book }) {
  const { name, version, file, text, status, problems, proved } = book;
  const faults = problems.filter((each) => each.level !== "warning");
  const [summary, tone] =
    status === "checking" ? ["checking…", "plain"]
    : status === "broken" ? [counted(faults.length, "mistake"), "bad"]
    : faults.length ? [counted(faults.length, "finding"), "bad"]
    : ["check passed", "good"];
  $("book-status").className = `pill ${tone}`;
  $("book-status").textContent = `${name} ${version} · ${summary}`;
  $("problems").hidden = !faults.length;
  $("problems").textContent = faults.length;

  draw("broken", [status === "broken" && faults], () => status === "broken" &&
    el("div.banner.bad", el("p", el("strong", "The book has a mistake, so the last good version is still answering. "), located(faults[0]))));
  draw("findings", book, () => [
    el("p.quiet", "Save ", el("code", file), " in your editor, and it is loaded and checked again."),
    el("p.chips", proved.map((each) => el("span.badge.good", capital(each)))),
    problems.map((each) => el(`p.problem.${TONES[each.level]}`, located(each))),
  ]);
  draw("source", [text, problems], () => code(text.replace(/\n$/, "").split("\n"), 1, problems));
}

function located({ line, message }) {
  return [line && [el("button.link", { click: () => goToLine(line) }, `Line ${line}`), ": "], message];
}

/** Numbered lines, each followed by its problems. */
export function code(lines, first, problems = []) {
  return el("div.code", lines.map((text, place) => {
    const number = first + place, here = problems.filter((each) => Math.min(each.line, lines.length) === number);
    const [, indent, key, rest] = /^([\s-]*)([\w.-]+:(?=\s|$))?(.*)$/s.exec(text);
    return el("div", { "data-line": number },
      el("div.line", el("span.number", { "aria-hidden": true }, number),
        el("code", indent, key && el("b", key), el(rest.startsWith("#") ? "i" : "span", rest))),
      here.map(({ level, message, example }) =>
        el(`p.problem.${TONES[level]}`, message, example && el("code", `Example: ${JSON.stringify(example)}`))));
  }));
}

export function goToLine(number) {
  openTab("book");
  const line = $("source").querySelector(`[data-line="${number}"]`) ?? $("source").querySelector("[data-line]:last-child");
  line.tabIndex = -1;
  line.focus();
  line.scrollIntoView({ block: "center" });
}

$("book-status").onclick = () => openTab("book");
