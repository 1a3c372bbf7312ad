// Asks which of a file and pasted cells to read before sending, since a browser then forgets the file.
"use strict";

(() => {
  const form = document.getElementById("import");
  const [read, ...choices] = form.querySelectorAll("button");
  // The lab saved its draft on the way here, and must not put that back over the import.
  const { person } = document.documentElement.dataset;
  form.addEventListener("submit", () => sessionStorage.removeItem(`draft-${person}-${form.dataset.draft}`));

  function ask() {
    const hasBoth = Boolean(form.elements.file.value && form.elements.pasted.value.trim());
    for (const part of [document.getElementById("which"), ...choices]) part.hidden = !hasBoth;
    read.hidden = hasBoth;
  }
  form.addEventListener("input", ask);
})();
