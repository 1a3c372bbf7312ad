// The rules for a game's entries, from its first fee to its last correction, and for jackpots.
const GameEntries = (() => {
  "use strict";
  const TERMS = ["table", "odds", "pace", "dice", "commitment"];

  const houseTakesTheRest = (legs) => [...legs, ["house", -legs.reduce((sum, [, chips]) => sum + chips, 0)]];
  const unlessZero = (account, chips) => (chips ? [[account, chips]] : []);

  function stop(sentence) {
    throw new Findings.Fault(sentence);
  }

  function expectTerms(books, game, data, terms) {
    for (const term of terms) books.findings.expect(`The game's ${term}`, game.terms[term], data[term]);
  }

  // A game's first entry fixes its terms. `seats` is by account id, in seat order.
  function openGame(books, data) {
    const id = Fields.id(data, "game");
    if (books.endedGames.has(id)) stop("This game had already ended.");
    if (!books.openGames.has(id)) {
      Fields.id(data, "table");
      books.openGames.set(id, { id, terms: data, ...books.publishedOdds(data), seats: new Map() });
    }
    return books.openGames.get(id);
  }

  // A fee going in (1) or coming back (-1), while the game's seats are everyone else's.
  function staked(game, player, fee, sign) {
    const reserve = game.odds.isPot ? (game.seats.size ? 0 : game.odds.added) : game.odds.reserve(fee);
    const legs = [[`player:${player}`, -sign * fee], [`escrow:${game.id}`, sign * (fee + reserve)]];
    return { heading: "fees", legs: [...legs, ...unlessZero("house", -sign * reserve)] };
  }

  function fee(books, { data, legs }) {
    const player = Fields.id(data, "player");
    const game = openGame(books, data);
    const { odds, seats } = game;
    expectTerms(books, game, data, TERMS);
    Fields.oneOf(data, "pace", ["turns", "together"]);
    if (Fields.oneOf(data, "dice", ["derived", "entered"]) === "derived") {
      Fields.text(data, "commitment");
      Fields.text(data, "seed_hash");
    }
    if (books.onDuty.has(player)) books.findings.add(`Player ${player} paid for a game while on desk duty.`);
    if (seats.has(player)) stop(`Player ${player} had already paid for this game.`);
    const paid = 0 - (legs.get(`player:${player}`) || 0);
    if (paid < odds.minFee || paid > odds.maxFee) {
      Fields.refuse("fee", `from ${odds.minFee} to ${odds.maxFee} chips`, paid);
    }
    if (odds.isPot && seats.size) books.findings.expect("The fee for this pot", seats.values().next().value.fee, paid);
    const due = staked(game, player, paid, 1);
    seats.set(player, { fee: paid, seedHash: data.seed_hash, payout: 0 });
    return due;
  }

  function leave(books, { data }) {
    const game = books.openGames.get(Fields.id(data, "game"));
    const seat = game && game.seats.get(Fields.id(data, "player"));
    if (!seat) stop("A fee was returned to someone who had no seat in an unfinished game.");
    expectTerms(books, game, data, ["table"]);
    game.seats.delete(data.player);
    return staked(game, data.player, seat.fee, -1);
  }

  function endGame(books, data) {
    const game = openGame(books, data);
    books.openGames.delete(game.id);
    books.endedGames.add(game.id);
    expectTerms(books, game, data, ["table", "odds"]);
    game.recordHash = data.record;
    if (game.terms.dice === "derived") {
      if ("entered_by" in data) books.findings.add("It names staff who entered the dice, but the bank threw them.");
    } else if (game.terms.dice === "entered" || "entered_by" in data) {
      const isList = Array.isArray(data.entered_by) && data.entered_by.every(Number.isInteger);
      game.scorers = isList ? data.entered_by : Fields.refuse("scorers", "a list of staff", data.entered_by);
    }
    return game;
  }

  function paidFromEscrow(books, game, legs) {
    const escrow = `escrow:${game.id}`;
    return houseTakesTheRest([...legs, [escrow, -books.balance(escrow)]]);
  }

  // The jackpot account's leg, if there is one, in a settlement or a correction.
  function playForJackpot(books, game, { jackpot_winners: winners }) {
    const { jackpot } = game.odds;
    if (!jackpot) {
      books.findings.expect("With no jackpot in the odds, its list of winners", null, winners);
      return [];
    }
    const seated = Array.isArray(winners) && [...game.seats.keys()].filter((player) => winners.includes(player));
    if (!seated || !Findings.same(seated, winners)) {
      Fields.refuse("list of jackpot winners", "players of this game, in seat order", winners);
    }
    const account = `jackpot:${game.terms.table}`;
    const { held, moved } = game.jackpot || { held: books.balance(account), moved: 0 };
    const pool = held + jackpot.perGame * game.seats.size;
    const each = (chips) => Math.floor(chips / winners.length);
    const left = winners.length ? (jackpot.start + pool) % winners.length : pool;
    const change = Math.max(left - held - moved, -books.balance(account));
    const backIfDeclined = winners.length ? each(jackpot.start + pool) - each(jackpot.start) : 0;
    game.jackpot = { held, moved: moved + change, winners, backIfDeclined };
    return [[account, change]];
  }

  // Payouts are taken as booked here, and then held to the game's record.
  function settlement(books, { data, legs }) {
    const game = endGame(books, data);
    if (!game.seats.size) stop("The game was settled, but nobody had paid for it.");
    const due = playForJackpot(books, game, data);
    const { approveOver } = game.odds;
    game.seats.forEach((seat, player) => {
      const [own, held] = [`player:${player}`, `held:${game.id}:${player}`];
      seat.payout = (legs.get(own) || 0) + (legs.get(held) || 0);
      if (Findings.isAbsent(approveOver) || seat.payout <= approveOver) {
        due.push([own, seat.payout]);
      } else {
        due.push([own, 0], [held, seat.payout]);
        const toJackpot = game.jackpot && game.jackpot.winners.includes(player) ? game.jackpot.backIfDeclined : 0;
        books.heldWins.set(held, { table: game.terms.table, fee: seat.fee, payout: seat.payout, toJackpot });
      }
    });
    if (game.terms.dice === "entered") {
      books.correctableGames.set(game.id, game);
      books.realDiceGames += 1;
    }
    return { heading: "payouts", isGame: true, legs: paidFromEscrow(books, game, due), recorded: game };
  }

  function voided(books, { data }) {
    const game = endGame(books, data);
    books.findings.expect("In a void game, the list of jackpot winners", null, data.jackpot_winners);
    game.seats.forEach((seat) => (seat.payout = seat.fee));
    const refunds = [...game.seats].map(([player, seat]) => [`player:${player}`, seat.fee]);
    return { heading: "fees", legs: paidFromEscrow(books, game, refunds), recorded: game };
  }

  function takeHeldWin(books, data) {
    const account = `held:${Fields.id(data, "game")}:${Fields.id(data, "player")}`;
    const win = books.heldWins.get(account);
    if (!books.heldWins.delete(account)) stop(`No win of player ${data.player} was waiting for the banker.`);
    books.findings.expect("The game's table", win.table, data.table);
    return { ...win, emptied: [account, -win.payout] };
  }

  function release(books, { data }) {
    const win = takeHeldWin(books, data);
    return { heading: "payouts", legs: [win.emptied, [`player:${data.player}`, win.payout]] };
  }

  function decline(books, { data }) {
    const win = takeHeldWin(books, data);
    books.correctableGames.delete(data.game);
    const jackpotLeg = unlessZero(`jackpot:${win.table}`, win.toJackpot);
    const legs = [win.emptied, [`player:${data.player}`, win.fee], ...jackpotLeg];
    return { heading: "payouts", legs: houseTakesTheRest(legs) };
  }

  function correction(books, { data, legs, actor }) {
    const game = books.correctableGames.get(Fields.id(data, "game"));
    if (!game) stop("Only a settled game of real dice, with no win declined, can be corrected.");
    if ([...game.seats.keys()].some((player) => books.heldWins.has(`held:${game.id}:${player}`))) {
      stop("The game was corrected while a win was still waiting for the banker.");
    }
    expectTerms(books, game, data, ["table", "odds"]);
    if (data.replaces !== game.recordHash) books.findings.add("It does not replace the game's latest record.");
    if (data.record === game.recordHash) books.findings.add("The corrected record is the same as the last.");
    game.recordHash = data.record;
    if (actor === null) books.findings.add("It does not say who corrected the game.");
    else game.scorers = [...new Set([...game.scorers, actor])].sort((one, other) => one - other);
    const due = playForJackpot(books, game, data);
    game.seats.forEach((seat, player) => {
      const account = books.heir(`player:${player}`);
      if (due.some(([named]) => named === account)) stop("Two of the game's seats have been merged into one account.");
      const change = legs.get(account) || 0;
      seat.payout += change;
      due.push([account, change]);
    });
    return { heading: "payouts", legs: houseTakesTheRest(due), recorded: game };
  }

  function jackpot(books, { data, legs, actor, hasNote }) {
    const from = `jackpot:${Fields.id(data, "table")}`;
    const to = data.to === null ? "house" : `jackpot:${Fields.id(data, "to")}`;
    const chips = -(legs.get(from) || 0);
    if (to === from || chips < 1) stop("It should move chips out of a jackpot, to another or to the house.");
    if (actor === null || !hasNote) books.findings.add("It does not say who moved the jackpot, and why.");
    return { heading: "payouts", legs: [[from, -chips], [to, chips]] };
  }

  return { correction, decline, fee, jackpot, leave, release, settlement, voided };
})();
