// What a site embeds: a button, and the chat's page in a frame. It needs no inline style, and takes none of the site's.
(() => {
  const { origins, colour, ink, labels } = SETTINGS;
  const script = document.currentScript;
  const page = new URL("chat", script.src);
  if (window.Owed) return;
  if (![page.origin, ...origins].includes(location.origin)) {
    return console.error(`Owed: ${location.origin} is not listed in OWED_WEB_ORIGINS`);
  }
  const language = [document.documentElement.lang, ...navigator.languages, "en"]
    .map((each) => each.slice(0, 2).toLowerCase())
    .find((each) => labels[each]);
  const [label, unread] = labels[language];

  const host = document.createElement("owed-chat");
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { all: initial !important; }
    :host::before, :host::after, [hidden] { display: none !important; }
    button, iframe { position: fixed; z-index: 2147483647; right: 20px; border: 0; box-shadow: 0 0 0 1px #8884, 0 8px 32px #0004; }
    button { bottom: 20px; width: 56px; height: 56px; padding: 15px; border-radius: 50%; background: ${colour}; color: ${ink}; cursor: pointer; }
    button:focus-visible { outline: 2px solid #000; outline-offset: 2px; box-shadow: 0 0 0 6px #fff; }
    svg { display: block; fill: currentColor; }
    b { position: absolute; top: -4px; right: -4px; padding: 0 7px; border-radius: 11px; background: #c5221f; color: #fff; font: 700 13px/22px system-ui; }
    b:empty { display: none; }
    p { position: fixed; clip-path: inset(50%); }
    iframe { bottom: 88px; width: 400px; height: min(680px, 100dvh - 108px); border-radius: 16px; }
    @media (max-width: 480px), (max-height: 480px) { iframe { inset: 0; width: 100%; height: 100%; border-radius: 0; } }
    @media print { * { display: none; } }`);
  root.adoptedStyleSheets = [sheet];
  const add = (holder, tag) => holder.appendChild(document.createElement(tag));
  const shape = (holder, tag, name, value) => {
    const made = holder.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
    made.setAttribute(name, value);
    return made;
  };
  const button = Object.assign(add(root, "button"), { ariaLabel: label, ariaExpanded: false });
  const icon = shape(button, "svg", "viewBox", "0 0 24 24");
  shape(icon, "path", "d", "M6 3h12a4 4 0 0 1 4 4v7a4 4 0 0 1-4 4h-6l-6 5v-5a4 4 0 0 1-4-4V7a4 4 0 0 1 4-4");
  const badge = add(button, "b");
  const status = Object.assign(add(root, "p"), { role: "status" });

  // A guest's chat and a signed-in customer's are kept apart. The customer's is shown only on a page that names them.
  let code, account, frame, isReady, isStarted, hasAnswered, memory = {};
  const key = `owed ${page}`;
  const slot = () => (account ? "customer" : "guest");
  const load = () => {
    try {
      memory = JSON.parse(localStorage[key] ?? "{}");
    } catch {}
    return memory;
  };
  const save = (changes) => {
    memory = { ...load(), ...changes };
    try {
      localStorage[key] = JSON.stringify(memory);
    } catch {}
  };
  // What a chat has not yet sent stays in this tab, and goes when the chat does.
  const unsent = (text) => {
    try {
      if (text) sessionStorage[key + slot()] = text;
      for (const each of ["guest", "customer"]) if (!memory[each]) delete sessionStorage[key + each];
      return sessionStorage[key + slot()];
    } catch {}
  };
  const tell = (owed, more) => isReady && frame.contentWindow.postMessage({ owed, ...more }, page.origin);

  function makeFrame() {
    frame ??= Object.assign(add(root, "iframe"), {
      src: `${page}?lang=${language}#widget`,
      title: label,
      hidden: true,
      onload() {
        isReady = true;
        start();
      },
    });
  }

  // Until the chat is first opened there is no frame, no visitor, and no use of the code.
  function start() {
    const { [slot()]: chat, ended = [] } = load();
    const kept = unsent();
    if (chat || ended.length) makeFrame();
    if (!isReady) return;
    for (const token of ended) tell("revoke", { token });
    save({ ended: [] });
    isStarted ||= chat || !frame.hidden;
    if (isStarted) tell("start", { token: chat?.token ?? "", read: chat?.read, code, unsent: kept });
    tell("shown", { isShown: !frame.hidden });
  }

  function show(isShown) {
    // A frame that could not be loaded never answers.
    if (isShown && isReady && isStarted && !hasAnswered) {
      frame.remove();
      frame = isReady = isStarted = undefined;
    }
    makeFrame();
    frame.hidden = !isShown;
    button.ariaExpanded = isShown;
    (isShown ? frame : button).focus();
    if (isStarted) tell("shown", { isShown });
    else start();
  }

  const accountIn = (code) => /^link-([0-9a-f]+)-/i.exec(code)?.[1];

  function signIn(given) {
    const before = account;
    account = accountIn(given);
    code = account && given;
    if (given && !account) console.error("Owed: that is not a link code");
    const { signedIn, guest, customer, ended = [] } = load();
    // Whoever was signed in has gone, and may have chatted as a guest first.
    if (signedIn && signedIn !== account) {
      const tokens = [guest, customer].flatMap((each) => each?.token ?? []);
      save({ guest: undefined, customer: undefined, ended: [...ended, ...tokens] });
    }
    if (signedIn !== account) save({ signedIn: account });
    if (account !== before || signedIn !== account || !isStarted) start();
    else if (code) tell("link", { code });
  }

  // Another tab may have signed this page's customer out, and its code must not bring them back.
  function isSignedOut() {
    if (!account || load().signedIn === account) return false;
    code = account = undefined;
    start();
    return true;
  }
  addEventListener("storage", isSignedOut);
  addEventListener("pageshow", isSignedOut);

  addEventListener("message", ({ source, origin, data }) => {
    if (origin !== page.origin || source !== frame?.contentWindow) return;
    hasAnswered = true;
    if (data.owed === "close") return show(false);
    // The frame may not yet have heard that the customer has changed.
    if (isSignedOut() || accountIn(data.code) !== account) return;
    const chat = load()[slot()];
    if (data.owed === "token") save({ [slot()]: { ...chat, token: data.token } });
    if (data.owed === "unsent") unsent(data.unsent);
    if (data.owed === "refused") {
      if (chat?.token === data.token) save({ [slot()]: undefined });
      start();
    }
    if (data.owed === "unread") {
      if (chat && data.read > (chat.read ?? 0)) save({ [slot()]: { ...chat, read: data.read } });
      badge.textContent = data.count || "";
      status.textContent = data.count ? `${label}, ${unread}: ${data.count}` : "";
      button.ariaLabel = status.textContent || label;
    }
  });

  button.onclick = () => show(!frame || frame.hidden);
  window.Owed = { open: () => show(true), close: () => show(false), signIn, signOut: () => signIn("") };
  if ("linkCode" in script.dataset) signIn(script.dataset.linkCode);
  else start();
  if (document.body) document.body.append(host);
  else addEventListener("DOMContentLoaded", () => document.body.append(host));
})();
