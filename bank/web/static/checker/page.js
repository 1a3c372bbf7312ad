"use strict";
// The page's controls.
(() => {
  const byId = (id) => document.getElementById(id);
  let files = [];
  let checksBegun = 0;

  async function check() {
    const thisCheck = ++checksBegun;
    const isOvertaken = () => thisCheck !== checksBegun;
    const head = Sorting.headIn(byId("head").value);
    byId("report").textContent = "";
    byId("progress").removeAttribute("value");
    byId("working").hidden = !files.length && !head;
    if (byId("working").hidden) return;

    const outcome = await Checking.run(files, head, (share) => {
      if (isOvertaken()) throw new Error("A newer check has begun");
      byId("progress").value = share;
    });
    if (isOvertaken()) return;
    byId("working").hidden = true;
    byId("report").append(...Report.draw(outcome));
    byId("report").firstChild.focus();
  }

  // Otherwise, choosing a newer file of the same name would not count as a change.
  byId("files").addEventListener("click", ({ target }) => { target.value = ""; });
  byId("files").addEventListener("change", ({ target }) => {
    files = [...target.files];
    check();
  });
  byId("choice").addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });

  // Only the bank's copy is one whole file, and not yet saved.
  byId("saving").hidden = location.protocol === "file:" || Boolean(document.currentScript.src);

  const enclosed = byId("enclosed").textContent;
  if (enclosed !== "null") {
    files = [new File([enclosed], "the record in this page")];
    check();
  }
})();
