// Lists, on the receipt page, what only this phone holds: its warnings, and other banks' receipts.
"use strict";

(() => {
  const list = document.getElementById("kept-receipts");
  const { saying } = warnings;
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function card({ title, sentences, files, receipt }, look) {
    const made = element("section", { className: `notice ${look}` });
    made.append(saying("h2", title), ...sentences.map((each) => saying("p", each)));
    if (receipt) {
      const src = `${list.dataset.codeUrl}?head=${receipt.number}:${receipt.hash}:${receipt.signature}`;
      const alt = _("The receipt for entry %(entry)s, as a QR code", { entry: String(receipt.number) });
      made.append(element("img", { src, className: "receipt-code", alt }));
    }
    const buttons = element("p", { className: "buttons" });
    buttons.append(...files.map((file) => Object.assign(saying("button", file.label), { onclick: () => warnings.save(file) })));
    made.append(buttons);
    return made;
  }

  function ofAnotherBank(receipt) {
    const _ = warnings.unsaid;
    const text = JSON.stringify(receipt, null, 2);
    return {
      title: _("A receipt signed with another key"),
      sentences: [_("Either another bank once had this address, or these books were rebuilt.")],
      files: [{ label: _("Save the receipt"), name: `hooligan-receipt-${receipt.number}.json`, text }],
      receipt,
    };
  }

  // A browser keeps receipts by address, so a bank that has moved finds none here.
  const { heldSince, warnings: kept } = memory.read();
  const locale = document.documentElement.lang.replace(/^en$/, "en-GB");
  const since = heldSince && new Date(heldSince).toLocaleString(locale, { dateStyle: "long", timeStyle: "short" });
  document.getElementById("receipts-since").textContent = since
    ? _("This phone has kept your receipts since %(since)s. It cannot tell whether the books were rewritten before then.", { since })
    : _("This phone has no earlier receipt, so it cannot tell whether the books were rewritten before now.");

  list.append(
    ...kept.map((warning) => card(warning, "refused")),
    ...memory.receiptsOfOtherBanks().map((receipt) => card(ofAnotherBank(receipt), "")),
  );
  warnings.markSeen(kept.map(({ id }) => id));
})();
