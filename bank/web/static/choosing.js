// Choosing a move: which dice are kept, and the keys that choose without a mouse.
"use strict";

(() => {
  const ticked = () => [...document.querySelectorAll('.play [name="die"]:checked')];

  function nameTheKeptDice() {
    const button = document.querySelector("[data-keep-some]");
    if (!button) return;
    const faces = ticked().map((box) => box.value).sort().join(", ");
    button.textContent = faces ? button.dataset.keepSome.replace("{}", faces) : button.dataset.keepNone;
  }

  // Keeping a die lets go of any that no straight could hold beside it. This must come before
  // taps.js hears of the input, or it would hold the renamed button back as a new one.
  document.addEventListener("input", ({ target }) => {
    if (target.name !== "die") return;
    const allowed = target.closest("[data-keeps]").dataset.keeps.split(" ");
    const kept = [target.value];
    for (const box of target.checked ? ticked() : []) {
      if (box === target) continue;
      box.checked = allowed.includes([...kept, box.value].sort().join(""));
      if (box.checked) kept.push(box.value);
    }
    nameTheKeptDice();
  });
  document.addEventListener("swapped", nameTheKeptDice);
  // Going back, a browser may tick the boxes after this script has run.
  addEventListener("pageshow", nameTheKeptDice);
  nameTheKeptDice();

  document.addEventListener("keydown", (event) => {
    if (!/^[1-6hp]$/i.test(event.key) || event.repeat) return;
    // A French keyboard has no digits without Shift.
    const isModified = event.ctrlKey || event.altKey || event.metaKey || (event.shiftKey && !/\d/.test(event.key));
    if (isModified || event.target.closest('input:not([name="die"]), textarea, select')) return;
    const control = document.querySelector(`.play [aria-keyshortcuts="${event.key.toUpperCase()}"]`);
    if (!control) return;
    event.preventDefault();
    control.focus();
    control.click();
  });
})();
