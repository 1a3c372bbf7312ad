"use strict";
// One check of everything that was given. Each thing is an item:
// {name, kind, content, findings, findingCount, unchecked, questions, refusal}. A journal gains its `books`,
// a record `isSigned` if a receipt names it, and a receipt `isCompared` if its game's record was given.
const Checking = (() => {
  const MOST_LISTED = 20;
  const newItem = (fields) => (
    { findings: [], findingCount: 0, unchecked: [], questions: [], refusal: null, ...fields });

  function note(item, { findings = [], findingCount = findings.length, unchecked = [], questions = [] }) {
    item.questions = item.questions.concat(questions);
    item.findings = item.findings.concat(findings);
    item.findingCount += findingCount;
    item.unchecked = item.unchecked.concat(unchecked);
  }

  // Whatever goes wrong, the item must not pass as checked.
  async function attempt(item, step) {
    if (item.refusal) return;
    try {
      await step();
    } catch (error) {
      item.refusal = error instanceof Unreadable ? error.message : `It could not be read (${error.message}).`;
    }
  }

  async function readJournal(journal, wanted, records, onProgress) {
    const reader = Journal.begin(wanted);
    const entriesOfGames = new Map(records.map(({ content }) => [content.game, []]));
    await Reading.eachLine(journal.file, (line) => {
      reader.add(line);
      const entry = records.length && line.includes('"record"') && JournalLines.read(line)?.entry;
      if (entry?.data?.record) {
        entriesOfGames.get(entry.data.game)?.push({ number: entry.number, record: entry.data.record });
      }
    }, onProgress);
    Object.assign(journal, { books: reader.finish(), entriesOfGames });
    note(journal, journal.books);
    note(journal, { unchecked: missingReasons(journal.books.missingReasons) });
  }

  function missingReasons(numbers) {
    if (!numbers.length) return [];
    const more = numbers.length > MOST_LISTED ? ` and ${numbers.length - MOST_LISTED} more` : "";
    return [`The reason given is missing from ${numbers.length === 1 ? "entry" : "entries"} `
      + `${numbers.slice(0, MOST_LISTED).join(", ")}${more}. The banker can erase a reason along with a name.`];
  }

  function compareWithReceipts(record, receipts) {
    const ofGame = receipts
      .filter((item) => !item.findingCount && item.content.entry.data?.game === record.content.game);
    const outcome = RecordReceipts.compare(record.content, ofGame.map((item) => item.content));
    note(record, outcome);
    record.isSigned = outcome.isSigned;
    for (const item of ofGame) item.isCompared = true;
  }

  function compareWithJournal(record, entriesOfGames) {
    const entries = entriesOfGames.get(record.game);
    if (!entries.length) {
      return { findings: [`The journal has no ending for game ${record.game}. It may be older than the record.`] };
    }
    const hash = Hashes.sha256Hex(Hashes.canonical(record));
    const latest = entries[entries.length - 1];
    if (latest.record === hash) return {};
    if (entries.some((entry) => entry.record === hash)) {
      return { unchecked: [`This result no longer stands: the sheet was corrected in entry ${latest.number}.`] };
    }
    return { findings: [`This is not the record of game ${record.game} that entry ${latest.number} holds.`] };
  }

  // `onProgress` is given the share of the journal that has been read, and may throw to end the reading.
  async function run(files, head, onProgress) {
    const items = files.map((file) => newItem({ name: file.name, file }));
    for (const item of items) await attempt(item, async () => Object.assign(item, await Sorting.identify(item.file)));
    if (head) items.push(newItem({ name: "the check code", kind: "head", content: head }));
    const all = (...kinds) => items.filter((item) => kinds.includes(item.kind) && !item.refusal);

    const [journal, ...others] = all("journal");
    for (const other of others) {
      other.refusal = "This is a second journal. Check one at a time. "
        + "To see that a later journal holds all of an earlier one, add the earlier one's check code.";
    }
    for (const item of all("receipt", "head")) {
      await attempt(item, () => { item.number = Receipts.numberOf(item.content); });
    }
    if (journal) {
      const wanted = all("receipt", "head").map((item) => item.number);
      await attempt(journal, () => readJournal(journal, wanted, all("record"), onProgress));
    }

    const books = journal?.books ?? null;
    for (const item of all("record")) {
      await attempt(item, () => {
        note(item, Records.check(item.content));
        if (books) note(item, compareWithJournal(item.content, journal.entriesOfGames));
      });
    }
    for (const item of all("receipt", "head")) {
      if (item.kind === "head" && !books) {
        note(item, { unchecked: [`With no journal, the check code for entry ${item.number} could not be checked.`] });
        continue;
      }
      const check = item.kind === "head" ? Receipts.checkHead : Receipts.check;
      await attempt(item, async () => note(item, await check(item.content, books)));
    }
    if (!books) {
      for (const item of all("record")) await attempt(item, () => compareWithReceipts(item, all("receipt")));
      for (const item of all("receipt").filter((each) => !each.isCompared && !each.findingCount)) {
        note(item, { unchecked: [`With no journal or record of its game, entry ${item.number} was not looked for.`] });
      }
    }
    return { items, books };
  }

  return { run };
})();
