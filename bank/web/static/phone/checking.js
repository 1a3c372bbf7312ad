// Checks each of the player's games once it is over, and that the books still hold their receipt.
"use strict";

(() => {
  if (!swapper) return;
  // A crowd's game ends for all its phones at once, and its record is large.
  const SPREAD_FOR_EACH_SEAT = 200;
  const PATIENCE = 30000;
  const RETRY = 15000;
  const { gameUrl, receiptUrl } = document.getElementById("phone-warning").dataset;
  const account = Number(document.documentElement.dataset.person);
  const { unsaid: _, inEnglish } = warnings;
  const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
  const asFile = (label, name, value) => ({ label, name, text: JSON.stringify(value, null, 2) });
  // What has been settled since this page was loaded. A reload checks its result afresh.
  const outcomes = new Map();
  const scripts = new Map();
  let confirmedAt;
  let isBusy = false;

  function standing() {
    const { latest, unfinished } = document.getElementById("standing").dataset;
    return { latest, unfinished: JSON.parse(unfinished) };
  }

  function resultShown() {
    const line = document.getElementById("phone-check");
    return line && { ...JSON.parse(line.dataset.shown), stamp: line.dataset.shown };
  }

  function say(outcome) {
    const line = document.getElementById("phone-check");
    if (!line || line.dataset.outcome === outcome) return;
    line.dataset.outcome = outcome;
    const sentence = document.getElementById("phone-sentences").content.querySelector(`[data-for="${outcome}"]`);
    line.replaceChildren(sentence.cloneNode(true));
  }

  async function ask(url) {
    const response = await swapper.ask(url, PATIENCE);
    if (!response.ok || response.redirected) throw new Error(response.statusText);
    const answer = await response.json();
    if (answer.account !== account) throw new Error("Someone else has signed in.");
    return answer;
  }

  function load(src) {
    if (!scripts.has(src)) {
      scripts.set(src, new Promise((onload, reject) => {
        const onerror = () => { scripts.delete(src); reject(new Error(`${src} did not load.`)); };
        document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
      }));
    }
    return scripts.get(src);
  }

  function warnOfLoss(receipt, restores) {
    const { number, hash, entry } = receipt;
    const causes = restores.filter(({ at }) => at >= entry.at).map((restore) =>
      _("The bank was restored from a backup on %(when)s (entry %(entry)s), which could explain it.",
        { when: restore.when, entry: String(restore.number) }));
    warnings.raise({
      id: `${number}:${hash}`,
      kind: "receipt",
      title: _("The books no longer hold your entry %(entry)s", { entry: String(number) }),
      sentences: [
        _("This phone has the bank's signed receipt for it."),
        ...(causes.length ? causes : [_("No restore from a backup explains it.")]),
      ],
      files: [asFile(_("Save the receipt"), `hooligan-receipt-${number}.json`, receipt)],
      receipt,
    });
    // A restored bank gives the numbers of its lost games to new ones.
    if (causes.length) memory.change((kept) => { kept.games = []; });
  }

  const headOf = (receipt) => (receipt ? `${receipt.number}:${receipt.hash}` : "");
  // Each page names the player's latest entry, so nothing is asked while that is the kept one.
  const isReceiptDue = () => ![confirmedAt, headOf(memory.read().receipt)].includes(standing().latest);

  async function renewReceipt() {
    const [{ receipt }, { latest }] = [memory.read(), standing()];
    const answer = await ask(`${receiptUrl}?kept=${headOf(receipt)}`);
    if (receipt && !answer.is_held) warnOfLoss(receipt, answer.restores);
    // Another tab may have kept a newer one meanwhile, which nobody has confirmed.
    memory.change((kept) => {
      if (headOf(kept.receipt) !== headOf(receipt)) return;
      kept.receipt = answer.latest;
      if (!answer.is_held || !kept.heldSince) kept.heldSince = answer.latest && Date.now();
    });
    confirmedAt = latest;
  }

  function gamesDue() {
    if (document.querySelector('[data-stage="playing"]')) return [];
    const [shown, { unfinished, latest }] = [resultShown(), standing()];
    const elsewhere = memory.read().games
      .filter(({ game, isPaid, isChecked }) => isPaid && !isChecked && game !== shown?.game && !unfinished.includes(game))
      .map(({ game, seats }) => ({ game, seats, stamp: game }));
    const here = shown ? [{ ...shown, shown: { ...shown, upTo: parseInt(latest, 10) } }] : [];
    return [...here, ...elsewhere].filter(({ stamp }) => !outcomes.has(stamp));
  }

  function warnOfGame({ recordText, ...facts }, findings) {
    const { game } = facts;
    const evidence = { findings: findings.map(inEnglish), ...facts, record: recordText };
    const record = { label: _("Save the record"), name: `hooligan-game-${game}.json`, text: recordText };
    warnings.raise({
      id: `${game}:${evidence.findings[0]}`,
      kind: "game",
      title: _("Game %(game)s failed this phone's check", { game: String(game) }),
      sentences: findings.slice(0, 10),
      files: [
        asFile(_("Save the evidence"), `hooligan-evidence-${game}.json`, evidence),
        ...(recordText ? [record] : []),
      ],
    });
  }

  async function checkGame({ game, shown }) {
    const answer = await ask(`${gameUrl}/${game}.json`);
    const { record: recordText, receipts } = answer;
    const note = fees.noteOf(game);
    if (!shown) {
      const last = receipts[receipts.length - 1]?.entry.kind;
      if (last === "leave") fees.forget(game);
      if (!note || last === "leave" || (last === "fee" && recordText === null)) return "waiting";
    }
    for (const src of answer.scripts) await load(src);
    const facts = { game, account, recordText, receipts, shown, note };
    const { findings, scope } = comparing.compare(facts);
    if (findings.length) warnOfGame(facts, findings);
    fees.amend(game, { isChecked: true });
    return findings.length ? "failed" : scope;
  }

  async function catchUp() {
    await pause(Math.random() * SPREAD_FOR_EACH_SEAT * Math.max(1, ...gamesDue().map(({ seats }) => seats)));
    if (isReceiptDue()) await renewReceipt();
    const [due] = gamesDue();
    if (due) outcomes.set(due.stamp, await checkGame(due));
  }

  async function attend() {
    say(outcomes.get(resultShown()?.stamp) ?? "waiting");
    if (isBusy || !(isReceiptDue() || gamesDue().length)) return;
    isBusy = true;
    try {
      await catchUp();
    } catch (error) {
      console.warn(error);
      say(outcomes.get(resultShown()?.stamp) ?? "unreached");
      await pause(RETRY);
    }
    isBusy = false;
    attend();
  }

  fees.noteAnswers([...standing().unfinished, resultShown()?.game]);
  document.addEventListener("swapped", attend);
  attend();
})();
