"use strict";

// Totals, odds, prizes and shares, as stored odds spell them. Each reader gives null for anything
// else, or for what is past the bank's limits.
const Spellings = (() => {
  const WHOLE = "(0|[1-9][0-9]{0,17})";
  const TOTALS = new RegExp(`^${WHOLE}(?:-${WHOLE}|(\\+))?$`);
  const ODDS = new RegExp(`^${WHOLE} (to|for) ${WHOLE}$`);
  const CHIPS = new RegExp(`^${WHOLE} chips?$`);
  const SHARE = new RegExp(`^${WHOLE}(?:\\.([0-9]{1,6}))?%$`);
  const NAMED = new Map([["lose", [0n, 1n]], ["push", [1n, 1n]], ["evens", [2n, 1n]]]);
  const HIGHEST_TOTAL = 999999;
  const HIGHEST_RATE = 100000n;
  const LARGEST_PRIZE = 1000000000n;

  const parts = (pattern, text) => (typeof text === "string" && pattern.exec(text)) || [];
  const rate = (top, bottom) => (bottom > 0n && top <= bottom * HIGHEST_RATE ? [top, bottom] : null);

  function totals(text) {
    const [fits, first, last = first, andAbove] = parts(TOTALS, text);
    const low = Number(first), high = andAbove ? Infinity : Number(last);
    if (!fits || low > high || Number(last) > HIGHEST_TOTAL) return null;
    return { low, high, covers: (total) => total !== null && total >= low && total <= high };
  }

  function odds(text) {
    const [fits, paid, word, staked] = parts(ODDS, text);
    if (!fits) return NAMED.get(text) || null;
    return rate(BigInt(paid) + (word === "to" ? BigInt(staked) : 0n), BigInt(staked));
  }

  function prize(text) {
    const [fits, chips] = parts(CHIPS, text);
    if (fits) return BigInt(chips) <= LARGEST_PRIZE ? { chips: BigInt(chips) } : null;
    const returns = odds(text);
    return returns && { returns };
  }

  function share(text) {
    const [fits, perCent, decimals = ""] = parts(SHARE, text);
    return fits ? rate(BigInt(perCent + decimals), BigInt(100 * 10 ** decimals.length)) : null;
  }

  return { totals, odds, prize, share };
})();
