"use strict";

// Fills the sheets of a game from its record, holding each throw or frame to the rules.
const Play = (() => {
  const BANK = 0;
  const THROWS_IN_A_FRAME = 3;

  // A finding after which the game cannot be followed any further.
  class Broken extends Error {}

  const seatName = (seat) => (seat === BANK ? "the bank" : `seat ${seat}`);

  function placeOf(row) {
    const frame = row.frame === 0 ? "the order round" : `frame ${row.frame}`;
    return `${seatName(row.seat)}, ${frame}${row.throw === undefined ? "" : `, throw ${row.throw}`}`;
  }

  function stop(row, problem) {
    throw new Broken(`${placeOf(row)}: ${problem}.`);
  }

  function blankSheets(seats, odds) {
    return new Map((odds.bankPlays ? [...seats, BANK] : seats).map((seat) => [seat, new Rules.Sheet(odds.rules)]));
  }

  function requireOpen(row, sheet) {
    if (!sheet.open.includes(row.point)) stop(row, `${row.point} was already filled on this sheet`);
    if (!sheet.declarable.includes(row.point)) stop(row, `points go in order here, and ${sheet.open[0]} is next`);
  }

  function requireKept(row, due) {
    if (!Dice.same(row.kept, due)) {
      stop(row, `the dice set aside should be ${Dice.told(due)}, but are ${Dice.told(row.kept)}`);
    }
  }

  // One frame under way.
  class Frame {
    constructor(sheet) {
      this.sheet = sheet;
      this.point = null;
      this.throws = 0;
      this.aside = [];
      this.count = 0;
      this.isOver = false;
    }

    take(row) {
      const { nextFrame, rules } = this.sheet;
      const inHand = Dice.HAND - this.aside.length;
      this.throws++;
      if (row.frame !== nextFrame || row.throw !== this.throws) {
        stop(row, `throw ${this.throws} of frame ${nextFrame} should come here`);
      }
      if (row.dice.length !== inHand) stop(row, `${inHand} dice should be thrown, not ${row.dice.length}`);
      if (this.point === null) this.declare(row, rules);
      else if (row.point !== this.point) stop(row, `${this.point} was declared, and stands for the whole frame`);

      if (this.point === null) requireKept(row, []);
      else if (this.point === "H") this.shootForH(row, rules);
      else this.shootForNumber(row, rules);
    }

    // A throw with no point was passed, or else a void came first and nothing follows it.
    declare(row, rules) {
      if (this.throws > 1 && !rules.passing) stop(row, "the house rules do not allow passing");
      if (this.throws > 2) stop(row, "only the first throw can be passed");
      if (row.seat === BANK) {
        const due = Rules.bankDeclares(this.sheet, row.dice);
        if (row.point !== due) stop(row, `by its fixed way of playing, the bank declares ${due} here`);
      }
      if (row.point !== null) requireOpen(row, this.sheet);
      this.point = row.point;
    }

    shootForNumber(row, rules) {
      const face = Number(this.point);
      const hits = row.dice.filter((die) => die === face);
      requireKept(row, hits);
      this.count += hits.length;
      this.isOver = this.throws === THROWS_IN_A_FRAME;
      this.aside.push(...hits);
      if (this.aside.length < Dice.HAND) return;
      this.aside = [];
      if (!rules.freshDice || (rules.freshDiceAtOnce && hits.length < Dice.HAND)) this.isOver = true;
    }

    shootForH(row, rules) {
      const isMade = rules.isStraight([...this.aside, ...row.dice]);
      this.count = isMade ? 1 : 0;
      this.isOver = isMade || this.throws === THROWS_IN_A_FRAME;
      if (isMade) requireKept(row, row.dice);
      else if (this.isOver || !rules.holding) requireKept(row, []);
      else this.keep(row, rules);
    }

    keep(row, rules) {
      let after = 0;
      for (const face of row.kept) {
        after = row.dice.indexOf(face, after) + 1;
        if (!after) stop(row, `${Dice.told(row.kept)} cannot be kept, in that order, from ${Dice.told(row.dice)}`);
      }
      if (row.seat === BANK) {
        const due = Rules.bankKeeps(row.dice, this.aside);
        if (!Dice.same([...row.kept].sort(), due)) {
          stop(row, `by its fixed way of playing, the bank keeps ${Dice.told(due)} here`);
        }
      }
      this.aside.push(...row.kept);
      if (!rules.fitsAStraight(this.aside)) stop(row, `no straight holds ${Dice.told(this.aside)}`);
    }
  }

  // Gives the sheets by seat, and the frames as they were finished. `throws` follow the order round.
  function fromThrows(throws, order, pace, odds) {
    const sheets = blankSheets(order, odds);
    const underWay = new Map();
    const frames = [];
    for (const row of throws) {
      const sheet = sheets.get(row.seat);
      if (!sheet) stop(row, "there is no such seat in this game");
      if (sheet.isFull) stop(row, "the sheet was already full");
      if (frames.length < order.length * Rules.POINTS.length) {
        const due = order[frames.length % order.length];
        if (row.seat === BANK) stop(row, "the bank plays only when every player has finished");
        if (pace === "turns" && row.seat !== due) stop(row, `it was the turn of ${seatName(due)}`);
      }
      const frame = underWay.get(row.seat) || new Frame(sheet);
      frame.take(row);
      underWay.set(row.seat, frame.isOver ? null : frame);
      if (frame.isOver) {
        frames.push({ seat: row.seat, frame: row.frame, point: frame.point, count: frame.count });
        sheet.fill(frame.point, frame.count);
      }
    }
    return { sheets, frames };
  }

  // Every hand of five dice, whatever their order.
  const hands = (size, lowest) =>
    size === 0
      ? [[]]
      : [1, 2, 3, 4, 5, 6].slice(lowest - 1).flatMap((face) => hands(size - 1, face).map((rest) => [face, ...rest]));
  const HANDS = hands(Dice.HAND, 1);

  // Whether some first throw makes the bank take this point, without already counting more.
  function bankCouldScore(sheet, { point, count }) {
    const atOnce = (dice) => (point === "H" ? Number(sheet.rules.isStraight(dice)) : Dice.showing(dice, Number(point)));
    return HANDS.some((dice) => atOnce(dice) <= count && Rules.bankDeclares(sheet, dice) === point);
  }

  // Gives the sheets by seat, for real dice.
  function fromFrames(frames, seats, odds) {
    const sheets = blankSheets(seats, odds);
    const position = (row) => (row.seat === BANK ? Infinity : row.frame * (seats.length + 1) + row.seat);
    frames.forEach((row, at) => {
      const sheet = sheets.get(row.seat);
      if (!sheet) stop(row, "there is no such seat in this game");
      if (row.frame !== sheet.nextFrame) stop(row, `frame ${sheet.nextFrame} should come here`);
      if (at > 0 && position(row) < position(frames[at - 1])) stop(row, "the frames are listed out of order");
      requireOpen(row, sheet);
      const most = row.point === "H" ? 1 : odds.rules.highestCount;
      if (row.count < 0 || row.count > most) stop(row, `${row.point} counts from 0 to ${most}, not ${row.count}`);
      if (row.seat === BANK && !bankCouldScore(sheet, row)) {
        stop(row, `by its fixed way of playing, no dice could give the bank ${row.count} for ${row.point} here`);
      }
      sheet.fill(row.point, row.count);
    });
    return sheets;
  }

  return { BANK, Broken, seatName, placeOf, fromThrows, fromFrames };
})();
