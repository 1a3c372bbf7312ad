// Brings the page up to date without reloading it. The server draws everything; this only swaps.
"use strict";

const swapper = (() => {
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

    if (!hadFocus.isConnected || hadFocus === main) refocus(hadFocus);
    const said = [...main.querySelectorAll("[data-announce]")].map((each) => each.textContent).join(". ");
    if (said !== byId("announcer").textContent) byId("announcer").textContent = said;
    document.dispatchEvent(new Event("swapped"));
  }

  // With nothing to press, focus waits on the page itself, and returns to the dice with the turn.
  function refocus(old) {
    const sameAgain = [...main.querySelectorAll("a, button, summary")].find((each) => each.textContent === old.textContent);
    (main.querySelector(".play :is(.keeper input:enabled, button)") ?? sameAgain ?? main).focus({ preventScroll: true });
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
      if (!main.dataset.poll) awaitTheBank();
      return false;
    }
  }

  // A page that follows a topic learns from that when the bank is back. Any other has to ask.
  let asking;
  function awaitTheBank() {
    clearTimeout(asking);
    asking = setTimeout(async () => {
      const response = await fetch(location.href, { method: "HEAD", signal: AbortSignal.timeout(5000) }).catch(() => null);
      if (response && response.status < 500) setOffline(false);
      else awaitTheBank();
    }, 1000);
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
    document.dispatchEvent(new Event("sent"));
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

  return { load, setOffline, isOffline: () => !byId("offline").hidden, isSending: () => sending };
})();
