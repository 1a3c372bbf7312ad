// Amounts of money, exactly: each is a BigInt that counts the smallest place an entry may use.
const Decimals = (() => {
  "use strict";
  const PLACES = 28;
  const ONE = BigInt("1" + "0".repeat(PLACES));
  const SPELLING = /^(-?\d{1,28})(?:\.(\d{1,28}))?$/;
  const size = (amount) => (amount < 0n ? -amount : amount);

  // Null unless it is decimal text.
  function read(text) {
    const parts = typeof text === "string" && SPELLING.exec(text);
    return parts ? BigInt(parts[1] + (parts[2] || "").padEnd(PLACES, "0")) : null;
  }

  function spell(amount) {
    const fraction = String(size(amount) % ONE).padStart(PLACES, "0").replace(/0+$/, "");
    return `${amount < 0n ? "-" : ""}${size(amount) / ONE}${fraction && "." + fraction.padEnd(2, "0")}`;
  }

  // The nearest whole number of chips. A half goes to the even one.
  function inChips(amount, chipValue) {
    const each = size(chipValue);
    const twiceTheRest = 2n * (size(amount) % each);
    let chips = size(amount) / each;
    if (twiceTheRest > each || (twiceTheRest === each && chips % 2n === 1n)) chips += 1n;
    return Number(amount < 0n === chipValue < 0n ? chips : -chips);
  }

  return { ONE, read, spell, inChips };
})();
