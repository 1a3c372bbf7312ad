// What this phone keeps for one player of one bank: fees paid, the latest receipt, and warnings.
"use strict";

const memory = (() => {
  const PREFIX = "kept-";
  const MOST_PLAYERS = 12;
  const MOST_GAMES = 20;
  const MOST_WARNINGS_OF_A_KIND = 4;
  const { bank, player } = document.getElementById("phone-warning").dataset;
  const KEY = `${PREFIX}${bank}-${player}`;
  const blank = () => ({ games: [], receipt: null, warnings: [] });
  // Stands in, for as long as the page lasts, where storage is forbidden or full.
  let unsaved = null;

  function stored(key) {
    try {
      return { ...blank(), ...JSON.parse(localStorage.getItem(key)) };
    } catch {
      return blank();
    }
  }

  function otherKeys() {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && key !== KEY);
    } catch {
      return [];
    }
  }

  // Whoever has been away longest is forgotten first, and anyone with a warning last.
  function makeRoom() {
    const keys = otherKeys();
    if (keys.length < MOST_PLAYERS) return;
    const others = keys.map((key) => ({ key, ...stored(key) }));
    others.sort((a, b) => Math.sign(a.warnings.length) - Math.sign(b.warnings.length) || a.usedAt - b.usedAt);
    localStorage.removeItem(others[0].key);
  }

  const read = () => unsaved ?? stored(KEY);

  function change(edit) {
    const kept = read();
    edit(kept);
    const latest = (kind) => kept.warnings.filter((each) => each.kind === kind).slice(-MOST_WARNINGS_OF_A_KIND);
    kept.warnings = [...latest("receipt"), ...latest("game")];
    kept.games = kept.games.slice(-MOST_GAMES);
    kept.usedAt = Date.now();
    try {
      makeRoom();
      localStorage.setItem(KEY, JSON.stringify(kept));
      unsaved = null;
    } catch {
      unsaved = kept;
    }
  }

  // A bank rebuilt with a new key looks just like another bank at the same address.
  const receiptsOfOtherBanks = () =>
    otherKeys().filter((key) => key.endsWith(`-${player}`)).map((key) => stored(key).receipt).filter(Boolean);

  return { read, change, receiptsOfOtherBanks };
})();
