// Re-prices the odds as they are typed. Only a paste of several cells replaces any field.
"use strict";

(() => {
  const form = document.getElementById("lab");
  const rows = form.querySelector("[data-rows]");
  let timer;
  let latest;
  // Sent with every request until one is answered, since a later request cancels an earlier.
  let paste;

  async function reprice() {
    latest?.abort();
    const { signal } = (latest = new AbortController());
    const body = new URLSearchParams(new FormData(form));
    body.set("do", "price");
    // A warning is accepted for one set of odds only.
    body.delete("accept_risk");
    for (const [name, value] of Object.entries(paste ?? {})) body.set(name, value);
    try {
      const response = await fetch(form.action, { method: "POST", body, signal });
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
      const freshRows = fresh.querySelector("[data-rows]").children;
      if (paste) showPaste(fresh, freshRows);
      for (const part of form.querySelectorAll("[data-priced], .help[id]")) {
        if (part.isConnected) part.replaceChildren(...(fresh.getElementById(part.id)?.childNodes ?? []));
      }
      for (const field of form.querySelectorAll("input[id], textarea[id]")) {
        field.ariaInvalid = fresh.getElementById(field.id)?.getAttribute("aria-invalid") ?? null;
      }
      rows.append(...[...freshRows].slice(rows.children.length));
    } catch {
      if (signal.aborted) return;
      paste = null;
      document.getElementById("verdict").textContent = "The price could not be fetched. Type again to retry.";
    }
  }

  function showPaste(fresh, freshRows) {
    paste = null;
    if (fresh.querySelector("#paste-help .error")) {
      document.getElementById("paste-help").scrollIntoView({ block: "center" });
      return;
    }
    const focused = rows.querySelector(":focus");
    rows.replaceChildren(...[...freshRows].map((row) => row.cloneNode(true)));
    if (focused) (document.getElementById(focused.id) ?? rows.querySelector("input")).focus();
  }

  rows.addEventListener("paste", (event) => {
    const cells = event.clipboardData.getData("text/plain");
    if (!/[\t\n\r]/.test(cells.trim())) return;
    event.preventDefault();
    paste = { pasted: cells, pasted_into: event.target.name };
    clearTimeout(timer);
    reprice();
  });

  form.elements["ask-edge"].addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    form.querySelector("#fit [value=fit]").click();
  });

  form.addEventListener("input", ({ target }) => {
    if (["accept_risk", "ask-edge"].includes(target.name)) return;
    clearTimeout(timer);
    timer = setTimeout(reprice, 250);
  });
})();
