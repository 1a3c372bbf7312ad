// Makes it plain whose turn it is: a countdown, a buzz, a chime, and the dice in view.
"use strict";

(() => {
  if (!swapper) return;
  const CALL = "▶ " + _("Your turn") + " · ";
  const myTurns = () => [...document.querySelectorAll("[data-turn]")].map((each) => each.dataset.turn).filter(Boolean);
  const stage = () => document.querySelector("[data-stage]")?.dataset.stage;
  let lastTurns = myTurns();
  let lastStage = stage();

  function countDown() {
    document.querySelectorAll("[data-seconds]").forEach(showTimeLeft);
    // Said once a turn, however often a tap redraws the timer.
    const warning = document.getElementById("clock-warning");
    const words = document.querySelector("[data-mine].urgent") ? warning.dataset.words : "";
    if (warning.textContent !== words) warning.textContent = words;
  }

  // 9:05, or 1:09:05.
  const onAClock = (seconds) => new Date(seconds * 1000).toISOString().slice(11, 19).replace(/^(00:)?0?/, "");

  function showTimeLeft(timer) {
    // The server gives seconds rather than a time, as a phone's clock may be wrong.
    timer.endsAt ??= Date.now() + timer.dataset.seconds * 1000;
    const left = Math.max(0, Math.ceil((timer.endsAt - Date.now()) / 1000));
    const lastGames = timer.closest("[data-then]");
    if (lastGames && !left) lastGames.textContent = lastGames.dataset.then;
    // Translators: Seconds left on a clock.
    timer.textContent = lastGames ? onAClock(left) : _("%(seconds)s s", { seconds: left });
    timer.classList.toggle("urgent", left <= 10);
  }

  document.addEventListener("swapped", () => {
    const turnBegins = myTurns().some((turn) => !lastTurns.includes(turn));
    document.title = (myTurns().length ? CALL : "") + document.title.replace(/^▶ .*? · /, "");
    if (stage() && (turnBegins || stage() !== lastStage) && scrollY) {
      scrollTo(0, 0);
      taps.startAfresh();
    }
    if (turnBegins) {
      navigator.vibrate?.([150, 80, 150]);
      sounds.play("turn");
    }
    lastTurns = myTurns();
    lastStage = stage();
    countDown();
  });

  countDown();
  setInterval(countDown, 500);
})();
