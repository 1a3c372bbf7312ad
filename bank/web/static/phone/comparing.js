// Holds a game's record to the books, to the page, and to what this phone noted before paying.
// It needs the checker's scripts, and is loaded with them.
"use strict";

const comparing = (() => {
  const chips = (amount) => amount.toLocaleString("en");
  const lastOf = (list) => list[list.length - 1];
  const movedTo = (accounts, entries) => entries.flatMap(({ legs }) => legs)
    .reduce((sum, [account, amount]) => sum + (accounts.includes(account) ? amount : 0), 0);

  function* againstTheBooks({ game, account, recordText, receipts }, record, seat) {
    for (const { number, hash, entry } of receipts) {
      if (Hashes.sha256Hex(Hashes.canonical(entry)) !== hash) yield `Entry ${number} of the books does not fit its hash.`;
    }
    const entries = receipts.map(({ entry }) => entry);
    if (lastOf(entries.filter(({ data }) => data.record))?.data.record !== Hashes.sha256Hex(recordText)) {
      yield "The record is not the one that the books name.";
    }
    const fee = lastOf(entries.filter(({ kind }) => kind === "fee"));
    if (!fee) return yield "The books hold no fee of yours for this game.";
    const mine = [`player:${account}`, `held:${game}:${account}`];
    const taken = -movedTo(mine, [fee]);
    if (taken !== seat.fee) yield `The books took a fee of ${chips(taken)}, but the record says ${chips(seat.fee)}.`;
    if ((fee.data.commitment ?? null) !== (record.commitment ?? null)) {
      yield "The record's seal is not the one booked with your fee.";
    }
    if (fee.data.seed_hash && fee.data.seed_hash !== Hashes.sha256Hex(seat.seed ?? "")) {
      yield "The record's seed is not the one booked with your fee.";
    }
    const due = entries.some(({ kind }) => kind === "decline") ? seat.fee : seat.payout;
    const booked = movedTo(mine, entries.filter(({ number }) => number > fee.number));
    if (booked !== due) yield `The books pay you ${chips(booked)}, but the record says ${chips(due)}.`;
  }

  function* againstThePage({ shown, receipts }, record, seat) {
    // A sheet may have been corrected since the page was drawn.
    if (!shown || receipts.some(({ number, entry }) => entry.kind === "correction" && number > shown.upTo)) return;
    if (shown.isVoid !== (record.status === "void")) yield "The page and the record differ on whether the game was voided.";
    else if (!shown.isVoid) {
      for (const figure of ["total", "payout"].filter((each) => shown[each] !== seat[each])) {
        yield `The page showed a ${figure} of ${chips(shown[figure])}, but the record says ${chips(seat[figure])}.`;
      }
    }
  }

  function* againstTheNote(note, record, seat) {
    if (record.commitment !== note.commitment) yield "The record's seal is not the one that this phone saw before you paid.";
    const sent = note.tries.filter(({ seed }) => seed === seat.seed);
    if (!sent.length) yield "The record's seed is not the one that this phone sent.";
    else if (!sent.some(({ fee }) => fee === seat.fee)) {
      yield `You agreed to a fee of ${chips(lastOf(sent).fee)}, but the record says ${chips(seat.fee)}.`;
    }
  }

  // The player may have left, and paid again on another device.
  function isOfThisSeat({ note, receipts }, seat) {
    if (!note) return false;
    if (note.tries.some(({ seed }) => seed === seat.seed)) return true;
    return Boolean(note.isPaid) && !receipts.some(({ entry }) => entry.kind === "leave");
  }

  function judge(facts) {
    const record = JSON.parse(facts.recordText);
    const { findings } = Records.check(record);
    const seat = record.seats.find(({ account }) => account === facts.account);
    if (record.game !== facts.game || !seat) return { findings: ["The record is not of your game.", ...findings] };
    const wasNoted = isOfThisSeat(facts, seat);
    return {
      findings: [
        ...(wasNoted ? againstTheNote(facts.note, record, seat) : []),
        ...againstThePage(facts, record, seat),
        ...findings,
        ...againstTheBooks(facts, record, seat),
      ],
      scope: record.status === "void" ? "void" : record.dice === "entered" ? "real" : wasNoted ? "all" : "unnoted",
    };
  }

  // Gives the findings, and the scope of the check if there are none.
  function compare(facts) {
    if (facts.recordText === null) return { findings: ["The bank has no record of this game."] };
    try {
      return judge(facts);
    } catch (error) {
      if (!(error instanceof Unreadable || error instanceof SyntaxError)) throw error;
      return { findings: ["The record cannot be read.", error.message] };
    }
  }

  return { compare };
})();
