"use strict";

// What each kind of game pays. Chips are BigInt here, and a rate is [top, bottom], so all is exact.
// A kind gives payouts(stakes in order of play, the bank's sheet), and best(fee, sheet), which is
// the most that a player with that sheet could be paid.
const Prizes = (() => {
  const NOTHING = [0n, 1n];
  const plus = ([a, b], [c, d]) => [a * d + c * b, b * d];
  const times = ([top, bottom], factor) => [top * factor, bottom];
  const roundedDown = ([top, bottom]) => top / bottom;
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0n);

  function cappedWithBonuses(prize, fee, sheet, { cap, hooligan, five }) {
    const capped = cap !== null && prize[0] > cap * prize[1] ? [cap, 1n] : prize;
    const bonuses = plus(sheet.madeH ? hooligan : NOTHING, times(five, BigInt(sheet.fives)));
    return roundedDown(plus(capped, times(bonuses, fee)));
  }

  // A band has `covers`, and either `chips` or `returns`.
  function payTable(bands, extras) {
    function payout(fee, sheet) {
      const band = bands.find((each) => each.covers(sheet.total));
      const prize = !band ? NOTHING : band.returns ? times(band.returns, fee) : [band.chips, 1n];
      return cappedWithBonuses(prize, fee, sheet, extras);
    }
    return { best: payout, payouts: (stakes) => stakes.map(({ fee, sheet }) => payout(fee, sheet)) };
  }

  function beatTheBank({ returns, headStart, ties, lowestBankTotal }, extras) {
    const forATie = { lose: NOTHING, push: [1n, 1n], win: returns }[ties];
    function payout(fee, sheet, bankTotal) {
      const target = bankTotal + headStart;
      const rate = sheet.total > target ? returns : sheet.total === target ? forATie : NOTHING;
      return cappedWithBonuses(times(rate, fee), fee, sheet, extras);
    }
    return {
      best: (fee, sheet) => payout(fee, sheet, lowestBankTotal),
      payouts: (stakes, bank) => stakes.map(({ fee, sheet }) => payout(fee, sheet, bank.total)),
    };
  }

  function pot({ split, rake, rakeCap, lowestWins, added }) {
    function payouts(stakes) {
      const fees = sum(stakes.map((stake) => stake.fee));
      const raked = roundedDown(times(rake, fees));
      const prize = fees - (rakeCap !== null && raked > rakeCap ? rakeCap : raked) + added;
      const places = split.slice(0, stakes.length);
      const whole = sum(places);
      const parts = new Map();
      for (const tied of Dice.ranked(stakes, ({ sheet }) => (lowestWins ? -sheet.total : sheet.total))) {
        const part = (prize * sum(places.splice(0, tied.length))) / (whole * BigInt(tied.length));
        for (const stake of tied) parts.set(stake, part);
      }
      const leftOver = Number(prize - sum([...parts.values()]));
      for (const stake of [...parts.keys()].slice(0, leftOver)) parts.set(stake, parts.get(stake) + 1n);
      return stakes.map((stake) => parts.get(stake));
    }
    // The players pay each other, so the house sets nothing aside for a fee.
    return { best: (fee) => fee, payouts };
  }

  function jackpot(covers, start, perGame) {
    // Gives each winner's share and what the account is left with, both as BigInt.
    function shareOut(held, players, winners) {
      const pool = BigInt(held) + BigInt(perGame) * BigInt(players);
      if (!winners) return { share: 0n, left: pool };
      const prize = pool + BigInt(start);
      return { share: prize / BigInt(winners), left: prize % BigInt(winners) };
    }
    return { covers, start, perGame, shareOut };
  }

  // For each total, with H and without, the sheet that has the most fives.
  function richestSheets(rules) {
    let mostFives = new Map([[0, 0]]);
    for (let number = 1; number <= 6; number++) {
      const next = new Map();
      for (const [before, fives] of mostFives) {
        for (let count = 0; count <= rules.highestCount; count++) {
          const total = before + number * count;
          next.set(total, Math.max(next.get(total) || 0, count >= 5 ? fives + 1 : fives));
        }
      }
      mostFives = next;
    }
    return [...mostFives].flatMap(([total, fives]) => [
      { total, fives, madeH: false },
      { total: total + rules.hooliganPoints, fives, madeH: true },
    ]);
  }

  return { payTable, beatTheBank, pot, jackpot, richestSheets };
})();
