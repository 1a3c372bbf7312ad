"use strict";
// What a check comes to. Its `value` follows the exit status of `hooligan verify`.
const Verdict = (() => {
  const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

  function whatWasChecked(items, books) {
    const count = (kind) => items.filter((item) => item.kind === kind).length;
    const lines = [];
    if (books) {
      lines.push(`The journal has ${counted(books.entries, "entry", "entries")} and ${counted(books.games, "game")}.`);
      for (const kind of ["receipt", "head", "record"].filter(count)) {
        lines.push(`It bears out your ${count(kind) === 1 ? kind : counted(count(kind), kind)}.`);
      }
      if (!count("receipt") && !count("head")) {
        lines.push("Only a receipt or a printed check code can show that it was not rewritten or cut short.");
      }
    } else {
      if (items.some((item) => item.content.dice === "derived")) {
        lines.push("The dice follow from the seeds, the moves from the rules, and the payouts from the odds.");
      }
      if (count("receipt")) lines.push(`Your ${count("receipt") === 1 ? "receipt agrees" : "receipts agree"}.`);
    }
    return lines.join(" ");
  }

  function spelled(value) {
    if (Array.isArray(value)) return value.join(" / ") || "none";
    if (typeof value === "boolean") return value ? "yes" : "no";
    if (!Fields.isObject(value)) return String(value ?? "none");
    return Object.entries(value).map(([key, each]) => `${key.replace(/_/g, " ")}: ${spelled(each)}`).join(", ");
  }

  // Every key that a payout can depend on, so that no new one is ever left out.
  function termsOf({ odds: { name, notes, hints, fee, kind, ...terms }, seats, jackpot_held: held }) {
    if (terms.bank) terms.bank = { odds: terms.bank.odds, head_start: 0, ties: "lose", ...terms.bank };
    const { rules, ...prizes } = terms;
    const fees = [...new Set(seats.map((seat) => Findings.shown(seat.fee)))];
    const lines = Object.entries({ ...prizes, ...(held === undefined ? {} : { jackpot_held: held }), rules })
      .map(([key, value]) => `${key[0].toUpperCase()}${key.slice(1).replace(/_/g, " ")} – ${spelled(value)}`);
    return [`Fee – ${fees.join(", ") || "none"}`, `Odds – ${name ?? kind}`, ...lines];
  }

  // What the verdict rests on, and nothing that was given can prove.
  function onTrust(items, books) {
    if (books) return [];
    const keys = new Set(items.filter((item) => item.isCompared).map((item) => item.content.public_key.toLowerCase()));
    return [
      ...items.filter((item) => item.kind === "record" && !item.isSigned).map(({ content }) => ({
        text: `The odds and fee of game ${content.game} are the record's own word. `
          + "Add the receipt for its result, or the journal, to check them.",
        lines: termsOf(content),
      })),
      ...[...keys].map((key) => ({
        text: "That the receipt is your bank's. Its key should be the one on the bank's printed reports:",
        lines: [Journal.fingerprint(key)],
      })),
    ];
  }

  function subject(items, books) {
    if (books) return "The books check out";
    const records = items.filter((item) => item.kind === "record");
    if (records.length === 1) return `Game ${records[0].content.game} checks out`;
    return `All ${records.length} games check out`;
  }

  function of({ items, books }) {
    const needsName = (item) => item.file && (item.refusal || (items.length > 1 && item.kind !== "journal"));
    const named = (item, sentence) => (needsName(item) ? `${item.name}: ${sentence}` : sentence);
    const refusals = items.filter((item) => item.refusal).map((item) => named(item, item.refusal));
    const unchecked = items.flatMap((item) => item.unchecked.map((sentence) => named(item, sentence)));
    const findings = items.flatMap((item) => item.findings.map((sentence) => named(item, sentence)));
    const findingCount = items.reduce((sum, item) => sum + item.findingCount, 0);
    const verdict = (value, tone, headline, detail, trusted = []) => (
      { value, tone, headline, detail, trusted, refusals, unchecked, findings, findingCount });
    const found = findingCount ? `${counted(findingCount, "finding")}, listed below.` : "";

    if (refusals.length) {
      return verdict("unreadable", "bad", "This could not be checked", found && `The rest has ${found}`);
    }
    if (findingCount) {
      return verdict("unsound", "bad", "This does NOT check out", `There ${findingCount === 1 ? "is" : "are"} ${found}`);
    }
    const questions = items.flatMap((item) => item.questions);
    if (questions.length) return verdict("unreadable", "partial", "More is needed to tell", questions.join(" "));
    if (!books && items.some((item) => item.kind !== "record" && !item.isCompared)) {
      return verdict("unreadable", "partial", "The journal is needed too",
        "Nothing is wrong so far. Ask the banker or the auditor for the journal, and choose it with the rest.",
        onTrust(items, books));
    }
    const [tone, ending] = unchecked.length ? ["partial", ", as far as can be checked"] : ["good", ""];
    return verdict("sound", tone, subject(items, books) + ending, whatWasChecked(items, books), onTrust(items, books));
  }

  return { of };
})();
