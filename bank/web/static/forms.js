// Small comforts in forms. Every form works without them.
"use strict";

(() => {
  // 1,500 has two readings where the comma is the decimal mark, so the server refuses it there.
  const LONE_COMMA = /^\d{1,3},\d{3}$/;
  const hasDecimalComma = figure(1.5).includes(",");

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

    // Every script's digits run from 0 to 9 in a row, so a digit's value is its place in the run.
    const plainDigit = (digit) => {
      let place = 0;
      while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0) - place - 1))) place += 1;
      return place % 10;
    };
    // Reads what WholeField reads on the server.
    const readChips = (text) => {
      const plain = text.replace(/\p{Cf}/gu, "").replace(/\P{N}/gu, (mark) => mark.normalize("NFKC"))
        .replace(/\p{Nd}/gu, plainDigit).replace(/['’\u066c]/g, " ").trim();
      const isWhole = /^(\d+|[1-9]\d{0,2}([, ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})$/.test(plain);
      if (hasDecimalComma && LONE_COMMA.test(plain)) return null;
      const digits = plain.replace(/\D/g, "");
      return isWhole && digits.length <= 10 ? BigInt(digits) : null;
    };
    // Only the server can price a fee, so it is asked once the typing has stopped.
    const returnLine = feeForm.querySelector("[data-return-from]");
    let typing;
    const showReturn = (chips) => {
      const asked = String(chips ?? "");
      if (!returnLine || returnLine.dataset.shownFor === asked) return;
      returnLine.dataset.shownFor = asked;
      returnLine.textContent = _("Working out the return…");
      clearTimeout(typing);
      typing = setTimeout(async () => {
        const words = await fetch(`${returnLine.dataset.returnFrom}?fee=${asked}`)
          .then((response) => (response.ok && !response.redirected ? response.text() : null)).catch(() => null);
        if (returnLine.dataset.shownFor !== asked) return;
        returnLine.textContent = words ?? _("The return is not known just now.");
        if (!words) delete returnLine.dataset.shownFor;
      }, 400);
    };
    const showPayouts = () => {
      const chips = readChips(fee.value);
      // Someone else may have set a pot's fee. Only the player changes theirs to match.
      const offer = feeForm.querySelector("[data-pot-fee]");
      if (offer) {
        offer.hidden = offer.dataset.potFee === String(chips);
        feeForm.querySelector("[data-pay]").hidden = !offer.hidden;
      }
      for (const label of feeForm.querySelectorAll("[data-fee]")) label.textContent = figure(chips ?? "");
      for (const cell of feeForm.querySelectorAll("[data-returns]")) {
        const [above, below] = cell.dataset.returns.split("/").map(BigInt);
        const back = chips === null ? null : chips * above / below;
        const cap = cell.dataset.cap && BigInt(cell.dataset.cap);
        cell.textContent = figure((cap && back > cap ? cap : back) ?? "?");
      }
      showReturn(chips);
    };
    fee.addEventListener("input", showPayouts);
    feeForm.addEventListener("click", ({ target }) => {
      if (!target.matches("[data-pot-fee] button")) return;
      fee.value = target.parentElement.dataset.potFee;
      showPayouts();
      feeForm.querySelector("[data-pay]").focus();
    });
    document.addEventListener("swapped", showPayouts);
    // Going back, a browser may refill the fields after this script has run.
    addEventListener("pageshow", () => { showPayouts(); showSeed(); });
    showPayouts();
  }

  // An amount of money shows its chips. The server reads more ways of writing one, and has the last word.
  const millionths = (figures) => {
    const [whole, part = ""] = figures.split(/[.,]/);
    return BigInt(whole + part.padEnd(6, "0"));
  };
  function readMoney(text, { sign, decimals }) {
    // People leave the CA off CA$.
    const parts = text.trim().split(text.includes(sign) ? sign : sign.replace(/^[A-Z]+(?=[$£¥])/, ""));
    if (parts.length > 2 || (parts[0] && parts[1])) return null;
    const typed = parts.join("").trim();
    if (LONE_COMMA.test(typed) && (hasDecimalComma || decimals > 2)) return null;
    const isGrouped = /^[1-9]\d{0,2}((,\d{3})+(\.\d+)?|(\s\d{3})+([.,]\d+)?)$/.test(typed);
    const figures = isGrouped ? typed.replace(/\s/.test(typed) ? /\s/g : /,/g, "") : typed;
    const readable = decimals > 2 ? /^(0|[1-9]\d{0,11})(\.\d{1,3}|,\d\d?)?$/ : /^(0|[1-9]\d{0,11})([.,]\d\d?)?$/;
    return readable.test(figures) ? millionths(figures) : null;
  }
  function showChips() {
    for (const line of document.querySelectorAll("[data-chip-value]")) {
      const amount = readMoney(document.getElementById(line.htmlFor.value).value, line.dataset);
      const value = millionths(line.dataset.chipValue);
      if (!amount) line.value = "";
      else if (amount % value) line.value = _("Not whole chips");
      else line.value = ngettext("%(num)s chip", "%(num)s chips", Number(amount / value));
    }
  }
  for (const change of ["input", "pageshow"]) addEventListener(change, showChips);
  document.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-note]")) return;
    const input = target.closest(".field").querySelector("input");
    input.value = target.dataset.note;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });

  const zone = document.querySelector("[data-guess-zone]");
  if (zone) {
    zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const currency = document.querySelector(`[data-zones~="${zone.value}"]`);
    if (currency) currency.selected = true;
  }

  // Not to a standing warning, which would hide what the top of the page says of an import.
  document.querySelector('form .refused[role="alert"]')?.scrollIntoView({ block: "center" });
  document.querySelector("[aria-invalid]")?.focus();
  document.addEventListener("click", ({ target }) => {
    if (target.matches("[data-print]")) print();
    const menu = document.querySelector(".menu[open]");
    if (menu && !menu.contains(target)) menu.open = false;
  });
})();
