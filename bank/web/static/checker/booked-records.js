// A record in a journal must be sound by itself, and be of the game that was paid for and paid out.
const BookedRecords = (() => {
  "use strict";

  function check({ findings, unchecked }, game, { kind, data }, record) {
    if (Findings.isAbsent(record)) throw new Findings.Fault("The game's record is missing.");
    if (Hashes.sha256Hex(Hashes.canonical(record)) !== data.record) {
      findings.add("The game's record is not the one that was entered in the books.");
    }
    const byItself = Records.check(record);
    for (const sentence of byItself.findings) findings.add(sentence);
    for (const sentence of byItself.unchecked) {
      unchecked.set(sentence, (unchecked.get(sentence) || new Set()).add(game.id));
    }
    findings.expect("The record's game", game.id, record.game);
    findings.expect("The record's status", kind === "void" ? "void" : "finished", record.status);
    findings.expect("The record's list of scorers", game.scorers, record.entered_by);
    findings.expect("The jackpot in the record", game.jackpot && game.jackpot.held, record.jackpot_held);
    if (Hashes.canonical(record.odds) !== game.oddsText) {
      findings.add("The record has other odds than those that the players paid for.");
    }
    // A game voided before anyone paid has had no fee to fix these.
    for (const term of "dice" in game.terms ? ["pace", "dice", "commitment"] : []) {
      findings.expect(`The record's ${term}`, game.terms[term], record[term]);
    }
    checkSeats(findings, game, record);
  }

  function checkSeats(findings, game, { seats: rows, dice }) {
    const players = [...game.seats.keys()];
    if (rows.length !== players.length || rows.some((row, place) => row.account !== players[place])) {
      throw new Findings.Fault("The players in the record are not those who paid for the game.");
    }
    for (const { account, fee, payout, seed } of rows) {
      const seat = game.seats.get(account);
      findings.expect(`The record's fee for player ${account}`, seat.fee, fee);
      findings.expect(`By the record, the payout booked for player ${account}`, payout, seat.payout);
      if (dice === "derived" && Hashes.sha256Hex(seed) !== seat.seedHash) {
        findings.add(`The record has another seed than the one that player ${account} gave when paying.`);
      }
    }
    if (game.jackpot) {
      const winners = rows.filter((row) => game.odds.jackpot.covers(row.total)).map((row) => row.account);
      findings.expect("The list of jackpot winners", winners, game.jackpot.winners);
    }
  }

  return { check };
})();
