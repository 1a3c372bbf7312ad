// Learns when the page's topic has changed: by stream where the server has one, or else by asking.
"use strict";

(() => {
  if (!swapper) return;
  const { ask, load, setOffline, isOffline, isSending } = swapper;
  const main = document.querySelector("main");
  const POLL = 2000;
  // The server pings every ten seconds. A sleeping phone's stream dies without saying so.
  const SILENCE = 25000;
  let stream;
  let heardAt = 0;
  let triedAt = 0;
  let heardVersion;
  let refreshing = false;
  let touching = false;
  // While out of reach, the bank may have been restored from a backup.
  let mayHaveGoneBack = false;

  // A version is some numbers, of which at least one rises with any change.
  function isNews(version) {
    const [heard, shown] = [version, main.dataset.version].map((each) => each.split(/[,.]/));
    return heard.some((number, place) => number !== shown[place] && (mayHaveGoneBack || !(Number(number) < Number(shown[place]))));
  }

  async function catchUp() {
    if (isSending() || refreshing || touching || !heardVersion || !isNews(heardVersion)) return;
    refreshing = true;
    const version = heardVersion;
    const began = Date.now();
    const isLoaded = await load(main.dataset.refresh ?? location.href, { headers: { "Hooligan-Refresh": "1" } });
    if (isLoaded) mayHaveGoneBack = false;
    if (isLoaded && heardVersion === version) heardVersion = null;
    // The slower the server is answering, the longer this page leaves it to those who are moving.
    const rest = Math.max(Number(main.dataset.rest), Math.min(3 * (Date.now() - began), 5000));
    setTimeout(() => { refreshing = false; catchUp(); }, isOffline() ? POLL : rest);
  }

  function hear(version) {
    heardVersion = version;
    mayHaveGoneBack ||= isOffline();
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
    heardVersion = null;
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
