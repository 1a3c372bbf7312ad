// Re-prices the odds as they are typed. The fields themselves are never replaced.
"use strict";

(() => {
  const form = document.getElementById("lab");
  let timer;
  let latest;

  async function reprice() {
    latest?.abort();
    const { signal } = (latest = new AbortController());
    const body = new URLSearchParams(new FormData(form));
    body.set("do", "price");
    // A warning is accepted for one set of odds only.
    body.delete("accept_risk");
    try {
      const response = await fetch(form.action, { method: "POST", body, signal });
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
      for (const part of form.querySelectorAll("[data-priced], .help[id]")) {
        if (part.isConnected) part.replaceChildren(...(fresh.getElementById(part.id)?.childNodes ?? []));
      }
      for (const field of form.querySelectorAll("input[id], textarea[id]")) {
        field.ariaInvalid = fresh.getElementById(field.id)?.getAttribute("aria-invalid") ?? null;
      }
      const rows = form.querySelector("[data-rows]");
      rows.append(...[...fresh.querySelector("[data-rows]").children].slice(rows.children.length));
    } catch {
      if (!signal.aborted) document.getElementById("verdict").textContent = "The price could not be fetched. Type again to retry.";
    }
  }

  form.addEventListener("input", ({ target }) => {
    if (["accept_risk", "ask-edge"].includes(target.name)) return;
    clearTimeout(timer);
    timer = setTimeout(reprice, 250);
  });
})();
