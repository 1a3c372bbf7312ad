"use strict";

// Stored odds, read into what a check needs. Any key, kind or spelling that is not known here is
// refused, since it might change a payout.
const Odds = (() => {
  const { anObject, flag, list, object, oneOf, optional, orNull, text, whole } = Shape;
  const MOST_BANDS = 500;
  const MOST_REMEMBERED = 1000;

  const orNone = (shape) => optional(orNull(shape));
  const aFee = optional(whole(1, 1e9));
  const aPrize = optional(whole(0, 1e9));
  const chips = orNone(whole(0, 1e15));
  const spelling = text(/^/, "text");
  const NAME = /^(?=.*[\S\ufeff])[^\0-\x08\n-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]{1,60}$/u;
  const NOTES = /^[^\0-\x08\v\f\x0e-\x1f\x7f-\x9f\ud800-\udfff]{0,500}$/u;

  const KINDS = {
    "pay-table": { read: readPayTable, lacks: ["bank", "pot"] },
    "beat-the-bank": { read: readBeatTheBank, needs: "bank", lacks: ["pays", "jackpot", "pot"] },
    pot: { read: readPot, needs: "pot", lacks: ["pays", "jackpot", "bank", "bonus", "max_prize"] },
  };

  const shape = object({
    kind: oneOf(...Object.keys(KINDS)),
    name: optional(text(NAME, "one line of up to 60 characters")),
    notes: optional(text(NOTES, "text of up to 500 characters")),
    hints: orNone(flag),
    fee: optional(object({ min: aFee, max: aFee })),
    approve_over: chips,
    max_prize: chips,
    rules: optional(Rules.shape),
    pays: orNone(anObject),
    jackpot: orNone(object({ total: spelling, start: aPrize, per_game: aPrize })),
    bank: orNone(object({
      odds: spelling,
      head_start: optional(whole(0, 1000)),
      ties: optional(oneOf("lose", "push", "win")),
    })),
    bonus: orNone(object({ hooligan: optional(spelling), five: optional(spelling) })),
    pot: orNone(object({
      split: list(whole(1, 100), 100),
      rake: optional(spelling),
      rake_cap: chips,
      wins: optional(oneOf("highest", "lowest")),
      added: aPrize,
    })),
  });

  function refuse(place, cause) {
    throw Shape.refusal("The odds", place, cause);
  }

  const spelt = (reader, typed, place) =>
    reader(typed) || refuse(place, "Stored odds never say this, or it is past their limits.");
  const isGiven = (value) => value !== undefined && value !== null;
  const bigOrNull = (value) => (isGiven(value) ? BigInt(value) : null);

  function readExtras(document) {
    const { hooligan = "0%", five = "0%" } = document.bonus || {};
    return {
      cap: bigOrNull(document.max_prize),
      hooligan: spelt(Spellings.share, hooligan, "bonus.hooligan"),
      five: spelt(Spellings.share, five, "bonus.five"),
    };
  }

  function readBands(pays) {
    if (Object.keys(pays).length > MOST_BANDS) refuse("pays", `There may be ${MOST_BANDS} bands at most.`);
    const bands = Object.entries(pays).map(([totals, prize]) => {
      const place = `pays.${totals.slice(0, 40)}`;
      return { ...spelt(Spellings.totals, totals, place), ...spelt(Spellings.prize, prize, place) };
    });
    bands.sort((one, other) => one.low - other.low);
    if (bands.some((band, at) => at > 0 && bands[at - 1].covers(band.low))) refuse("pays", "Two bands overlap.");
    return bands;
  }

  function readJackpot({ total, start = 0, per_game: perGame = 0 }) {
    if (!start && !perGame) refuse("jackpot", "It has no chips.");
    return Prizes.jackpot(spelt(Spellings.totals, total, "jackpot.total").covers, start, perGame);
  }

  function readPayTable(document) {
    const bands = readBands(document.pays || {});
    const extras = readExtras(document);
    const jackpot = document.jackpot ? readJackpot(document.jackpot) : null;
    if (!(bands.length || extras.hooligan[0] || extras.five[0] || jackpot)) refuse("pays", "There is no prize.");
    return { prizes: Prizes.payTable(bands, extras), bands, jackpot };
  }

  function readBeatTheBank(document, rules) {
    const { odds, head_start: headStart = 0, ties = "lose" } = document.bank;
    const returns = spelt(Spellings.odds, odds, "bank.odds");
    if (returns[0] < returns[1]) refuse("bank.odds", "A win must at least give the fee back.");
    const terms = { returns, headStart, ties, lowestBankTotal: rules.fixedOrder ? 0 : 2 };
    return { prizes: Prizes.beatTheBank(terms, readExtras(document)), bankPlays: true };
  }

  function readPot(document) {
    const { split, rake: typed = "0%", rake_cap: cap, wins, added = 0 } = document.pot;
    if (document.hints) refuse("hints", "A pot has none.");
    if (split.reduce((sum, part) => sum + part, 0) !== 100) refuse("pot.split", "It must add up to 100.");
    if (split.some((part, at) => part > split[at - 1])) refuse("pot.split", "A lower place gets more.");
    const rake = spelt(Spellings.share, typed, "pot.rake");
    if (rake[0] >= rake[1]) refuse("pot.rake", "It must be less than 100%.");
    const terms = { split: split.map(BigInt), rake, rakeCap: bigOrNull(cap), lowestWins: wins === "lowest" };
    return { prizes: Prizes.pot({ ...terms, added: BigInt(added) }), isPot: true, added };
  }

  // Sheets in the same band, and alike for the jackpot and H, are paid no less for more fives or
  // a higher total. So the largest payout is found among a few.
  function sheetsWorthTrying(rules, bands, jackpot) {
    const highest = new Map();
    for (const sheet of Prizes.richestSheets(rules)) {
      const band = bands.findIndex((each) => each.covers(sheet.total));
      const sort = [band, jackpot && jackpot.covers(sheet.total), sheet.madeH, sheet.fives].join();
      if (!highest.has(sort) || highest.get(sort).total < sheet.total) highest.set(sort, sheet);
    }
    return [...highest.values()];
  }

  function parse(document) {
    Shape.demand(shape, document, "The odds");
    const kind = KINDS[document.kind];
    if (kind.needs && !document[kind.needs]) refuse(kind.needs, "It is missing.");
    for (const key of kind.lacks) if (isGiven(document[key])) refuse(key, "This kind of game has none.");
    const { min: minFee = 1, max: maxFee = 1000 } = document.fee || {};
    if (minFee > maxFee) refuse("fee", "The smallest is above the largest.");
    if (isGiven(document.max_prize) && document.max_prize < maxFee) refuse("max_prize", "It is below the largest fee.");
    const rules = Rules.read(document.rules);
    const { prizes, bands = [], jackpot = null, added = 0, bankPlays = false, isPot = false } =
      kind.read(document, rules);

    // Each stake is {fee, sheet}, in order of play. Gives a BigInt for each.
    function payouts(stakes, bankSheet, jackpotHeld) {
      const paid = prizes.payouts(stakes.map(({ fee, sheet }) => ({ fee: BigInt(fee), sheet })), bankSheet);
      if (!jackpot) return paid;
      const won = stakes.map(({ sheet }) => jackpot.covers(sheet.total));
      const { share } = jackpot.shareOut(jackpotHeld, stakes.length, won.filter(Boolean).length);
      return paid.map((payout, at) => (won[at] ? payout + share : payout));
    }

    let sheets = null;
    // What the house sets aside beside a fee. A pot's `added` is apart from this.
    function reserve(fee) {
      sheets = sheets || sheetsWorthTrying(rules, bands, jackpot);
      const start = (sheet) => (jackpot && jackpot.covers(sheet.total) ? jackpot.start : 0);
      const largest = Math.max(...sheets.map((sheet) => Number(prizes.best(BigInt(fee), sheet)) + start(sheet)));
      return Math.max(0, largest + (jackpot ? jackpot.perGame : 0) - fee);
    }

    const approveOver = isGiven(document.approve_over) ? document.approve_over : null;
    return {
      rules, minFee, maxFee, approveOver, jackpot, added, bankPlays, isPot, payouts,
      reserve: remembering(reserve, (fee) => fee),
    };
  }

  // A journal has the same few odds and fees in thousands of games.
  function remembering(work, keyOf) {
    const answers = new Map();
    return (question) => {
      const key = keyOf(question);
      if (!answers.has(key)) {
        if (answers.size === MOST_REMEMBERED) answers.clear();
        answers.set(key, work(question));
      }
      return answers.get(key);
    };
  }

  return { read: remembering(parse, JSON.stringify) };
})();
