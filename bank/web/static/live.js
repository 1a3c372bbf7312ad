// Brings the page up to date without reloading it. The server draws everything; this only swaps.
"use strict";

(() => {
  const main = document.querySelector("main");
  const byId = (id) => document.getElementById(id);
  let sending = false;
  let newestRequest = 0;

  const setOffline = (offline) => { byId("offline").hidden = !offline; };
  const regions = (root) => [...root.querySelectorAll("[data-live]")];
  const layout = (root) => regions(root).map((region) => region.id).join();

  function swap(fresh) {
    const oldThrow = main.querySelector("[data-throw]")?.dataset.throw;
    const hadFocus = document.activeElement;
    const freshMain = fresh.querySelector("main");
    const felt = fresh.querySelector("[data-throw]");
    if (felt && felt.dataset.throw === oldThrow) felt.classList.add("still");
    document.title = fresh.title;
    Object.assign(main.dataset, freshMain.dataset);

    const notices = fresh.getElementById("notices");
    if (notices.children.length || sending) byId("notices").replaceChildren(...notices.children);
    if (layout(fresh) !== layout(document)) {
      freshMain.querySelector("#notices").replaceWith(byId("notices"));
      main.className = freshMain.className;
      main.replaceChildren(...freshMain.children);
    }
    for (const open of main.querySelectorAll("details[id][open]")) fresh.getElementById(open.id)?.setAttribute("open", "");
    for (const region of regions(fresh)) {
      const old = byId(region.id);
      // A region with an unchanged stamp is left alone, so that nothing moves under a finger.
      if (old && (!region.dataset.live || region.dataset.live !== old.dataset.live)) old.replaceWith(region);
    }

    if (!hadFocus.isConnected) refocus(hadFocus);
    const said = [...main.querySelectorAll("[data-announce]")].map((each) => each.textContent).join(". ");
    if (said !== byId("announcer").textContent) byId("announcer").textContent = said;
    document.dispatchEvent(new Event("swapped"));
  }

  function refocus(old) {
    const sameAgain = [...main.querySelectorAll("a, button, summary")].find((each) => each.textContent === old.textContent);
    (main.querySelector(".play :is(.keeper input:enabled, button)") ?? sameAgain)?.focus({ preventScroll: true });
  }

  async function load(url, options) {
    const request = ++newestRequest;
    try {
      const response = await fetch(url, { ...options, signal: AbortSignal.timeout(10000) });
      if (response.status >= 500) throw new Error(response.statusText);
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
      setOffline(false);
      if (request !== newestRequest) return true;
      if (new URL(response.url).pathname === location.pathname) {
        if (response.url !== location.href.split("#")[0]) history.replaceState(null, "", response.url);
        swap(fresh);
      } else location.assign(response.redirected ? response.url : location.href);
      return true;
    } catch {
      setOffline(true);
      return false;
    }
  }

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.matches("[data-in-place]")) return;
    event.preventDefault();
    if (sending) return;
    sending = true;
    const body = new URLSearchParams(new FormData(form));
    if (event.submitter?.name) body.append(event.submitter.name, event.submitter.value);
    await load(form.action, { method: "POST", body });
    sending = false;
    const letters = main.querySelector("[data-search] input");
    if (letters?.value) search(letters.form);
    catchUp();
  });

  // A search box asks again as it is typed in, and some links only change what the page shows.
  // The address changes first, so that a refresh which overtakes the request shows the same thing.
  function show(url) {
    history.replaceState(null, "", url);
    load(url);
  }
  const search = (form) => show(`${form.action}?${new URLSearchParams(new FormData(form))}`);
  let typing;
  document.addEventListener("input", ({ target }) => {
    if (!target.form?.matches("[data-search]")) return;
    clearTimeout(typing);
    typing = setTimeout(() => search(target.form), 150);
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-in-place]");
    if (!link) return;
    event.preventDefault();
    show(link.href);
  });

  // Following a topic: by stream where the server has one, and otherwise by asking.
  const POLL = 2000;
  // The server pings every ten seconds. A sleeping phone's stream dies without saying so.
  const SILENCE = 25000;
  let stream;
  let heardAt = 0;
  let triedAt = 0;
  let heardVersion;
  let refreshing = false;
  let touching = false;

  async function catchUp() {
    if (sending || refreshing || touching || !heardVersion || heardVersion === main.dataset.version) return;
    refreshing = true;
    const version = heardVersion;
    const began = Date.now();
    if (await load(location.href) && heardVersion === version) heardVersion = null;
    // The slower the server is answering, the longer this page leaves it to those who are moving.
    const rest = Math.max(Number(main.dataset.rest), Math.min(3 * (Date.now() - began), 5000));
    setTimeout(() => { refreshing = false; catchUp(); }, byId("offline").hidden ? rest : POLL);
  }

  function hear(version) {
    heardVersion = version;
    setOffline(false);
    catchUp();
  }

  function hangUp() {
    stream?.close();
    stream = null;
  }

  function listen() {
    hangUp();
    heardAt = triedAt = Date.now();
    stream = new EventSource(main.dataset.stream);
    stream.onmessage = (event) => { heardAt = Date.now(); hear(event.data); };
    stream.addEventListener("ping", () => { heardAt = Date.now(); setOffline(false); });
    stream.onerror = hangUp;
  }

  async function keepInTouch() {
    // Browsers allow six connections to a host, so a hidden tab gives its own up.
    if (document.hidden || Date.now() - heardAt > SILENCE) hangUp();
    if (stream) return;
    try {
      const response = await fetch(main.dataset.poll, { signal: AbortSignal.timeout(5000) });
      if (!response.ok) throw new Error(response.statusText);
      const wasOffline = !byId("offline").hidden;
      hear(await response.text());
      if (!document.hidden && (wasOffline || Date.now() - triedAt > SILENCE)) listen();
    } catch {
      setOffline(true);
    }
  }

  if (main.dataset.stream) {
    if (!document.hidden) listen();
    setInterval(keepInTouch, POLL);
    addEventListener("online", keepInTouch);
    addEventListener("offline", () => { hangUp(); setOffline(true); });
    addEventListener("pagehide", hangUp);
    document.addEventListener("visibilitychange", () => { triedAt = 0; keepInTouch(); });
    // A button replaced between the finger's landing and lifting would lose the tap.
    addEventListener("pointerdown", () => { touching = true; });
    for (const lifted of ["pointerup", "pointercancel", "contextmenu"]) {
      addEventListener(lifted, () => setTimeout(() => { touching = false; catchUp(); }, 50));
    }
  }
})();
