"use strict";

// SHA-256 (FIPS 180-4) and HMAC (RFC 2104). A browser lends its own only over https, and only
// through promises, which cost more than the hash of a short text does.
const Hashes = (() => {
  const BLOCK = 64;
  const START = new Int32Array([
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
  ]);
  const ROUNDS = new Int32Array([
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
  ]);
  const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

  // Every hash works in these, since making new ones would take most of its time.
  const state = new Int32Array(8);
  const words = new Int32Array(64);
  const digest = new Uint8Array(32);
  let message = new Uint8Array(4096);

  const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

  // Mixes the block in the first sixteen `words` into `state`.
  function compress() {
    for (let i = 16; i < 64; i++) {
      const early = words[i - 15], late = words[i - 2];
      const first = rotate(early, 7) ^ rotate(early, 18) ^ (early >>> 3);
      const second = rotate(late, 17) ^ rotate(late, 19) ^ (late >>> 10);
      words[i] = words[i - 16] + first + words[i - 7] + second;
    }
    let a = state[0], b = state[1], c = state[2], d = state[3];
    let e = state[4], f = state[5], g = state[6], h = state[7];
    for (let i = 0; i < 64; i++) {
      const choice = (e & f) ^ (~e & g);
      const majority = (a & b) ^ (a & c) ^ (b & c);
      const first = (h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + choice + ROUNDS[i] + words[i]) | 0;
      const second = ((rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority) | 0;
      h = g; g = f; f = e; e = (d + first) | 0;
      d = c; c = b; b = a; a = (first + second) | 0;
    }
    state[0] += a; state[1] += b; state[2] += c; state[3] += d;
    state[4] += e; state[5] += f; state[6] += g; state[7] += h;
  }

  function absorb(length) {
    for (let at = 0; at < length; ) {
      for (let i = 0; i < 16; i++, at += 4) {
        words[i] = (message[at] << 24) | (message[at + 1] << 16) | (message[at + 2] << 8) | message[at + 3];
      }
      compress();
    }
  }

  // Puts bytes, or text as UTF-8, into `message` with room to pad it. Gives its length.
  function load(data) {
    if (message.length < data.length + 2 * BLOCK) message = new Uint8Array(2 * data.length + 2 * BLOCK);
    const bytes = message;
    if (typeof data !== "string") {
      bytes.set(data);
      return data.length;
    }
    for (let i = 0; i < data.length; i++) {
      const code = data.charCodeAt(i);
      if (code > 127) return load(new TextEncoder().encode(data));
      bytes[i] = code;
    }
    return data.length;
  }

  // Hashes `data` onwards from a state that has already taken in `before` bytes.
  function finish(from, before, data) {
    const length = load(data);
    const end = Math.ceil((length + 9) / BLOCK) * BLOCK;
    message[length] = 0x80;
    for (let at = length + 1; at < end; at++) message[at] = 0;
    for (let at = end - 1, bits = 8 * (before + length); bits; bits = Math.floor(bits / 256)) {
      message[at--] = bits;
    }
    for (let i = 0; i < 8; i++) state[i] = from[i];
    absorb(end);
    for (let i = 0; i < 32; i++) digest[i] = state[i >> 2] >>> (24 - 8 * (i & 3));
    return digest;
  }

  function toHex(bytes) {
    let hex = "";
    for (let i = 0; i < bytes.length; i++) hex += HEX[bytes[i]];
    return hex;
  }

  function fromHex(hex) {
    const bytes = new Uint8Array(hex.length / 2);
    for (let i = 0; i < bytes.length; i++) bytes[i] = parseInt(hex.slice(2 * i, 2 * i + 2), 16);
    return bytes;
  }

  function keyedState(key, pad) {
    for (let i = 0; i < BLOCK; i++) message[i] = i < key.length ? key[i] ^ pad : pad;
    state.set(START);
    absorb(BLOCK);
    return state.slice();
  }

  // A function that gives the HMAC of `prefix` followed by its argument. The key and the prefix,
  // which must be whole blocks, are hashed once. Its bytes last only until the next hash.
  function hmac(key, prefix = "") {
    const short = key.length > BLOCK ? sha256(key) : key;
    const outer = keyedState(short, 0x5c);
    keyedState(short, 0x36);
    const length = load(prefix);
    if (length % BLOCK) throw new RangeError("An HMAC's prefix must be whole blocks.");
    absorb(length);
    const inner = state.slice();
    return (data) => finish(outer, BLOCK, finish(inner, BLOCK + length, data));
  }

  function isSorted(value) {
    if (typeof value !== "object" || value === null) return true;
    if (Array.isArray(value)) return value.every(isSorted);
    let last = "";
    for (const key in value) {
      if (key < last || !isSorted(value[key])) return false;
      last = key;
    }
    return true;
  }

  // RFC 8785. The bank writes its keys in order, and then the browser's own writer will do.
  function canonical(value) {
    if (isSorted(value)) return JSON.stringify(value);
    if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
    const members = Object.keys(value).sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`);
    return `{${members.join(",")}}`;
  }

  const sha256 = (data) => finish(START, 0, data).slice();
  const sha256Hex = (data) => toHex(finish(START, 0, data));

  return { sha256, sha256Hex, hmac, canonical, toHex, fromHex };
})();
