// Holds a game's record to the books, to the page, and to what this phone noted before paying.
// It needs the checker's scripts, and is loaded with them.
"use strict";

const comparing = (() => {
  const _ = warnings.unsaid;
  const lastOf = (list) => list[list.length - 1];
  const movedTo = (accounts, entries) => entries.flatMap(({ legs }) => legs)
    .reduce((sum, [account, amount]) => sum + (accounts.includes(account) ? amount : 0), 0);

  function* againstTheBooks({ game, account, recordText, receipts }, record, seat) {
    for (const { number, hash, entry } of receipts) {
      if (Hashes.sha256Hex(Hashes.canonical(entry)) !== hash) {
        yield _("Entry %(entry)s of the books does not fit its hash.", { entry: String(number) });
      }
    }
    const entries = receipts.map(({ entry }) => entry);
    if (lastOf(entries.filter(({ data }) => data.record))?.data.record !== Hashes.sha256Hex(recordText)) {
      yield _("The record is not the one that the books name.");
    }
    const fee = lastOf(entries.filter(({ kind }) => kind === "fee"));
    if (!fee) return yield _("The books hold no fee of yours for this game.");
    const mine = [`player:${account}`, `held:${game}:${account}`];
    const taken = -movedTo(mine, [fee]);
    if (taken !== seat.fee) {
      yield _("The books took a fee of %(taken)s, but the record says %(recorded)s.", { taken, recorded: seat.fee });
    }
    if ((fee.data.commitment ?? null) !== (record.commitment ?? null)) {
      yield _("The record's seal is not the one booked with your fee.");
    }
    if (fee.data.seed_hash && fee.data.seed_hash !== Hashes.sha256Hex(seat.seed ?? "")) {
      yield _("The record's seed is not the one booked with your fee.");
    }
    const due = entries.some(({ kind }) => kind === "decline") ? seat.fee : seat.payout;
    const booked = movedTo(mine, entries.filter(({ number }) => number > fee.number));
    if (booked !== due) yield _("The books pay you %(booked)s, but the record says %(due)s.", { booked, due });
  }

  function* againstThePage({ shown, receipts }, record, seat) {
    // A sheet may have been corrected since the page was drawn.
    if (!shown || receipts.some(({ number, entry }) => entry.kind === "correction" && number > shown.upTo)) return;
    if (shown.isVoid !== (record.status === "void")) yield _("The page and the record differ on whether the game was voided.");
    else if (!shown.isVoid) {
      if (shown.total !== seat.total) {
        yield _("The page showed a total of %(shown)s, but the record says %(recorded)s.",
          { shown: shown.total, recorded: seat.total });
      }
      if (shown.payout !== seat.payout) {
        yield _("The page showed a payout of %(shown)s, but the record says %(recorded)s.",
          { shown: shown.payout, recorded: seat.payout });
      }
    }
  }

  function* againstTheNote(note, record, seat) {
    if (record.commitment !== note.commitment) yield _("The record's seal is not the one that this phone saw before you paid.");
    const sent = note.tries.filter(({ seed }) => seed === seat.seed);
    if (!sent.length) yield _("The record's seed is not the one that this phone sent.");
    else if (!sent.some(({ fee }) => fee === seat.fee)) {
      yield _("You agreed to a fee of %(agreed)s, but the record says %(recorded)s.",
        { agreed: lastOf(sent).fee, recorded: seat.fee });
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
    const findings = Records.check(record).findings
      .map((detail, place) => (place ? detail : { ..._("The record's dice, scores or payouts are wrong."), detail }));
    const seat = record.seats.find(({ account }) => account === facts.account);
    if (record.game !== facts.game || !seat) return { findings: [_("The record is not of your game."), ...findings] };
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
    if (facts.recordText === null) return { findings: [_("The bank has no record of this game.")] };
    try {
      return judge(facts);
    } catch (error) {
      if (!(error instanceof Unreadable || error instanceof SyntaxError)) throw error;
      return { findings: [_("The record cannot be read."), error.message] };
    }
  }

  return { compare };
})();
