// Every kind of entry, and its rule.
//
// A rule is given the books so far and the entry, and notes what later entries will need. If chips
// should move, it returns the `legs` that are due and the `heading` that reports count them under.
// It returns the game as `recorded` if the entry must come with that game's record.
const Entries = (() => {
  "use strict";

  function opened(books, { number, data }) {
    if (number !== 1) throw new Findings.Fault("The books are opened a second time.");
    books.findings.expect("The journal's format", 1, data.format);
    const key = Fields.text(data, "public_key");
    books.publicKey = /^[0-9a-f]{64}$/.test(key) ? key : Fields.refuse("public key", "64 hex digits", key);
  }

  function odds(books, { data }) {
    if (books.odds.has(Fields.id(data, "odds"))) {
      throw new Findings.Fault(`Odds version ${data.odds} had already been published.`);
    }
    books.odds.set(data.odds, { odds: Odds.read(data.document), oddsText: Hashes.canonical(data.document) });
  }

  function table(books, { data }) {
    books.publishedOdds(data);
    // A table from release 1.0.0 is first heard of when it is re-priced.
    const last = books.oddsOfTable.get(Fields.id(data, "table"));
    if (last) books.findings.expect("The odds version that it replaces", last, data.was);
    books.oddsOfTable.set(data.table, data.odds);
  }

  function aboutAPerson(books, { data }) {
    Fields.id(data, "account");
  }

  function role(books, { data }) {
    books.bankers.delete(Fields.id(data, "account"));
    if (data.role === "banker") books.bankers.add(data.account);
  }

  function backup(books, { data }) {
    Fields.oneOf(data, "to", ["download", "second-place"]);
  }

  function restore(books, { number, at, data }) {
    if (Fields.id(data, "backup_ends") !== number - 1) {
      Fields.refuse("backup's last entry", number - 1, data.backup_ends);
    }
    books.restores.push({ entry: number, at });
  }

  return new Map([
    ["opened", opened],
    ["odds", odds],
    ["table", table],
    ["role", role],
    ["access", aboutAPerson],
    ["erasure", aboutAPerson],
    ["rename", aboutAPerson],
    ["merge", PeopleEntries.merge],
    ["duty", PeopleEntries.duty],
    ["backup", backup],
    ["restore", restore],
    ["chips", MoneyEntries.chips],
    ["deposit", MoneyEntries.deposit],
    ["withdrawal", MoneyEntries.withdrawal],
    ["money", MoneyEntries.otherMoney],
    ["difference", MoneyEntries.difference],
    ["reversal", MoneyEntries.reversal],
    ["night", MoneyEntries.night],
    ["fee", GameEntries.fee],
    ["leave", GameEntries.leave],
    ["settlement", GameEntries.settlement],
    ["void", GameEntries.voided],
    ["release", GameEntries.release],
    ["decline", GameEntries.decline],
    ["correction", GameEntries.correction],
    ["jackpot", GameEntries.jackpot],
  ]);
})();
