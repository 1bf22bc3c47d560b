// The chat's page. Every text becomes a text node, so nothing that anyone wrote is read as markup.
const $ = (id) => document.getElementById(id);
const words = JSON.parse($("words").textContent);
const isWidget = location.hash === "#widget" && parent !== window;
const LONG_LIST = 8;

// Only a listed site can frame this page. Until the widget names its own, only this origin is told anything.
let host = location.origin;
// All that belongs to one visitor. Starting afresh replaces it, which ends its loops.
let chat;
let isShown = !isWidget;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const tell = (owed, more) => parent !== window && parent.postMessage({ owed, code: chat?.code, ...more }, host);
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
const next = (target, event) => new Promise((resolve) => target.addEventListener(event, resolve, { once: true }));
const notice = (text) => $("notice").textContent === text || ($("notice").textContent = text);

// The widget keeps the token on the site's own origin, since a frame's storage may be blocked.
function stored(token) {
  try {
    if (isWidget) return;
    if (token !== undefined) localStorage.owedToken = token;
    return localStorage.owedToken;
  } catch {}
}

// What is typed or on its way outlasts the page, in this tab and for this token's holder alone.
const holderOf = (token) => token.split(".")[0];

function remember() {
  const unsent = JSON.stringify([holderOf(chat.token), $("text").value, ...chat.unsent]);
  if (isWidget) return tell("unsent", { unsent });
  try {
    sessionStorage.owedUnsent = unsent;
  } catch {}
}

function recall(token, unsent) {
  try {
    const [holder, ...kept] = JSON.parse(isWidget ? unsent : sessionStorage.owedUnsent);
    if (token && holder === holderOf(token)) return kept;
  } catch {}
  return [];
}

// Talking to the server

const request = (token, path, options = {}) =>
  fetch(`chat/${path}`, { ...options, headers: { Authorization: `Bearer ${token}`, ...options.headers } });

// Tries until the server takes or refuses it. It never returns once its visitor has gone.
async function call(mine, path, options = {}) {
  for (let wait = 1; mine === chat; wait = Math.min(wait * 2, 15)) {
    let status, body, after;
    try {
      const signal = AbortSignal.timeout(options.body?.size ? 110000 : 35000);
      const response = await request(mine.token, path, { ...options, signal });
      body = await response.json();
      ({ status } = response);
      after = +response.headers.get("Retry-After");
    } catch {}
    if (mine !== chat) break;
    if (status === 401) {
      // It has expired, or another tab has ended it.
      if (isWidget) tell("refused", { token: mine.token });
      else start(stored() === mine.token ? "" : stored());
      break;
    }
    const isFileRefused = options.body?.size && (status === 507 || after > 60);
    if ([200, 400, 409, 413].includes(status) || isFileRefused) {
      notice("");
      if (status !== 200) console.error(`Owed: ${body.error}`);
      return status === 200 ? body : { refused: status };
    }
    // The next try is answered at once, so that the notice goes as soon as it is untrue.
    path = path.replace("&wait=true", "");
    notice(status === 429 ? words.busy : words.offline);
    await Promise.race([pause(Math.min(after || wait, 60)), next(window, "online")]);
  }
  return new Promise(() => {});
}

function keep(token) {
  stored((chat.token = token));
  tell("token", { token });
  remember();
}

// A good code is exchanged for a token to its account's conversation, unless this is one already.
async function signIn(mine, code) {
  const { token } = await call(mine, "link", { method: "POST", body: JSON.stringify({ code }) });
  if (token) revoke(mine.token);
  return token;
}

async function start(token = "", code, read = 0, unsent) {
  const [typed = "", ...waiting] = recall(token, unsent);
  const mine = (chat = { token, code, read, seen: "", after: 0, open: [], entries: new Map(), pressed: new Set(), unsent: new Set() });
  $("text").value = typed;
  remember();
  if (!token) stored("");
  $("log").ariaLive = "off";
  $("log").replaceChildren();
  $("unanswered").replaceChildren();
  refresh();
  // Messages go one after another, behind the token and the link code.
  const arrived = (mine.queue = (async () => {
    keep((code && (await signIn(mine, code))) || token || (await call(mine, "visitor", { method: "POST" })).token);
  })());
  for (const each of waiting) send(each);
  await arrived;
  for (let wait = false; ; wait = true) {
    // A browser has few connections to one server, so a tab that nobody looks at holds none.
    while (document.hidden) await next(document, "visibilitychange");
    const { after, typing = false, revision = 0 } = mine;
    const news = await call(mine, `messages?${new URLSearchParams({ after, typing, revision, wait })}`);
    if (news.refused) return;
    if (news.token) keep(news.token);
    show(news);
    // What was there before is not read out.
    if (!wait) pause(0.5).then(() => ($("log").ariaLive = "polite"));
  }
}

const revoke = (token) => token && request(token, "visitor", { method: "DELETE", keepalive: true }).catch(() => {});

function restart() {
  revoke(chat.token);
  start("", chat.code);
}

