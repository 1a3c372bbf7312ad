// What is wrong with a journal, in sentences that name the entry.
const Findings = (() => {
  "use strict";
  const MOST_KEPT = 100;
  const LONGEST_VALUE = 300;
  const ACCOUNTS = [
    [/^player:(\d+)$/, "player $1"],
    [/^house$/, "the house"],
    [/^cash$/, "the cash account"],
    [/^escrow:(\d+)$/, "the stakes of game $1"],
    [/^held:(\d+):(\d+)$/, "the win held for player $2 in game $1"],
    [/^jackpot:(\d+)$/, "the jackpot of table $1"],
  ];

  // A finding after which the rest of its entry cannot be followed.
  class Fault extends Error {}

  const isAbsent = (value) => value === undefined || value === null;

  function same(one, other) {
    if (one === other || (isAbsent(one) && isAbsent(other))) return true;
    if (!one || !other || typeof one !== "object" || typeof other !== "object") return false;
    return Hashes.canonical(one) === Hashes.canonical(other);
  }

  function shown(value) {
    if (isAbsent(value)) return "nothing";
    if (typeof value === "bigint") return Decimals.spell(value);
    if (typeof value === "number") return value.toLocaleString("en");
    const text = JSON.stringify(value);
    return text.length > LONGEST_VALUE ? text.slice(0, LONGEST_VALUE) + "…" : text;
  }

  function accountName(account) {
    const known = ACCOUNTS.find(([pattern]) => pattern.test(account));
    return known ? account.replace(...known) : `the account ${shown(account)}`;
  }

  class List {
    constructor() {
      this.count = 0;
      this.first = [];
      this.about(1, null);
    }

    about(entry, game) {
      this.entry = entry;
      this.game = game;
    }

    add(sentence) {
      this.count += 1;
      if (this.first.length === MOST_KEPT) return;
      const game = Number.isInteger(this.game) ? `, game ${this.game}` : "";
      this.first.push(`Entry ${this.entry}${game}: ${sentence}`);
    }

    expect(subject, due, found) {
      if (!same(due, found)) this.add(`${subject} should be ${shown(due)}, but is ${shown(found)}.`);
    }
  }

  return { Fault, List, accountName, isAbsent, same, shown };
})();
