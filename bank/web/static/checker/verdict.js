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
        lines.push("Only a receipt or a printed head can show that it was not rewritten or cut short.");
      }
    } else if (items.some((item) => item.content.dice === "derived")) {
      lines.push("The dice follow from the seeds, the moves from the rules, and the payouts from the odds.");
    }
    return lines.join(" ");
  }

  function subject(items, books) {
    if (books) return "The books check out";
    return items.length === 1 ? `Game ${items[0].content.game} checks out` : `All ${items.length} games check out`;
  }

  function of({ items, books }) {
    const needsName = (item) => item.file && (item.refusal || (items.length > 1 && item.kind !== "journal"));
    const named = (item, sentence) => (needsName(item) ? `${item.name}: ${sentence}` : sentence);
    const refusals = items.filter((item) => item.refusal).map((item) => named(item, item.refusal));
    const unchecked = items.flatMap((item) => item.unchecked.map((sentence) => named(item, sentence)));
    const findings = items.flatMap((item) => item.findings.map((sentence) => named(item, sentence)));
    const findingCount = items.reduce((sum, item) => sum + item.findingCount, 0);
    const verdict = (value, tone, headline, detail) => (
      { value, tone, headline, detail, refusals, unchecked, findings, findingCount });
    const found = findingCount ? `${counted(findingCount, "finding")}, listed below.` : "";

    if (refusals.length) {
      return verdict("unreadable", "bad", "This could not be checked", found && `The rest has ${found}`);
    }
    if (findingCount) {
      return verdict("unsound", "bad", "This does NOT check out", `There ${findingCount === 1 ? "is" : "are"} ${found}`);
    }
    if (!books && items.some((item) => item.kind !== "record")) {
      return verdict("unreadable", "partial", "The journal is needed too",
        "Nothing is wrong so far. Ask the banker or the auditor for the journal, and choose it with the rest.");
    }
    const [tone, ending] = unchecked.length ? ["partial", ", as far as can be checked"] : ["good", ""];
    return verdict("sound", tone, subject(items, books) + ending, whatWasChecked(items, books));
  }

  return { of };
})();
