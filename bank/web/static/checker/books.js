// What is remembered while a journal is read. A game of derived dice leaves only its number behind.
const Books = class {
  constructor() {
    this.findings = new Findings.List();
    // What could not be checked, and in which games.
    this.unchecked = new Map();
    this.publicKey = null;
    this.restores = [];
    // An account at zero is dropped.
    this.balances = new Map();
    // By version: the odds as read, and their document as canonical text.
    this.odds = new Map();
    this.oddsOfTable = new Map();
    this.openGames = new Map();
    this.endedGames = new Set();
    this.correctableGames = new Map();
    this.realDiceGames = 0;
    // By the name of the account that holds each.
    this.heldWins = new Map();
    // By entry number, until it is reversed.
    this.transfers = new Map();
    this.otherMoney = new Map();
    // The latest reversal, and the one that a correcting deposit needs next.
    this.lastReversal = null;
    this.reversalDue = null;
    // From each merged account to the one that it went into.
    this.merged = new Map();
    this.bankers = new Set();
    this.onDuty = new Set();
    this.chips = { purpose: null, value: null, currency: null };
    // By currency.
    this.lastCounts = new Map();
    this.nights = [];
    this.allTime = new Tally();
    this.beginNight(1);
  }

  // `over` is the money booked as tonight's difference, and `found` what reversed ones gave back.
  // `otherCash` is the cash that bought no chips, by currency.
  beginNight(firstEntry) {
    this.tonight = { firstEntry, tally: new Tally(), over: 0n, found: 0n, otherCash: new Map() };
  }

  balance(account) {
    return this.balances.get(account) || 0;
  }

  // Where an account's chips go now.
  heir(account) {
    let heir = account;
    while (this.merged.has(heir)) heir = this.merged.get(heir);
    return heir;
  }

  post(legs) {
    legs.forEach((chips, account) => {
      const left = this.balance(account) + chips;
      if (left) this.balances.set(account, left);
      else this.balances.delete(account);
      if (left < 0 && chips < 0 && account !== "cash") {
        this.findings.add(`It overdraws ${Findings.accountName(account)} by ${Findings.shown(-left)}.`);
      }
    });
  }

  publishedOdds(data) {
    const published = this.odds.get(Fields.id(data, "odds"));
    if (published) return published;
    throw new Findings.Fault(`It uses odds version ${data.odds}, which had not been published.`);
  }
};
