// What every pane uses. Text reaches the page only through `el`, as text.

export const $ = (id) => document.getElementById(id);

/** el("p.quiet", {title: "x"}, "text", child). A function among the attributes listens for that event. */
export function el(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  if (tag === "button") node.type = "button";
  for (const part of parts.flat(Infinity)) {
    if (part instanceof Node || (part && typeof part !== "object")) node.append(part);
    else for (const [key, value] of Object.entries(part || {})) {
      if (typeof value === "function") node.addEventListener(key, value);
      else if (value != null) node.setAttribute(key, value);
    }
  }
  return node;
}

const drawn = new Map();

/** Draws again only if `from` has changed, so that focus, scrolling and half-typed text survive an update. */
export function draw(id, from, make) {
  const key = JSON.stringify(from), node = $(id);
  if (drawn.get(id) === key) return false;
  drawn.set(id, key);
  const controls = () => [...node.querySelectorAll("button, input, select")];
  const focused = controls().indexOf(document.activeElement);
  node.replaceChildren(...[make()].flat(Infinity).filter(Boolean));
  if (focused >= 0) (controls()[focused] ?? node).focus({ preventScroll: true });
  return true;
}

export const visitor = {};

/** Throws an error whose message is fit to show. */
export async function request(path, options) {
  const headers = { Authorization: `Bearer ${visitor.token}` };
  const response = await fetch(`/playground/${path}`, { ...options, headers }).catch(() => {
    throw new Error("the playground does not answer");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export const ask = (action, body = {}) => request(action, { method: "POST", body: JSON.stringify(body) });

export function notify(kind, ...parts) {
  const close = el("button.link", { click: () => $("notice").replaceChildren() }, "Dismiss");
  $("notice").replaceChildren(el(`div.banner.${kind}`, el("p", parts), close));
}

export const failed = (what) => (error) => notify("bad", `${what}: ${error.message}`);

export function openTab(id) {
  for (const tab of document.querySelectorAll("[role=tab]")) {
    const isOpen = tab.id === `${id}-tab`;
    tab.setAttribute("aria-selected", isOpen);
    tab.tabIndex = isOpen ? 0 : -1;
    $(tab.getAttribute("aria-controls")).hidden = !isOpen;
  }
}

/** An entry of the list at a pane's left. */
export const entry = (isCurrent, click, ...parts) => el("button.entry", { "aria-current": isCurrent, click }, parts);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const spaced = (name) => name.replaceAll("_", " ");
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A time that is on the book's clocks already. */
export function when(iso) {
  const style = { dateStyle: "medium", timeStyle: "medium", timeZone: "UTC" };
  return new Date(`${iso.slice(0, 19)}Z`).toLocaleString("en-GB", style);
}
