// Says loudly what this phone found wrong, and keeps the evidence to save.
"use strict";

const warnings = (() => {
  const TIME_TO_SEE = 500;
  const banner = document.getElementById("phone-warning");
  const part = (name) => banner.querySelector(`[data-${name}]`);
  let shown;

  // A warning outlasts the page, so its messages are kept unsaid, and take the language of the page that shows them.
  // A plain string is English, as the checker's findings are, and so is a message's `detail`.
  const unsaid = (message, values) => ({ message, values });
  const inEnglish = (words) =>
    words.detail ?? words.message?.replace(/%\((\w+)\)s/g, (all, name) => words.values[name].toLocaleString("en")) ?? words;

  function saying(tag, words) {
    const made = document.createElement(tag);
    if (!words.message) return Object.assign(made, { textContent: words, lang: "en" });
    made.append(_(words.message, words.values), ...(words.detail ? [" ", saying("span", words.detail)] : []));
    return made;
  }

  function save({ name, text }) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
  }

  // It lies over the page, so that nothing moves, and waits while it could hide a turn.
  function show() {
    const warning = memory.read().warnings.find((each) => !each.isSeen);
    const wanted = document.querySelector('[data-stage="playing"], .called') ? undefined : warning;
    if (wanted?.id === shown?.id) return;
    shown = wanted;
    banner.hidden = !shown;
    // What it covered has only now appeared.
    if (!shown) return taps.startAfresh();
    part("title").replaceChildren(saying("span", shown.title));
    part("words").replaceChildren(...shown.sentences.slice(0, 2).flatMap((each) => [saying("span", each), " "]));
    banner.classList.add("arriving");
    setTimeout(() => banner.classList.remove("arriving"), TIME_TO_SEE);
  }

  // A warning has an id, a kind ("game" or "receipt"), a title, sentences, and files to save.
  function raise(warning) {
    memory.change((kept) => {
      if (!kept.warnings.some(({ id }) => id === warning.id)) kept.warnings.push(warning);
    });
    show();
  }

  function markSeen(ids) {
    memory.change((kept) => kept.warnings.forEach((each) => { each.isSeen ||= ids.includes(each.id); }));
    show();
  }

  part("save").addEventListener("click", () => save(shown.files[0]));
  part("close").addEventListener("click", () => markSeen([shown.id]));
  document.addEventListener("swapped", show);
  show();

  return { raise, markSeen, save, unsaid, inEnglish, saying };
})();
