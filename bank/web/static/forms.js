// Small comforts in forms. Every form works without them.
"use strict";

(() => {
  const feeForm = document.querySelector("[data-fee-form]");
  if (feeForm) {
    const { fee, seed: typed, drawn_seed: drawn } = feeForm.elements;
    // getRandomValues, unlike the rest of the crypto API, works on plain http.
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    drawn.value ||= bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
    const seedLine = feeForm.querySelector("[data-seed]");
    const showSeed = () => { seedLine.querySelector("code").textContent = typed.value || drawn.value; };
    typed.addEventListener("input", showSeed);
    showSeed();
    seedLine.hidden = false;

    const showPayouts = () => {
      const digits = fee.value.trim().replace(/[, '’](?=\d{3}\b)/g, "");
      const chips = /^\d{1,10}$/.test(digits) ? BigInt(digits) : null;
      feeForm.querySelector("[data-fee]").textContent = chips?.toLocaleString("en") ?? "";
      for (const cell of feeForm.querySelectorAll("[data-returns]")) {
        const [above, below] = cell.dataset.returns.split("/").map(BigInt);
        cell.textContent = chips === null ? "?" : (chips * above / below).toLocaleString("en");
      }
    };
    fee.addEventListener("input", showPayouts);
    // Going back, a browser may refill the fields after this script has run.
    addEventListener("pageshow", () => { showPayouts(); showSeed(); });
    showPayouts();
  }

  // Back or reload then asks for the form afresh, where the browser would want to send it again.
  if (document.querySelector("[data-answers-post] main form")) history.replaceState(null, "", location.href);

  const zone = document.querySelector("[data-guess-zone]");
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zone && [...zone.options].some((option) => option.value === here)) zone.value = here;

  // No straight has both a 1 and a 6, so keeping one lets go of the other.
  document.addEventListener("change", ({ target }) => {
    const other = target.name === "die" && target.checked && { 1: 6, 6: 1 }[target.value];
    const box = other && target.form.querySelector(`[name="die"][value="${other}"]:checked`);
    if (box) box.checked = false;
  });

  // A row that is dealt with leaves its list, so a double tap would land on the next person's.
  let tappedAt = -Infinity;
  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-shifts] button")) return;
    if (event.timeStamp - tappedAt < 600) event.preventDefault();
    else tappedAt = event.timeStamp;
  });

  // A double tap on Throw would spend a second throw, or press whatever has taken its place.
  // `detail` counts a run of taps, and is 0 for a key.
  let thrown;
  const areTumbling = () => document.getAnimations().some((each) => each.animationName === "tumble");
  document.addEventListener("click", (event) => {
    if (!event.detail) return;
    const isEcho = thrown && event.timeStamp - thrown.timeStamp < 450 && Math.abs(event.clientY - thrown.clientY) < 30;
    if (isEcho && (event.detail > 1 || areTumbling())) event.preventDefault();
    else if (event.target.closest(".play button.action")) thrown = event;
  });

  document.querySelector("form .refused")?.scrollIntoView({ block: "center" });
  document.querySelector("[aria-invalid]")?.focus();
  document.addEventListener("click", ({ target }) => {
    if (target.matches("[data-print]")) print();
    const menu = document.querySelector(".menu[open]");
    if (menu && !menu.contains(target)) menu.open = false;
  });
})();
