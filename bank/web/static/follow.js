// Learns when the page's topic has changed: by stream where the server has one, or else by asking.
"use strict";

(() => {
  if (!swapper) return;
  const { ask, load, swapShared, setOffline, isOffline, isSending } = swapper;
  const main = document.querySelector("main");
  const POLL = 2000;
  const REST = 150;
  // The server pings every ten seconds. A sleeping phone's stream dies without saying so.
  const SILENCE = 25000;
  let stream;
  let heardAt = 0;
  let triedAt = 0;
  let heardVersion;
  let heardPart;
  let refreshing = false;
  let touching = false;
  // While out of reach, the bank may have been restored from a backup.
  let mayHaveGoneBack = false;

  // A version is some numbers, of which at least one rises with any change.
  function isNews(version, than = main.dataset.version) {
    const [heard, shown] = [version, than].map((each) => each.split(/[,.]/));
    return heard.some((number, place) => number !== shown[place] && (mayHaveGoneBack || !(Number(number) < Number(shown[place]))));
  }

  // A part brings one subject of the topic up to date, if the game is already on the page.
  function showPart([place, version, html]) {
    const shown = main.dataset.version.split(",");
    if (mayHaveGoneBack || !main.querySelector("[data-stage=playing]") || !isNews(version, shown[place])) return;
    shown[place] = version;
    main.dataset.version = shown.join();
    swapShared(html);
  }

  async function catchUp() {
    if (isSending() || touching) return;
    if (heardPart) showPart(heardPart);
    // Old news is forgotten, or a number that later falls would make it news again.
    if (heardVersion && !isNews(heardVersion)) heardVersion = null;
    if (refreshing || !heardVersion) return;
    refreshing = true;
    const version = heardVersion;
    const isLoaded = await load(main.dataset.refresh ?? location.href);
    if (isLoaded) mayHaveGoneBack = false;
    if (isLoaded && heardVersion === version) heardVersion = null;
    setTimeout(() => { refreshing = false; catchUp(); }, isOffline() ? POLL : REST);
  }

  function hear(version) {
    heardVersion = version;
    mayHaveGoneBack ||= isOffline();
    setOffline(false);
    catchUp();
  }

  function hangUp() {
    stream?.close();
    stream = heardPart = null;
  }

  function listen() {
    hangUp();
    heardAt = triedAt = Date.now();
    stream = new EventSource(main.dataset.stream);
    stream.onmessage = (event) => { heardAt = Date.now(); hear(event.data); };
    stream.addEventListener("part", (event) => { heardPart = JSON.parse(event.data); });
    stream.addEventListener("ping", () => { heardAt = Date.now(); setOffline(false); });
    stream.onerror = hangUp;
  }

  async function keepInTouch() {
    // Browsers allow six connections to a host, so a hidden tab gives its own up.
    if (document.hidden || Date.now() - heardAt > SILENCE) hangUp();
    if (stream) return;
    try {
      const response = await ask(main.dataset.poll, 5000);
      if (!response.ok) throw new Error(response.statusText);
      const wasOffline = isOffline();
      hear(await response.text());
      if (!document.hidden && (wasOffline || Date.now() - triedAt > SILENCE)) listen();
    } catch {
      setOffline(true);
    }
  }

  // A fresh page may follow another topic, as a result does once a rematch is offered.
  let topic = main.dataset.stream;
  document.addEventListener("swapped", () => {
    if (main.dataset.stream === topic) return;
    topic = main.dataset.stream;
    heardVersion = heardPart = null;
    if (stream) listen();
  });
  // Some offers lapse with time alone, which changes no version.
  let lapsing;
  function awaitLapse() {
    clearTimeout(lapsing);
    const seconds = main.querySelector("[data-stale-in]")?.dataset.staleIn;
    if (seconds) lapsing = setTimeout(() => hear("lapsed"), seconds * 1000 + 500);
  }
  document.addEventListener("swapped", awaitLapse);
  awaitLapse();

  document.addEventListener("sent", catchUp);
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
})();
