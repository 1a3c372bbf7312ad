// The rules for merging two accounts, and for desk duty.
const PeopleEntries = (() => {
  "use strict";

  function expectPaidUp({ findings, heldWins, openGames }, player) {
    const isSeated = [...openGames.values()].some(({ seats }) => seats.has(player));
    const isOwed = [...heldWins.keys()].some((account) => account.endsWith(`:${player}`));
    if (isSeated || isOwed) findings.add(`Player ${player} was still in a game that had not been paid.`);
  }

  function merge(books, { data, actor, hasNote }) {
    const players = [Fields.id(data, "account"), Fields.id(data, "into")];
    const [from, to] = players.map((player) => `player:${player}`);
    if (from === to || books.merged.has(from) || books.merged.has(to)) {
      throw new Findings.Fault("It should merge two accounts that are still in use.");
    }
    if (actor === null || !hasNote) books.findings.add("It does not say who merged the accounts, and why.");
    if (players.some((player) => books.onDuty.has(player))) books.findings.add("It merges someone on desk duty.");
    expectPaidUp(books, data.account);
    books.merged.set(from, to);
    return { legs: [[from, -books.balance(from)], [to, books.balance(from)]] };
  }

  function duty(books, { data }) {
    const member = Fields.id(data, "account");
    if (Fields.oneOf(data, "on", [!books.onDuty.has(member)])) {
      expectPaidUp(books, member);
      books.onDuty.add(member);
    } else {
      books.onDuty.delete(member);
    }
  }

  return { duty, merge };
})();
