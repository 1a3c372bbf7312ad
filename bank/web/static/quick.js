// Quick play: presses the button that the server has marked as deciding nothing, once the dice have been seen.
"use strict";

(() => {
  if (!swapper) return;
  // Milliseconds to look at what is on the felt. Each is longer than taps.js holds a new button.
  const LOOK = { sameDice: 650, newDice: 1000, score: 1500, cheer: 2200 };
  const RETRY = 250;
  let awaited;
  let timer;
  let isTouching = false;

  function timeToLook() {
    if (document.querySelector(".play .cheer")) return LOOK.cheer;
    if (!document.querySelector(".point.declared")) return LOOK.score;
    return document.querySelector(".felt.still") ? LOOK.sameDice : LOOK.newDice;
  }

  const mustWait = () =>
    document.hidden || isTouching || swapper.isOffline() || swapper.isSending() || document.querySelector(".menu[open]");

  // Each button is pressed once, so a move that the bank refuses is left to the player.
  function press() {
    if (mustWait()) timer = setTimeout(press, RETRY);
    else awaited.click();
  }

  function plan() {
    const button = switches.isOn("quick") ? document.querySelector("[data-follows]") : null;
    if (button === awaited) return;
    clearTimeout(timer);
    awaited?.classList.remove("following");
    awaited = button;
    if (!button) return;
    const look = timeToLook();
    button.style.setProperty("--look", `${look}ms`);
    button.classList.add("following");
    timer = setTimeout(press, look);
  }

  function planAfresh() {
    awaited?.classList.remove("following");
    awaited = undefined;
    plan();
  }

  document.addEventListener("swapped", plan);
  document.addEventListener("switched", plan);
  document.addEventListener("visibilitychange", planAfresh);
  // A move that never arrived is sent again when the bank is back. Its step keeps it from counting twice.
  document.addEventListener("sent", () => swapper.isOffline() && planAfresh());
  // Nothing changes under a finger that is already down.
  addEventListener("pointerdown", () => { isTouching = true; });
  for (const lifted of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(lifted, () => { isTouching = false; });
  plan();
})();
