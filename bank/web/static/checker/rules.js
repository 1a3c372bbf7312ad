"use strict";

// The house rules, what a sheet comes to under them, and the bank's fixed way of playing.
const Rules = (() => {
  const POINTS = ["1", "2", "3", "4", "5", "6", "H"];
  const TRADITIONAL = ["1-2-3-4-5", "2-3-4-5-6"];
  const OTHER_STRAIGHTS = ["1-2-3-4-6", "1-2-3-5-6", "1-2-4-5-6", "1-3-4-5-6"];

  const { flag, list, object, oneOf, optional, whole } = Shape;
  const shape = object({
    hooligan_points: optional(whole(1, 100)),
    passing: optional(flag),
    fresh_dice: optional(flag),
    fixed_order: optional(flag),
    fresh_dice_at_once: optional(flag),
    holding: optional(flag),
    extra_straights: optional(list(oneOf(...OTHER_STRAIGHTS))),
  });

  // A set of faces, as a bit for each.
  const setOf = (faces) => faces.reduce((set, face) => set | (1 << face), 0);

  // Takes a section that has `shape`.
  function read({
    hooligan_points: hooliganPoints = 20,
    passing = true,
    fresh_dice: freshDice = true,
    fixed_order: fixedOrder = false,
    fresh_dice_at_once: freshDiceAtOnce = false,
    holding = true,
    extra_straights: extraStraights = [],
  } = {}) {
    const straights = [...TRADITIONAL, ...extraStraights].map((hand) => setOf(hand.split("-").map(Number)));
    return {
      hooliganPoints, passing, freshDice, fixedOrder, freshDiceAtOnce, holding,
      highestCount: freshDice ? 15 : 5,
      isStraight: (hand) => straights.includes(setOf(hand)),
      fitsAStraight: (faces) =>
        new Set(faces).size === faces.length && straights.some((hand) => (hand | setOf(faces)) === hand),
    };
  }

  class Sheet {
    constructor(rules) {
      this.rules = rules;
      this.open = POINTS;
      this.total = 0;
      this.madeH = false;
      this.fives = 0;
    }

    get isFull() {
      return this.open.length === 0;
    }

    get nextFrame() {
      return POINTS.length - this.open.length + 1;
    }

    get declarable() {
      return this.rules.fixedOrder ? this.open.slice(0, 1) : this.open;
    }

    fill(point, count) {
      this.open = this.open.filter((open) => open !== point);
      this.total += count * (point === "H" ? this.rules.hooliganPoints : Number(point));
      if (point === "H") this.madeH = count === 1;
      else if (count >= 5) this.fives++;
    }
  }

  function bankDeclares(sheet, dice) {
    const points = sheet.declarable;
    if (points.length === 1) return points[0];
    if (points.includes("H") && sheet.rules.isStraight(dice)) return "H";
    const showing = (point) => Dice.showing(dice, Number(point));
    const numbers = points.filter((point) => point !== "H");
    return numbers.reduce((best, higher) => (showing(higher) >= showing(best) ? higher : best));
  }

  const bankKeeps = (dice, aside) => [2, 3, 4, 5].filter((face) => dice.includes(face) && !aside.includes(face));

  return { POINTS, shape, read, Sheet, bankDeclares, bankKeeps };
})();
