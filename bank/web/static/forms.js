// Small comforts in forms. Every form works without them.
"use strict";

(() => {
  const feeForm = document.querySelector("[data-fee-form]");
  if (feeForm) {
    const { fee, drawn_seed: seed } = feeForm.elements;
    // getRandomValues, unlike the rest of the crypto API, works on plain http.
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    seed.value ||= bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");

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
    showPayouts();
  }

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

  document.querySelector("form .refused")?.scrollIntoView({ block: "center" });
  document.querySelector("[aria-invalid]")?.focus();
  document.addEventListener("click", ({ target }) => {
    if (target.matches("[data-print]")) print();
    const menu = document.querySelector(".menu[open]");
    if (menu && !menu.contains(target)) menu.open = false;
  });
})();
