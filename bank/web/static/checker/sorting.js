"use strict";
// Telling files apart by what they hold, since names prove nothing.
const Sorting = (() => {
  const OTHER_FILES = [
    [/^SQLite format 3\0/, "a backup or a bank's database"],
    [/^"?entry"?[,;\t]"?time"?[,;\t]/, "a CSV export, for a spreadsheet"],
    [/^;.*\r?\ncommodity /, "an hledger export"],
    [/^option "title" /, "a beancount export"],
    [/^PK\x03\x04/, "a spreadsheet, a document or a zip file"],
    [/^%PDF/, "a PDF"],
    [/^(\ufffdPNG|GIF8)/, "a picture"],
    [/^\s*<(!doctype|html)/i, "a web page"],
    [/^\s*\[\s*\{\s*"(entry|hash)"/, "a JSON list, but a journal has one entry a line"],
    [/^\s*[^\s{]/, "not a journal, a receipt or a game's record"],
  ];
  const JOURNAL_START = /^\s*\{\s*"(entry|hash|note|record|time_zone)"/;

  // Gives the file's `kind`, and for all but a journal its `content`.
  async function identify(file) {
    if (!file.size) throw new Unreadable("The file is empty.");
    const start = await Reading.firstWords(file);
    const other = OTHER_FILES.find(([begins]) => begins.test(start));
    if (other) {
      throw new Unreadable(`This is ${other[1]}. To check the books, use “Save the journal” on the bank's pages, under Books, then Check.`);
    }
    if (JOURNAL_START.test(start) && !/"signature"\s*:/.test(start)) return { kind: "journal" };
    const content = await Reading.json(file);
    if ("signature" in content) return { kind: "receipt", content };
    if ("game" in content || "seats" in content) return { kind: "record", content };
    throw new Unreadable("This is not a journal, a receipt or a game's record.");
  }

  // Whoever pastes a head may bring along the words that a report prints around it.
  const headIn = (typed) => typed.replace(/^.*(--head|head:|check code:)/i, "").replace(/The bank.s key.*$/i, "").trim();

  return { identify, headIn };
})();
