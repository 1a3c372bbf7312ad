// Slides the scoreboard's rows from their old places to their new ones.
"use strict";

(() => {
  // In a full hall the places change with every refresh, and rows can be read only at rest.
  const TIMING = { duration: 220, easing: "ease-out" };
  const rows = () => [...document.querySelectorAll("[data-moves-as]")];
  const places = () => new Map(rows().map((row) => [row.dataset.movesAs, row.getBoundingClientRect()]));
  let before = places();
  addEventListener("resize", () => { before = places(); });

  document.addEventListener("swapped", () => {
    const [from, to] = [before, places()];
    before = to;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const row of rows()) {
      const [was, is] = [from, to].map((each) => each.get(row.dataset.movesAs));
      // One that changes column fades in, since it would cross every row between.
      if (was?.x !== is.x) row.animate({ opacity: [0, 1] }, TIMING);
      else if (was.y !== is.y) row.animate({ transform: [`translateY(${was.y - is.y}px)`, "none"] }, TIMING);
    }
  });
})();
