"use strict";

// The dice that a game's seeds give.
const Dice = (() => {
  const HAND = 5;
  const HIGHEST_FAIR_BYTE = 251;

  // Gives roll(seat, frame, throw, how many dice).
  function from(serverSeed, seeds) {
    const digests = new Uint8Array(32 * seeds.length);
    seeds.forEach((seed, index) => digests.set(Hashes.sha256(seed), 32 * index));
    const afterMix = Hashes.hmac(serverSeed, Hashes.sha256Hex(digests));
    return (seat, frame, number, count) => {
      const dice = [];
      for (let block = 0; dice.length < count; block++) {
        const bytes = afterMix(`:${seat}:${frame}:${number}:${block}`);
        for (let at = 0; at < bytes.length && dice.length < count; at++) {
          if (bytes[at] <= HIGHEST_FAIR_BYTE) dice.push((bytes[at] % 6) + 1);
        }
      }
      return dice;
    };
  }

  // The seats in order of play, and the throws that settle it.
  function orderRound(seats, roll) {
    const throws = [];
    let ranks = [seats];
    for (let number = 1; ranks.length < seats.length; number++) {
      const sums = new Map();
      const tied = ranks.filter((rank) => rank.length > 1).flat();
      for (const seat of tied.sort((one, other) => one - other)) {
        const dice = roll(seat, 0, number, HAND);
        throws.push({ seat, frame: 0, throw: number, dice });
        sums.set(seat, dice.reduce((sum, face) => sum + face));
      }
      ranks = ranks.flatMap((rank) => ranked(rank, (seat) => sums.get(seat) || 0));
    }
    return { order: ranks.flat(), throws };
  }

  // Groups of equal merit, the best first. Each keeps the order in which its members came.
  function ranked(members, meritOf) {
    const merits = [...new Set(members.map(meritOf))].sort((one, other) => other - one);
    return merits.map((merit) => members.filter((member) => meritOf(member) === merit));
  }

  function showing(dice, face) {
    let count = 0;
    for (const die of dice) if (die === face) count++;
    return count;
  }

  const same = (one, other) => one.length === other.length && one.every((face, at) => face === other[at]);
  const told = (dice) => dice.join(" ") || "none";

  return { HAND, from, orderRound, ranked, showing, same, told };
})();
