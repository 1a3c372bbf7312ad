// Back shows the bank as it stands. Over plain http, WebKit would show its own stored copy, with
// spent forms and with the statement of someone who has signed out.
"use strict";

(() => {
  const page = document.documentElement;
  const { drawn, person, news } = page.dataset;
  let hasUnsentTyping = false;

  function redraw() {
    page.hidden = true;
    location.replace(location.href.split("#")[0]);
  }

  if (history.state?.drawn === drawn) redraw();
  // This also makes a page that answered a form one that is asked for afresh, and not sent again.
  else history.replaceState({ drawn }, "", location.href);

  async function isSamePerson() {
    const answer = await fetch(news).then((response) => response.text(), () => "");
    return new DOMParser().parseFromString(answer, "text/html").documentElement.dataset.person === person;
  }

  addEventListener("input", ({ target }) => { hasUnsentTyping ||= target.form?.method === "post"; });
  addEventListener("submit", () => { hasUnsentTyping = false; });
  addEventListener("pagehide", ({ persisted }) => { page.hidden = persisted; });
  addEventListener("pageshow", async ({ persisted }) => {
    if (!persisted) return;
    if (hasUnsentTyping && await isSamePerson()) page.hidden = false;
    else redraw();
  });
})();
