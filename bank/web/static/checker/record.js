"use strict";

// Checks one game's record, with nothing to go on but the record.
const Records = (() => {
  const { anObject, flag, list, object, oneOf, optional, orNull, text, whole } = Shape;
  const { BANK, Broken, placeOf, seatName } = Play;
  const WHAT = "The game record";
  const FORMAT = 1;
  const MOST_SEATS = 1000;
  const SEED = text(/^[^\0\ud800-\udfff]{1,64}$/u, "text of 1 to 64 characters");

  const REAL_DICE = "Real dice were used, so the dice could not be checked. The scoring and the payouts were.";
  const OTHER_FIELDS = "The record has fields that are no part of its format, and those were not checked.";

  let hasOtherFields = false;
  const row = (fields) =>
    object(fields, () => {
      hasOtherFields = true;
    });
  const number = whole();
  const point = oneOf(...Rules.POINTS);
  const faces = list(whole(1, 6), Dice.HAND);
  const hex = optional(orNull(text(/^[0-9a-f]{64}$/i, "64 hex digits")));
  const seat = row({
    seat: number,
    account: number,
    seed: optional(orNull(text(/^/, "text"))),
    seed_by_server: optional(flag),
    fee: number,
    total: orNull(number),
    payout: number,
  });
  const shape = row({
    format: oneOf(FORMAT),
    game: number,
    status: oneOf("finished", "void"),
    dice: oneOf("derived", "entered"),
    pace: oneOf("turns", "together"),
    odds: anObject,
    commitment: hex,
    server_seed: hex,
    entered_by: optional(list(number)),
    jackpot_held: optional(whole(0)),
    seats: list(seat, MOST_SEATS),
    frames: list(row({ seat: number, frame: number, point, count: number })),
    throws: optional(list(row({
      seat: number, frame: number, throw: number, dice: faces, point: orNull(point), kept: faces, auto: optional(flag),
    }))),
  });

  function read(record) {
    if (record && record.format > FORMAT) {
      throw new Unreadable(`${WHAT} is of a newer format than this checker knows. Use a newer checker.`);
    }
    hasOtherFields = false;
    Shape.demand(shape, record, WHAT);
    if (record.dice === "derived") {
      for (const key of ["commitment", "server_seed", "throws"]) {
        if (!record[key]) throw Shape.refusal(WHAT, key, "The dice cannot be checked without it.");
      }
      record.seats.forEach(({ seed }, at) => {
        const misfit = SEED(seed);
        if (misfit) throw Shape.refusal(WHAT, `seats[${at}].seed`, misfit.cause);
      });
    }
    return Odds.read(record.odds);
  }

  function checkSeats({ seats, status, pace, dice }, odds, find) {
    if (status === "finished" && seats.length < (odds.isPot ? 2 : 1)) throw new Broken("the game has too few players.");
    if (odds.isPot && pace !== "turns" && dice === "derived") find("a pot is played in turns, but this one was not.");
    if (new Set(seats.map((each) => each.account)).size < seats.length) find("one player has two seats.");
    seats.forEach(({ seat, fee }, at) => {
      if (seat !== at + 1) throw new Broken(`seat ${seat} is listed where seat ${at + 1} should be.`);
      if (fee < odds.minFee || fee > odds.maxFee) {
        throw new Broken(`seat ${seat} paid ${fee}, but the fee is from ${odds.minFee} to ${odds.maxFee}.`);
      }
      if (odds.isPot && fee !== seats[0].fee) find(`fees in a pot are equal, but those of seats 1 and ${seat} differ.`);
    });
  }

  function checkDice(throws, roll, find) {
    const due = (row) => roll(row.seat, row.frame, row.throw, row.dice.length);
    const wrong = throws.filter((row) => !Dice.same(row.dice, due(row)));
    if (wrong.length === 0) return;
    const [first] = wrong;
    const more = wrong.length > 1 ? ` In all, ${wrong.length} throws differ.` : "";
    find(`${placeOf(first)}: the seeds give ${Dice.told(due(first))}, not ${Dice.told(first.dice)}.${more}`);
  }

  function requireOrderRound(throws, opening) {
    throws.slice(0, opening.length).forEach((row, at) => {
      const due = opening[at];
      if (placeOf(row) !== placeOf(due)) throw new Broken(`${placeOf(due)}: this throw is not where it should be.`);
      if (row.dice.length !== Dice.HAND || row.point !== null || row.kept.length) {
        throw new Broken(`${placeOf(row)}: this is a throw of five dice, with no point and none kept.`);
      }
    });
  }

  function checkFrames(record, made, find) {
    // When all play together, the throws do not show who finished a frame first.
    const arranged = (frames) => (record.pace === "turns" ? frames : [...frames].sort((a, b) => a.seat - b.seat));
    const due = arranged(made), listed = arranged(record.frames);
    const told = (row) => (row ? `${row.count} for ${row.point} (${placeOf(row)})` : "no more frames");
    for (let at = 0; at < Math.max(due.length, listed.length); at++) {
      const a = due[at], b = listed[at];
      if (a && b && a.seat === b.seat && a.frame === b.frame && a.point === b.point && a.count === b.count) continue;
      find(`the throws make ${told(a)}, but the record lists ${told(b)}.`);
      return;
    }
  }

  function followDerivedDice(record, seats, odds, find) {
    const serverSeed = Hashes.fromHex(record.server_seed);
    if (Hashes.sha256Hex(serverSeed) !== record.commitment.toLowerCase()) {
      find("the bank's seed is not the one that it committed to.");
    }
    if (record.entered_by) find("the record says that staff entered the sheets, but the bank threw the dice.");
    const roll = Dice.from(serverSeed, record.seats.map((each) => each.seed));
    checkDice(record.throws, roll, find);
    const hasOrderRound = seats.length > 1 && record.pace === "turns";
    const { order, throws: opening } = hasOrderRound ? Dice.orderRound(seats, roll) : { order: seats, throws: [] };
    requireOrderRound(record.throws, opening);
    const { sheets, frames } = Play.fromThrows(record.throws.slice(opening.length), order, record.pace, odds);
    checkFrames(record, frames, find);
    if (record.status === "void" && seats.length && seats.every((each) => sheets.get(each).isFull)) {
      find("the game is marked void, but was played to its end.");
    }
    return { order, sheets };
  }

  function followRealDice(record, seats, odds, find) {
    const { throws = [], entered_by: scorers = [] } = record;
    const hasSeed = (each) => typeof each.seed === "string" || each.seed_by_server;
    if (throws.length) find("the record says that real dice were used, but it lists throws.");
    if (record.commitment || record.server_seed || record.seats.some(hasSeed)) {
      find("the record says that real dice were used, but it has seeds or a commitment.");
    }
    if ((record.status === "finished" && !scorers.length) || scorers.some((id, at) => id <= scorers[at - 1])) {
      find("the staff who entered the sheets should be listed, each once and in rising order.");
    }
    return { order: seats, sheets: Play.fromFrames(record.frames, seats, odds) };
  }

  function checkResult(row, total, payout, find) {
    const told = (value) => (value === null ? "none" : value);
    if (row.total !== total) find(`seat ${row.seat}'s total should be ${told(total)}, but is ${told(row.total)}.`);
    if (BigInt(row.payout) !== payout) find(`seat ${row.seat}'s payout should be ${payout}, but is ${row.payout}.`);
  }

  function checkResults(record, { order, sheets }, odds, find) {
    const hasJackpot = odds.jackpot !== null && record.status === "finished";
    if (hasJackpot !== (record.jackpot_held !== undefined)) {
      if (hasJackpot) throw new Broken("the record does not say what the jackpot held.");
      find("the record says what a jackpot held, but this game has no part in one.");
    }
    if (record.status === "void") {
      for (const row of record.seats) checkResult(row, null, BigInt(row.fee), find);
      return;
    }
    for (const [seat, sheet] of sheets) {
      if (!sheet.isFull) throw new Broken(`${seatName(seat)} did not finish: frame ${sheet.nextFrame} is missing.`);
    }
    const rows = order.map((seat) => record.seats[seat - 1]);
    const stakes = rows.map((row) => ({ fee: row.fee, sheet: sheets.get(row.seat) }));
    const payouts = odds.payouts(stakes, sheets.get(BANK), record.jackpot_held);
    rows.forEach((row, at) => checkResult(row, stakes[at].sheet.total, payouts[at], find));
  }

  // Gives {findings, unchecked}, both lists of sentences, or throws Unreadable.
  function check(record) {
    const odds = read(record);
    const unchecked = [record.dice === "entered" && REAL_DICE, hasOtherFields && OTHER_FIELDS].filter(Boolean);
    const findings = [];
    const find = (finding) => findings.push(finding[0].toUpperCase() + finding.slice(1));
    const follow = record.dice === "derived" ? followDerivedDice : followRealDice;
    try {
      checkSeats(record, odds, find);
      const seats = record.seats.map((row) => row.seat);
      checkResults(record, follow(record, seats, odds, find), odds, find);
    } catch (error) {
      if (!(error instanceof Broken)) throw error;
      find(error.message);
    }
    return { findings, unchecked };
  }

  return { check };
})();
