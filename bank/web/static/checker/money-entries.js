// The rules for chips that enter or leave the bank, for other money, and for counting the cash box.
const MoneyEntries = (() => {
  "use strict";
  const MOST_CHIPS = 1000000000;
  // Which way each moves the cash box.
  const PURPOSES = { donation: 1n, ticket: 1n, expense: -1n, banked: -1n };

  const owner = (data) => (Findings.isAbsent(data.player) ? "house" : `player:${Fields.id(data, "player")}`);
  const chipValue = (books) => books.chips.value || Decimals.ONE;

  function againstCash({ account, heading, method }, chips) {
    return { heading, method, legs: [[account, chips], ["cash", -chips]] };
  }

  function reversible(books, number, transfer) {
    books.transfers.set(number, transfer);
    return againstCash(transfer, transfer.chips);
  }

  const transfer = (heading, sign) => (books, { number, actor, data, legs }) => {
    const account = owner(data);
    const amount = sign * (legs.get(account) || 0);
    if (amount < 1 || amount > MOST_CHIPS) Fields.refuse("amount", "from 1 to 1,000,000,000 chips", amount || 0);
    const method = Fields.oneOf(data, "method", ["cash", "card", "free"]);
    if (books.onDuty.has(actor) && actor === data.player) books.findings.add(`Player ${actor} served themselves.`);
    if ("corrects" in data) {
      // Whichever of the two entries adds chips comes first.
      const due = { number: number + sign, reverses: Fields.id(data, "corrects"), account, heading };
      if (sign > 0) books.reversalDue = due;
      else checkReversed(books, due);
    }
    return reversible(books, number, { account, heading, method, chips: sign * amount });
  };

  function checkReversed({ lastReversal, findings }, due) {
    if (lastReversal && Object.keys(due).every((key) => due[key] === lastReversal[key])) return;
    findings.add(`Entry ${due.reverses} is said to be corrected, but entry ${due.number} is not the reversal for that.`);
  }

  function difference(books, { number, data }) {
    books.findings.expect("The player charged with a difference in the cash box", null, data.player);
    const method = Fields.oneOf(data, "method", ["cash"]);
    const over = Fields.money(data, "over");
    const chips = books.chips.purpose === "play" ? 0 : Decimals.inChips(over, chipValue(books));
    if (Math.abs(chips) > MOST_CHIPS) Fields.refuse("difference", "1,000,000,000 chips at most", chips);
    books.tonight.over += over;
    return reversible(books, number, { account: "house", heading: "differences", method, chips, over });
  }

  function readOtherMoney(data) {
    const purpose = Fields.oneOf(data, "purpose", Object.keys(PURPOSES));
    const amount = Fields.money(data, "amount");
    if (amount <= 0n) Fields.refuse("amount", "more than 0", data.amount);
    const method = Fields.oneOf(data, "method", purpose === "banked" ? ["cash"] : ["cash", "card"]);
    return { purpose, amount, currency: Fields.text(data, "currency"), method };
  }

  function countOtherMoney(books, actor, { amount, currency, method }, sign) {
    const { otherCash } = books.tonight;
    if (sign < 0n && !books.bankers.has(actor)) books.findings.add("Money was booked out by someone who is not a banker.");
    if (method === "cash") otherCash.set(currency, (otherCash.get(currency) || 0n) + sign * amount);
  }

  function otherMoney(books, { number, actor, data }) {
    const paid = readOtherMoney(data);
    books.otherMoney.set(number, paid);
    if (books.chips.currency) books.findings.expect("The currency", books.chips.currency, paid.currency);
    countOtherMoney(books, actor, paid, PURPOSES[paid.purpose]);
  }

  function reverseOtherMoney(books, actor, data) {
    const paid = books.otherMoney.get(data.reverses);
    books.otherMoney.delete(data.reverses);
    for (const [key, found] of Object.entries(readOtherMoney(data))) {
      books.findings.expect(`The ${key} that it undoes`, paid[key], found);
    }
    countOtherMoney(books, actor, paid, -PURPOSES[paid.purpose]);
  }

  function reversal(books, { number, actor, data }) {
    if (books.otherMoney.has(data.reverses)) return reverseOtherMoney(books, actor, data);
    const undone = books.transfers.get(Fields.id(data, "reverses"));
    if (!books.transfers.delete(data.reverses)) {
      throw new Findings.Fault(`It reverses entry ${data.reverses}, which cannot be reversed, or already was.`);
    }
    const account = books.heir(undone.account);
    books.findings.expect("The account that it names", account, owner(data));
    books.findings.expect("The purpose", null, data.purpose);
    books.findings.expect("The way of paying", undone.method, data.method);
    if ("over" in undone) {
      books.findings.expect("The difference that it undoes", undone.over, Fields.money(data, "over"));
      books.tonight.found -= undone.over;
    }
    books.lastReversal = { number, reverses: data.reverses, account, heading: undone.heading };
    return againstCash({ ...undone, account }, -undone.chips);
  }

  function chips(books, { data }) {
    books.chips = {
      purpose: Fields.oneOf(data, "chips", ["play", "sold", "charity"]),
      value: Fields.moneyIfAny(data, "chip_value"),
      currency: Findings.isAbsent(data.currency) ? null : Fields.text(data, "currency"),
    };
  }

  function night(books, entry) {
    const { findings, nights, tonight } = books;
    const number = Fields.id(entry.data, "night");
    findings.expect("The night's number", nights.length ? nights[nights.length - 1].number + 1 : 1, number);
    const closed = {
      number,
      at: entry.at,
      beganAt: tonight.beganAt ?? entry.at,
      firstEntry: tonight.firstEntry,
      head: { number: entry.number, hash: entry.hash },
      currency: books.chips.currency,
      box: null,
      ...tonight.tally.figures(books.balances),
    };
    nights.push(closed);
    books.beginNight(entry.number + 1);
    tonight.otherCash = new Map([...tonight.otherCash].filter(([, cash]) => cash));
    if ("counted" in entry.data) {
      // Play chips name no currency, so the count does.
      if (books.chips.purpose === "play") closed.currency = Fields.text(entry.data, "currency");
      closed.box = countedBox(books, entry, tonight, closed.currency);
    } else if (tonight.over || tonight.otherCash.size || ["sold", "charity"].includes(books.chips.purpose)) {
      findings.add("The night was closed without a count of the cash box.");
    }
  }

  function countedBox(books, { data, hasNote }, { tally, over, found, otherCash }, currency) {
    const { findings, lastCounts } = books;
    const { value } = books.chips;
    const [float, expected, counted] = ["opening_float", "expected", "counted"].map((key) => Fields.money(data, key));
    const last = lastCounts.get(currency);
    lastCounts.set(currency, counted);
    findings.expect("The value of a chip", value, Fields.moneyIfAny(data, "chip_value"));
    findings.expect("The currency", currency, data.currency);
    findings.expect("The last count of the cash box", last, Fields.moneyIfAny(data, "last_counted"));
    if (last !== undefined && last !== float && !hasNote) {
      findings.add("The float differs from the last count of the cash box, and no reason was given.");
    }
    const takings = BigInt(tally.methods.cash.in - tally.methods.cash.out) * chipValue(books);
    for (const booked of otherCash.keys()) findings.expect("The currency of the night's cash", currency, booked);
    const other = otherCash.get(currency) || 0n;
    findings.expect("The money expected in the cash box", float + takings + other + found, expected);
    findings.expect("The difference booked for the cash box", counted - expected, over);
    const { spell } = Decimals;
    return {
      openingFloat: spell(float),
      expected: spell(expected),
      counted: spell(counted),
      over: spell(counted - expected),
    };
  }

  const [deposit, withdrawal] = [transfer("in", 1), transfer("out", -1)];
  return { checkReversed, chips, deposit, difference, night, otherMoney, reversal, withdrawal };
})();
