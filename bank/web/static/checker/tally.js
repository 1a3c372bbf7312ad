// The figures that the bank's reports print, added up afresh for one night or for all of them.
const Tally = (() => {
  "use strict";
  const HOLDERS = new Map([
    ["player", "players"],
    ["house", "house"],
    ["jackpot", "jackpots"],
    ["escrow", "escrow"],
    ["held", "held"],
  ]);

  // The chips in a Map of legs or of balances, by who holds them.
  function byHolder(accounts) {
    const sums = { players: 0, house: 0, jackpots: 0, escrow: 0, held: 0, issued: 0 };
    accounts.forEach((chips, account) => {
      const holder = HOLDERS.get(account.split(":", 1)[0]);
      if (holder) sums[holder] += chips;
      else sums.issued -= chips;
    });
    return sums;
  }

  return class {
    constructor() {
      this.sums = { in: 0, out: 0, games: 0, fees: 0, payouts: 0, intoJackpots: 0, differences: 0 };
      this.methods = { cash: { in: 0, out: 0 }, card: { in: 0, out: 0 }, free: { in: 0, out: 0 } };
    }

    count({ heading, method, isGame }, legs) {
      const { sums } = this;
      const moved = byHolder(legs);
      if (heading === "fees") sums.fees -= moved.players + moved.held;
      if (heading === "differences") sums.differences += moved.house;
      if (heading === "payouts") {
        sums.payouts += moved.players + moved.held;
        sums.intoJackpots += moved.jackpots;
      }
      if (heading === "in" || heading === "out") {
        const chips = heading === "in" ? moved.issued : -moved.issued;
        sums[heading] += chips;
        this.methods[method][heading] += chips;
      }
      if (isGame) sums.games += 1;
    }

    figures(balances) {
      const { sums, methods } = this;
      const result = sums.fees - sums.payouts - sums.intoJackpots;
      return { ...sums, methods, result, ...byHolder(balances) };
    }
  };
})();
