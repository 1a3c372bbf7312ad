// SHA-256 (FIPS 180-4) and HMAC (RFC 2104), on arrays of bytes. A browser's own are withheld
// from pages that it does not think secure, as a saved file on a phone may be.

const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);
const fractionBits = (root) => (root % 1) * 2 ** 32 | 0;
const ROUND_CONSTANTS = PRIMES.map((prime) => fractionBits(Math.cbrt(prime)));
const FIRST_STATE = PRIMES.slice(0, 8).map((prime) => fractionBits(Math.sqrt(prime)));
const turn = (word, bits) => word >>> bits | word << 32 - bits;

function sha256(bytes) {
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  padded.set([...bytes, 0x80]);
  const view = new DataView(padded.buffer);
  view.setUint32(padded.length - 4, bytes.length * 8);
  let state = FIRST_STATE;
  for (let block = 0; block < padded.length; block += 64) {
    const words = Array.from({ length: 16 }, (_, index) => view.getInt32(block + index * 4));
    let [a, b, c, d, e, f, g, h] = state;
    ROUND_CONSTANTS.forEach((constant, round) => {
      if (round >= 16) {
        const [x, y] = [words[round - 15], words[round - 2]];
        words[round] = words[round - 16] + (turn(x, 7) ^ turn(x, 18) ^ x >>> 3)
          + words[round - 7] + (turn(y, 17) ^ turn(y, 19) ^ y >>> 10) | 0;
      }
      const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + (e & f ^ ~e & g) + constant + words[round];
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + (a & b ^ a & c ^ b & c);
      [a, b, c, d, e, f, g, h] = [first + second | 0, a, b, c, d + first | 0, e, f, g];
    });
    state = [a, b, c, d, e, f, g, h].map((word, index) => word + state[index] | 0);
  }
  return state.flatMap((word) => [24, 16, 8, 0].map((shift) => word >>> shift & 255));
}

// The key is always the 32-byte seed, so it never needs shortening.
function hmac(key, message) {
  const masked = (mask) => Array.from({ length: 64 }, (_, index) => (key[index] ?? 0) ^ mask);
  return sha256([...masked(0x5c), ...sha256([...masked(0x36), ...message])]);
}