// It keeps its id however often it is tried, so it is stored once.
function send({ text, more, file, id = crypto.getRandomValues(new Uint32Array(3)).join("-"), seen = chat.seen }) {
  const mine = chat;
  const body = JSON.stringify({ id, seen, ...(more ?? { text }) });
  const entry = draw({ id, by: "visitor", text, files: file ? [file.name] : [] });
  const state = element("small", {}, words.sending);
  entry.append(state);
  $("unanswered").append(entry);
  refresh();
  $("scroll").scrollTop = $("scroll").scrollHeight;
  const fail = (why) => {
    entry.classList.add("failed");
    state.role = "alert";
    state.textContent = why;
    $("log").append(entry);
    mine.pressed.delete(more?.post);
    refresh();
  };
  if (file && !file.size) return fail(file.size === 0 ? words.empty : words.failed);
  if (file?.size > $("file").dataset.most) return fail(words.large);
  // Of a file only the name is kept, to say that it was not sent.
  const kept = file ? { file: { name: file.name } } : { text, more, id, seen };
  mine.unsent.add(kept);
  remember();
  const headers = file && { "File-Name": encodeURIComponent(file.name.toWellFormed()) };
  mine.queue = mine.queue.then(async () => {
    const { refused } = await call(mine, file ? `files/${id}` : "messages", { method: "POST", body: file ?? body, headers });
    mine.unsent.delete(kept);
    remember();
    if (refused) fail(refused === 409 ? words.account : words.failed);
    else state.remove();
  });
}

async function download({ id, file }) {
  const response = await request(chat.token, `files/${id}`).catch(() => {});
  if (!response?.ok) return notice(words.gone);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: file }).click();
  pause(60).then(() => URL.revokeObjectURL(href));
}

// Setting the conversation out

function show({ entries, unanswered, ...state }) {
  const view = $("scroll");
  const isAtEnd = view.scrollHeight - view.scrollTop - view.clientHeight < 120;
  const isFollowing = !($("log").lastChild?.offsetTop > view.scrollTop + view.clientHeight);
  let last;
  for (const entry of entries) {
    // What this page sent stays as it was typed. The server has only what may be kept of it.
    const own = chat.entries.get(entry.id);
    if (own?.isBlank) own.remove();
    $("log").append((last = own && !own.isBlank ? own : draw(entry)));
    last.title = new Date(entry.at).toLocaleString();
    chat.seen = entry.question || chat.seen;
  }
  for (const entry of unanswered.filter(({ id }) => !chat.entries.has(id))) {
    $("unanswered").append(Object.assign(draw({ ...entry, text: words.sent }), { isBlank: true }));
  }
  const { after, typing, revision, open, agent } = state;
  Object.assign(chat, { after, typing, revision, open, agent });
  refresh();
  // A long reply is shown from its start. A confirmation that nearly fits gives up its heading for its buttons.
  const over = last?.querySelector(".summary") ? last.offsetHeight + 24 - view.clientHeight : 0;
  if (last && isFollowing) view.scrollTop = last.offsetTop - 12 + (over > 0 && over < 70 ? over : 0);
  else if (isAtEnd) view.scrollTop = view.scrollHeight;
  if (last) tell("changed");
}

function refresh() {
  for (const choices of document.querySelectorAll("fieldset")) {
    const { id, question } = choices.post;
    const isOver = !chat.open.includes(question) || chat.pressed.has(id);
    // A control that is disabled would drop the focus.
    if (isOver && choices.contains(document.activeElement)) $(matchMedia("(hover)").matches ? "text" : "scroll").focus();
    choices.disabled = isOver;
  }
  $("who").textContent = chat.agent ? words.joined : words.bot;
  $("typing").firstChild.hidden = !chat.typing;
  $("end").hidden = !chat.entries.size || !!chat.code;
  $("help").hidden = !!document.querySelector(".visitor");
  const replies = [...chat.entries.values()].filter((each) => each.at > chat.read);
  if (isShown) chat.read = Math.max(chat.read, ...replies.map((each) => each.at));
  if (isWidget) tell("unread", { count: isShown ? 0 : replies.length, read: chat.read });
}

function draw(entry) {
  const { id, by, text, files, pieces = [], summary, buttons = [], file } = entry;
  const made = element("div", { className: `entry ${by}` });
  const bubble = (...children) => made.append(element("p", { className: "bubble", dir: "auto" }, ...children));
  const time = by === "agent" && ` · ${new Date(entry.at).toLocaleTimeString([], { timeStyle: "short" })}`;
  made.append(element("small", { className: time ? "" : "unseen" }, words[by], time));
  if (by === "visitor") {
    made.classList.toggle("withheld", !text && !files.length);
    bubble(files.length && $("attach").firstElementChild.cloneNode(true), `${files}` || text || words.hidden);
  } else made.at = Date.parse(entry.at);
  if (pieces.length) bubble(...pieces.map(([piece, isLink]) => (isLink ? link(piece) : piece)));
  if (file) made.append(element("button", { className: "choice", onclick: () => download(entry) }, `${words.download} ${file}`));
  const holder = summary ? made.appendChild(summaryOf(summary)) : made;
  if (buttons.length) holder.append(choicesOf(entry));
  chat.entries.set(id, made);
  return made;
}

