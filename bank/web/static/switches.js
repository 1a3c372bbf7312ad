// The choices beside the dice, which the phone remembers: quick play, and sound.
"use strict";

const switches = (() => {
  // Each is stored as "yes" while it differs from how a new phone starts.
  const KEYS = { quick: "quick", sound: "muted" };
  const isChanged = (name) => localStorage.getItem(KEYS[name]) === "yes";
  const isOn = (name) => (name === "sound" ? !isChanged(name) : isChanged(name));

  function show() {
    for (const button of document.querySelectorAll("[data-switch]")) {
      button.setAttribute("aria-pressed", isOn(button.dataset.switch));
      button.parentElement.hidden = !swapper;
    }
  }

  document.addEventListener("click", ({ target }) => {
    const name = target.closest("[data-switch]")?.dataset.switch;
    if (!name) return;
    localStorage.setItem(KEYS[name], isChanged(name) ? "no" : "yes");
    show();
    document.dispatchEvent(new Event("switched"));
  });
  document.addEventListener("swapped", show);
  show();

  return { isOn };
})();
