// A control acts only on what its user has had time to see. This covers every button of every
// POST form; one that risks nothing, such as Throw, opts out with data-instant.
"use strict";

const taps = (() => {
  const TIME_TO_SEE = 500;
  const DOUBLE_TAP = 450;
  const FINGERTIP = 30;
  const JITTER = 4;
  const LONGEST_WAIT = 10000;
  const BUTTONS = 'form[method="post"] button:not([type="button"])';

  // By meaning, since a refresh replaces the elements themselves.
  let sightings = new Map();
  const sightingOf = new WeakMap();
  const sentAt = new WeakMap();
  let timer;

  function meaningOf(button) {
    const fixed = [...button.form.querySelectorAll('[type="hidden"]:not([name="key"], [name="csrf_token"], [name="drawn_seed"])')];
    const words = (button.closest("[data-row]") ?? button).textContent;
    return JSON.stringify([button.form.getAttribute("action"), fixed.map((each) => each.value), button.name, button.value, words]);
  }

  function placeOf(button) {
    const { x, y, width } = button.getBoundingClientRect();
    return width && !button.closest("details:not([open])") ? { x, y, onPage: y + scrollY } : null;
  }

  // Scrolling changes only one of the two heights, and is the user's own doing.
  function hasMoved(was, is) {
    const differs = (axis) => Math.abs(was[axis] - is[axis]) > JITTER;
    return differs("x") || (differs("y") && differs("onPage"));
  }

  function readyAt(button) {
    const sent = sentAt.get(button.form);
    return Math.max(sightingOf.get(button)?.readyAt ?? 0, sent ? sent + LONGEST_WAIT : 0);
  }

  function survey({ isSeen = () => false } = {}) {
    const earlier = sightings;
    sightings = new Map();
    for (const button of document.querySelectorAll(`${BUTTONS}:not([data-instant])`)) {
      const place = placeOf(button);
      if (!place) continue;
      let meaning = meaningOf(button);
      while (sightings.has(meaning)) meaning += "'";
      const was = earlier.get(meaning);
      const isNew = !was || hasMoved(was.place, place);
      const sighting = { place, readyAt: isSeen(button) ? 0 : isNew ? performance.now() + TIME_TO_SEE : was.readyAt };
      sightings.set(meaning, sighting);
      sightingOf.set(button, sighting);
    }
    showReadiness();
  }

  function showReadiness() {
    let next = Infinity;
    for (const button of document.querySelectorAll(BUTTONS)) {
      const wait = readyAt(button) - performance.now();
      if (wait > 0) {
        button.setAttribute("aria-disabled", "true");
        next = Math.min(next, wait);
      } else button.removeAttribute("aria-disabled");
    }
    clearTimeout(timer);
    if (next < Infinity) timer = setTimeout(showReadiness, next + 1);
  }

  function startAfresh() {
    sightings = new Map();
    survey();
  }

  // The second half of a double tap must not press whatever has taken the first one's place, even
  // on the next page. `detail` counts a run of clicks, but not every phone counts its taps.
  let landing;
  function isEcho(event, at) {
    const last = JSON.parse(sessionStorage.getItem("tap"));
    if (!last || Math.abs(at - last.at) >= DOUBLE_TAP) return false;
    const isNear = Math.hypot(event.clientX - last.x, event.clientY - last.y) < FINGERTIP;
    const areTumbling = document.getAnimations().some((each) => each.animationName === "tumble");
    return isNear && (event.detail > 1 || landing?.pointerType === "touch" || areTumbling);
  }

  addEventListener("pointerdown", (event) => { landing = event; }, true);
  addEventListener("click", (event) => {
    const control = event.target.closest("a, button, label, summary");
    if (!control) return;
    // `detail` is 0 for a key. A finger meant whatever was there when it came down.
    const meantAt = (event.detail && landing ? landing : event).timeStamp;
    const at = Date.now() - performance.now() + event.timeStamp;
    const isEarly = control.matches(BUTTONS) && meantAt < readyAt(control);
    if (isEarly || (event.detail && isEcho(event, at))) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.detail && control.matches("a, button")) {
      sessionStorage.setItem("tap", JSON.stringify({ at, x: event.clientX, y: event.clientY }));
    }
    landing = null;
  }, true);
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
  }, true);

  // A form on its way to the bank waits for its answer. A download leaves the page where it is.
  addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.submitter?.matches("[data-download]")) return;
    sentAt.set(event.target, performance.now());
    showReadiness();
  });

  // Someone who is filling in a form has seen it.
  addEventListener("input", ({ target }) => survey({ isSeen: (button) => button.form === target.form }));
  addEventListener("scroll", () => {
    for (const button of document.querySelectorAll(BUTTONS)) {
      const sighting = sightingOf.get(button);
      if (sighting) sighting.place = placeOf(button) ?? sighting.place;
    }
  }, { passive: true });

  const changes = { childList: true, characterData: true, subtree: true, attributeFilter: ["open", "hidden", "class", "disabled"] };
  new MutationObserver(() => survey()).observe(document.documentElement, changes);
  new ResizeObserver(() => survey()).observe(document.documentElement);
  document.addEventListener("DOMContentLoaded", startAfresh);
  document.addEventListener("visibilitychange", startAfresh);

  return { startAfresh };
})();