const link = (href) =>
  /^https?:\/\//i.test(href) ? element("a", { href, target: "_blank", rel: "noopener noreferrer" }, href) : href;

function summaryOf(text) {
  const card = element("div", { className: "summary" }, element("h3", {}, words.summary));
  const lines = text.split("\n");
  lines.forEach((line, place) => {
    if (line.startsWith("• ")) {
      if (card.lastChild.tagName !== "UL") card.append(element("ul"));
      card.lastChild.append(element("li", {}, line.slice(2)));
    } else {
      const isAct = /^\d+\. /.test(line) || lines[place + 1]?.startsWith("• ");
      card.append(element("p", { className: isAct ? "act" : "" }, line));
    }
  });
  return card;
}

function choicesOf(post) {
  const press = (picked) => {
    chat.pressed.add(post.id);
    send({ text: picked.map((each) => each.label).join(", "), more: { post: post.id, picks: picked.map((each) => each.value) } });
  };
  const button = (each) =>
    element("button", { className: each.main ? "choice main" : "choice", onclick: () => press([each]) }, each.label);
  const ticked = () => post.buttons.filter((each) => each.box?.checked);
  const done = element("button", { className: "choice main done", disabled: true, onclick: () => press(ticked()) }, post.done);
  // "Yes" is for all of them, so it cannot be pressed while only some are ticked.
  const onchange = () => {
    for (const each of done.parentNode.querySelectorAll(".main")) each.disabled = (each === done) === !ticked().length;
  };
  const tick = (each) => {
    each.box = element("input", { type: "checkbox", onchange });
    return element("label", { className: "choice" }, each.box, each.label);
  };
  const hasSeveral = post.buttons.some((each) => each.several);
  const options = post.buttons.filter((each) => !each.turns);
  const isList = options.length > LONG_LIST || options.some((each) => each.label.length > 40);
  const listed = options.filter((each) => (hasSeveral ? each.several : isList && !post.summary));
  const rows = listed.map(hasSeveral ? tick : button);
  const filter = element("input", { type: "search", placeholder: words.filter, ariaLabel: words.filter });
  const turns = post.buttons.filter((each) => each.turns).map((each) => `“${each.label}”`).join(" / ");
  const none = element("small", { role: "status" });
  filter.oninput = () => {
    const wanted = filter.value.toLowerCase().split(" ");
    // What is ticked stays in sight, since it will be sent.
    for (const row of rows) {
      row.hidden = !row.firstChild.checked && !wanted.every((word) => row.textContent.toLowerCase().includes(word));
    }
    none.textContent = rows.every((row) => row.hidden) ? words.none + (turns && ` ${words.others} ${turns}.`) : "";
  };
  return element(
    "fieldset",
    { post, ariaLabel: (post.summary || post.pieces.at(-1)?.[0] || "").split("\n").at(-1) },
    ...(rows.length > LONG_LIST ? [filter, none] : []),
    rows.length && element("div", { className: "list" }, ...rows),
    hasSeveral && done,
    ...post.buttons.filter((each) => !listed.includes(each)).map(button),
  );
}

// What the visitor and the framing page can do

$("compose").onsubmit = (event) => {
  event.preventDefault();
  const text = $("text").value.trim().toWellFormed();
  if (!text || !chat) return;
  $("text").value = "";
  send({ text });
};
$("text").oninput = () => chat && remember();
$("text").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("compose").requestSubmit();
};
$("help").onclick = () => {
  $("text").focus();
  send({ text: words.help });
};
$("attach").onclick = () => $("file").click();
$("file").onchange = () => {
  for (const file of $("file").files) send({ file });
  $("file").value = "";
};
$("end").onblur = () => ($("end").textContent = words.end);
$("end").onclick = () => {
  if ($("end").textContent === words.end) return ($("end").textContent = words.sure);
  $("end").onblur();
  $("text").focus();
  restart();
};
$("close").hidden = !isWidget;
$("close").onclick = () => tell("close");
addEventListener("keydown", ({ key }) => key === "Escape" && tell("close"));

onmessage = ({ source, origin, data }) => {
  if (source !== parent || !(isWidget || origin === host)) return;
  if (data.owed === "restart") restart();
  if (data.owed === "revoke") revoke(data.token);
  if (data.owed === "link") {
    const mine = chat;
    mine.queue = mine.queue.then(() => signIn(mine, data.code)).then((token) => void (token && start(token, data.code)));
  }
  if (data.owed === "start") {
    host = origin;
    start(data.token, data.code, data.read, data.unsent);
  }
  if (data.owed === "shown" && chat) {
    isShown = data.isShown;
    refresh();
    if (isShown) $("text").focus();
    if (isShown) $("scroll").scrollTop = $("scroll").scrollHeight;
  }
};

if (!isWidget) start(stored());
