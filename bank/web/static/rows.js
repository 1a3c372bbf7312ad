// Rows of a list marked data-steady keep their places through a refresh. One that has gone leaves
// a gap, which closes only at the user's own doing, so that nothing slides under a finger.
"use strict";

function keepRowsInPlace(oldList, list, mayCloseGaps) {
  const GAP_STAYS = 10000;
  const unplaced = new Map([...list.children].map((row) => [row.dataset.row, row]));
  const rows = [];
  for (const old of oldList.children) {
    const height = `${old.getBoundingClientRect().height}px`;
    let row = unplaced.get(old.dataset.row);
    unplaced.delete(old.dataset.row);
    if (!row) {
      // Translators: In place of a request that someone has just answered.
      row = Object.assign(document.createElement("li"), { className: "gap", textContent: _("Dealt with") });
      row.dataset.row = old.dataset.row;
      row.since = old.since ?? Date.now();
      if (mayCloseGaps && Date.now() - row.since > GAP_STAYS) continue;
    }
    row.style.minHeight = height;
    rows.push(row);
  }
  list.replaceChildren(...rows, ...unplaced.values());
}
