// Notes the commitment, the fee and the seed as the player pays, before the bank can answer.
"use strict";

const fees = (() => {
  const MOST_TRIES = 5;
  const LONGEST_ANSWER = 60000;
  const noteIn = (kept, game) => kept.games.find((note) => note.game === game);
  const noteOf = (game) => noteIn(memory.read(), game);
  const amend = (game, changes) => memory.change((kept) => Object.assign(noteIn(kept, game) ?? {}, changes));
  const forget = (game) => memory.change((kept) => { kept.games = kept.games.filter((note) => note.game !== game); });

  // A form may be sent more than once, and the phone cannot tell which sending the bank took.
  function noteTry(form) {
    const chips = form.querySelector("[data-fee]")?.textContent.replace(/\D/g, "");
    if (!chips) return;
    const { commitment } = form.dataset;
    const [game, seats] = [form.dataset.game, form.dataset.seats].map(Number);
    const seed = form.elements.seed.value || form.elements.drawn_seed.value;
    memory.change((kept) => {
      if (!noteIn(kept, game)) kept.games.push({ game, seats, commitment, tries: [] });
      const note = noteIn(kept, game);
      note.tries = [...note.tries, { fee: Number(chips), seed }].slice(-MOST_TRIES);
      note.answerBy = Date.now() + LONGEST_ANSWER;
    });
  }

  // A try that was refused or lost says nothing about a seat that another device then paid for.
  function noteAnswers(seatedIn) {
    const wasRefused = Boolean(document.querySelector("#notices .refused"));
    for (const { game, answerBy, isPaid } of memory.read().games.filter((note) => note.answerBy)) {
      const wasTaken = seatedIn.includes(game) && !wasRefused && Date.now() < answerBy;
      amend(game, { answerBy: null, isPaid: isPaid || wasTaken });
    }
  }

  const form = document.querySelector("[data-fee-form][data-commitment]");
  if (form) {
    // Only someone without a seat is shown this form.
    forget(Number(form.dataset.game));
    form.addEventListener("submit", () => noteTry(form));
  }

  return { noteOf, noteAnswers, amend, forget };
})();
