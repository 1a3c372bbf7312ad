// Holding a journal to what was kept elsewhere: a receipt, or a head from paper or a QR code.
// A chain alone cannot show that its tail was cut off, or that all of it was rewritten.
const Receipts = (() => {
  "use strict";
  const FIELDS = ["format", "public_key", "number", "hash", "entry", "signature"];
  const HEAD = /^([1-9]\d{0,14}):([0-9a-f]{64})(?::([0-9a-f]{128}))?$/;

  const finding = (sentence, unchecked = []) => ({ findings: [sentence], unchecked });
  const cannotCheck = (what) => `This browser cannot check signatures here, so that of ${what} was not checked.`;

  function readHead(text) {
    const parts = HEAD.exec(text.replace(/[\s,]/g, "").toLowerCase().replace(/^.*--head/, ""));
    if (parts) return { number: Number(parts[1]), hash: parts[2], signature: parts[3] };
    throw new Unreadable("A check code is an entry's number, a colon, and all 64 letters and digits of its hash.");
  }

  function readReceipt(receipt) {
    const { format, public_key: key, number, hash, entry, signature } = receipt || {};
    if (Number.isInteger(format) && format > 1) {
      throw new Unreadable("This receipt has a format that this checker does not know. Try a newer checker.");
    }
    const hasTexts = [key, hash, signature].every((value) => typeof value === "string");
    if (format !== 1 || !hasTexts || !Number.isSafeInteger(number) || number < 1 || !Fields.isObject(entry)) {
      throw new Unreadable("This is not a whole receipt.");
    }
    return { key: key.toLowerCase(), number, hash, entry, signature: signature.toLowerCase() };
  }

  // Null where the browser cannot tell: over plain http, or before it had Ed25519.
  async function isSigned(key, { number, hash, signature }) {
    if (!/^[0-9a-f]{64}$/.test(key) || !/^[0-9a-f]{128}$/.test(signature)) return false;
    if (!crypto.subtle) return null;
    const message = new TextEncoder().encode(`hooligan-bank receipt 1:${number}:${hash}`);
    try {
      const signer = await crypto.subtle.importKey("raw", Hashes.fromHex(key), "Ed25519", false, ["verify"]);
      return await crypto.subtle.verify("Ed25519", signer, Hashes.fromHex(signature), message);
    } catch (error) {
      return error.name === "NotSupportedError" ? null : false;
    }
  }

  // Null if the journal holds this entry. A restore may explain a loss, but does not excuse it.
  function loss({ number, hash }, report, postedAt = "") {
    if (report.hashes[number] === hash) return null;
    const what = number > report.head.number
      ? `The journal ends before that entry, at entry ${report.head.number}.`
      : "The journal does not hold that entry as it was then.";
    const restores = report.restores
      .filter(({ entry, at }) => entry <= number && postedAt <= at)
      .map(({ entry, at }) =>
        ` The bank was restored from a backup on ${Journal.when(at, report.timeZone)}, ` +
        `which dropped whatever had followed entry ${entry - 1}.`);
    return what + restores.join("");
  }

  async function check(document, report) {
    const receipt = readReceipt(document);
    const name = `receipt for entry ${receipt.number}`;
    const signed = await isSigned(receipt.key, receipt);
    const isIntact = Object.keys(document).every((field) => FIELDS.includes(field)) &&
      Hashes.sha256Hex(Hashes.canonical(receipt.entry)) === receipt.hash;
    if (signed === false || !isIntact) {
      return finding(`The ${name} is forged or altered, so it says nothing about the books.`);
    }
    const unchecked = signed ? [] : [cannotCheck(`the ${name}`)];
    if (!report) return { findings: [], unchecked };
    if (report.publicKey && report.publicKey !== receipt.key) {
      const keys = `its key is ${Journal.fingerprint(receipt.key)}, and the journal's is ${report.fingerprint}`;
      return finding(`The ${name} is signed by another bank: ${keys}.`, unchecked);
    }
    const lost = loss(receipt, report, typeof receipt.entry.at === "string" ? receipt.entry.at : "");
    return lost ? finding(`The ${name} is not borne out. ${lost}`, unchecked) : { findings: [], unchecked };
  }

  async function checkHead(text, report) {
    const head = readHead(text);
    const name = `head for entry ${head.number}`;
    const signed = head.signature ? await isSigned(report.publicKey, head) : null;
    if (signed === false) {
      return finding(`The ${name} was not signed with this journal's key: it is mistyped, forged or another bank's.`);
    }
    const unchecked = head.signature && !signed ? [cannotCheck(`the ${name}`)] : [];
    const lost = loss(head, report);
    if (!lost) return { findings: [], unchecked };
    const doubt = signed ? "This bank signed that check code." : "The check code could also be mistyped, or another bank's.";
    return finding(`The ${name} is not borne out. ${lost} ${doubt}`, unchecked);
  }

  // The entry that a receipt, or a head as text, is about.
  const numberOf = (kept) => (typeof kept === "string" ? readHead(kept) : readReceipt(kept)).number;

  return { check, checkHead, numberOf };
})();
