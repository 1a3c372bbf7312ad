"use strict";
// Turning a file into text, within the limits of docs/formats.md.
const Reading = (() => {
  const MB = 1024 * 1024;
  const LARGEST_DOCUMENT_MB = 8;
  const LONGEST_LINE_MB = 2;
  // Waiting for each piece lets the page draw. A timer would too, but crawls in a background tab.
  const PIECE = MB / 4;

  const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());

  // JSON begins with ASCII, so UTF-16 shows as a zero byte even without a byte-order mark.
  async function encodingOf(file) {
    const [first, second] = await bytesOf(file.slice(0, 2));
    if (first === 0xfe || first === 0) return "utf-16be";
    return first === 0xff || second === 0 ? "utf-16le" : "utf-8";
  }

  async function firstWords(file) {
    return new TextDecoder(await encodingOf(file)).decode(await bytesOf(file.slice(0, MB / 16)));
  }

  async function* pieces(file) {
    const decoder = new TextDecoder(await encodingOf(file), { fatal: true });
    for (let start = 0; start < file.size; start += PIECE) {
      const bytes = await bytesOf(file.slice(start, start + PIECE));
      const end = start + bytes.length;
      let text;
      try {
        text = decoder.decode(bytes, { stream: end < file.size });
      } catch {
        throw new Unreadable("This is not text in UTF-8 or UTF-16, or it was cut short.");
      }
      yield { text, share: end / file.size };
    }
  }

  async function json(file) {
    if (file.size > LARGEST_DOCUMENT_MB * MB) {
      throw new Unreadable(`This is no journal, and a record or a receipt may be at most ${LARGEST_DOCUMENT_MB} MB.`);
    }
    let whole = "";
    for await (const { text } of pieces(file)) whole += text;
    let content;
    try {
      content = JSON.parse(whole);
    } catch {
      throw new Unreadable("The file is damaged or was cut short. Fetch it again.");
    }
    if (JournalLines.hasPointZero(whole)) {
      throw new Unreadable("A whole number in it has been rewritten with a decimal point. Fetch it again.");
    }
    return content;
  }

  // `onProgress` is given the share of the file that has been read.
  async function eachLine(file, onLine, onProgress) {
    let unfinished = "";
    for await (const { text, share } of pieces(file)) {
      // A CR at the very end may be half of a CRLF, so it waits for the next piece.
      const lines = (unfinished + text).split(/\r\n|\n|\r(?!$)/);
      if (lines.some((line) => line.length > LONGEST_LINE_MB * MB)) {
        throw new Unreadable(`A line is too long: ${LONGEST_LINE_MB} MB is the most.`);
      }
      unfinished = lines.pop();
      for (const line of lines) onLine(line);
      onProgress(share);
    }
    if (unfinished) onLine(unfinished);
  }

  return { firstWords, json, eachLine };
})();
