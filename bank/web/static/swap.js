// Brings the page up to date without reloading it. The server draws everything; this only swaps.
"use strict";

// Null in a browser too old for this, where every form is sent in the plain way.
const swapper = !(window.fetch && window.AbortController && Element.prototype.replaceChildren) ? null : (() => {
  const main = document.querySelector("main");
  const byId = (id) => document.getElementById(id);
  let sending = 0;
  let keepsNotices = false;
  let newestRequest = 0;
  document.documentElement.classList.add("swapping");

  const setOffline = (offline) => { byId("offline").hidden = !offline; };
  const regions = (root) => [...root.querySelectorAll("[data-live]")];
  const layout = (root) => regions(root).map((region) => region.id).join();

  function ask(url, patience, options) {
    const asking = new AbortController();
    setTimeout(() => asking.abort(), patience);
    return fetch(url, { ...options, signal: asking.signal });
  }

  // A part holds only some of the page's regions.
  function swap(fresh, isPart) {
    const oldThrow = main.querySelector("[data-throw]")?.dataset.throw;
    const hadFocus = document.activeElement;
    const freshMain = fresh.querySelector("main");
    const felt = fresh.querySelector("[data-throw]");
    if (felt && felt.dataset.throw === oldThrow) felt.classList.add("still");

    Object.assign(main.dataset, freshMain.dataset);
    // The answer to a tap moves on only the first number of the version, which counts moves.
    if (freshMain.dataset.moves) main.dataset.version = main.dataset.version.replace(/^\d+/, freshMain.dataset.moves);
    if (!isPart) swapFrame(fresh, freshMain);
    else if (sending) byId("notices").replaceChildren();
    for (const open of main.querySelectorAll("details[id][open]")) fresh.getElementById(open.id)?.setAttribute("open", "");
    regions(fresh).forEach(swapRegion);
    if (!hadFocus.isConnected || hadFocus === main) refocus(hadFocus);

    const said = [...main.querySelectorAll("[data-announce]")].map((each) => each.textContent).join(". ");
    if (said !== byId("announcer").textContent) byId("announcer").textContent = said;
    document.dispatchEvent(new Event("swapped"));
  }

  // A stream's part was drawn for many people, so what is this person's own is put back here.
  function swapShared(html) {
    const fresh = new DOMParser().parseFromString(html, "text/html");
    const tokens = document.querySelector("nav form")?.querySelectorAll("[name=csrf_token], [name=for]") ?? [];
    for (const form of fresh.forms) form.append(...[...tokens].map((each) => each.cloneNode()));
    const mine = fresh.querySelector(`.sheets [data-account="${document.documentElement.dataset.person}"]`);
    mine?.classList.add("mine");
    if (mine?.closest(".crowded")) mine.parentNode.prepend(mine);
    swap(fresh, true);
  }

  function swapFrame(fresh, freshMain) {
    document.title = fresh.title;
    const notices = byId("notices");
    const said = [...fresh.getElementById("notices").children];
    if (said.length || sending) {
      // Over the page, since making room would move every row.
      if (!notices.children.length) notices.classList.add("floating");
      notices.replaceChildren(...(keepsNotices ? notices.children : []), ...said);
    }
    if (layout(fresh) !== layout(document)) {
      freshMain.querySelector("#notices").replaceWith(notices);
      main.className = freshMain.className;
      main.replaceChildren(...freshMain.children);
    }
  }

  function swapRegion(region) {
    const old = byId(region.id);
    // A region with an unchanged stamp is left alone.
    if (!old || (region.dataset.live && region.dataset.live === old.dataset.live)) return;
    for (const list of region.querySelectorAll("[data-steady]")) {
      if (byId(list.id)) keepRowsInPlace(byId(list.id), list, sending);
    }
    old.replaceWith(region);
  }

  // With nothing to press, focus waits on the page itself, and returns to the dice with the turn.
  // It never passes to another row's button, which a second Enter would press.
  function refocus(old) {
    const rowOf = (control) => control.closest("[data-row]")?.dataset.row;
    const isSame = (each) => each.textContent === old.textContent && rowOf(each) === rowOf(old);
    const sameAgain = [...main.querySelectorAll("a, button, summary")].find(isSame);
    (main.querySelector(".play :is(.keeper input:enabled, button)") ?? sameAgain ?? main).focus({ preventScroll: true });
  }

  async function load(url, options) {
    const request = ++newestRequest;
    try {
      const response = await ask(url, 10000, options);
      if (response.status >= 500) throw new Error(response.statusText);
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
      setOffline(false);
      if (request === newestRequest) arrive(fresh, response);
      return true;
    } catch {
      setOffline(true);
      if (!main.dataset.poll) awaitTheBank();
      return false;
    }
  }

  function arrive(fresh, response) {
    const { person, home } = document.documentElement.dataset;
    const told = fresh.documentElement.dataset;
    if (told.person !== person) location.assign(told.person || !response.redirected ? home : response.url);
    else if ("part" in told) swap(fresh, true);
    else if (new URL(response.url).pathname !== location.pathname) location.assign(response.redirected ? response.url : location.href);
    // The scripts' words, and all that is not live, would stay in the old language.
    else if (fresh.documentElement.lang !== document.documentElement.lang) location.replace(response.url);
    else {
      if (response.url !== location.href.split("#")[0]) history.replaceState(history.state, "", response.url);
      swap(fresh, false);
    }
  }

  // A page that follows a topic learns from that when the bank is back. Any other has to ask.
  let asking;
  function awaitTheBank() {
    clearTimeout(asking);
    asking = setTimeout(async () => {
      const response = await ask(location.href, 5000, { method: "HEAD" }).catch(() => null);
      if (response && response.status < 500) setOffline(false);
      else awaitTheBank();
    }, 1000);
  }

  // Safari before 15.4 does not say which button sent a form.
  let pressed;
  document.addEventListener("click", ({ target }) => {
    pressed = target.closest("button");
    if (!target.closest(".floating")) return;
    byId("notices").replaceChildren();
    taps.startAfresh();
  });
  // What a notice covered has only now appeared.
  document.addEventListener("animationend", ({ target }) => target.closest(".floating") && taps.startAfresh());

  // On a slow network the next row may be tapped before this one is answered. It waits its turn.
  let lastSending = Promise.resolve();
  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.matches("[data-in-place]")) return;
    event.preventDefault();
    if (form.matches("[aria-busy]")) return;
    const body = new URLSearchParams(new FormData(form));
    const button = event.submitter ?? pressed;
    if (button?.name) body.append(button.name, button.value);
    form.setAttribute("aria-busy", "true");
    const isInLine = sending++ > 0;
    await (lastSending = lastSending.then(() => {
      keepsNotices = isInLine;
      return load(form.action, { method: "POST", body, headers: { "Hooligan-Part": "1" } });
    }));
    form.removeAttribute("aria-busy");
    keepsNotices = false;
    if (--sending) return;
    const letters = main.querySelector("[data-search] input");
    if (letters?.value) search(letters.form);
    document.dispatchEvent(new Event("sent"));
  });

  // A search box asks again as it is typed in, and some links only change what the page shows.
  // The address changes first, so that a refresh which overtakes the request shows the same thing.
  function show(url) {
    history.replaceState(history.state, "", url);
    load(url);
  }
  const search = (form) => show(`${form.action}?${new URLSearchParams(new FormData(form))}`);
  let typing;
  document.addEventListener("input", ({ target }) => {
    if (!target.form?.matches("[data-search]")) return;
    clearTimeout(typing);
    typing = setTimeout(() => search(target.form), 150);
  });
  // A form's ticks are kept in the address, where Back finds them.
  document.addEventListener("change", ({ target: { form } }) => {
    if (!form?.matches("[data-remembered]")) return;
    const ticks = [...form.querySelectorAll(":checked")].map((each) => [each.name, each.value]);
    show(`${form.action}?${new URLSearchParams(ticks)}`);
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-in-place]");
    if (!link) return;
    event.preventDefault();
    show(link.href);
  });

  return { ask, load, swapShared, setOffline, isOffline: () => !byId("offline").hidden, isSending: () => sending > 0 };
})();
