"use strict";
// Drawing a check for a treasurer: the verdict, the findings, the figures, and last the hashes.
const Report = (() => {
  const DAY = { weekday: "short", day: "numeric", month: "short", year: "numeric" };
  const SMALL_HOURS = 6;

  // Strings become text nodes, so nothing from a file is ever read as markup.
  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.filter(Boolean));
    return made;
  }

  const figure = (value) => (value ?? "–").toLocaleString("en");
  const money = (amount, currency) => `${amount.replace(/\d+/, (whole) => figure(BigInt(whole)))} ${currency ?? ""}`;
  const paragraph = (text, className = "") => text && element("p", { className }, text);
  const list = (tag, lines) => lines.length && element(tag, {}, ...lines.map((line) => element("li", {}, line)));
  const section = (title, ...parts) => element("section", {}, element("h2", {}, title), ...parts);

  // As on the paper: the day of its first fee, where the small hours belong to the evening before.
  function dateOf({ beganAt }, timeZone) {
    const parts = new Intl.DateTimeFormat("en-GB",
      { timeZone, year: "numeric", month: "numeric", day: "numeric", hour: "numeric", hourCycle: "h23" });
    const { year, month, day, hour } = Object.fromEntries(
      parts.formatToParts(new Date(beganAt)).map(({ type, value }) => [type, Number(value)]));
    return new Date(Date.UTC(year, month - 1, day, hour - SMALL_HOURS))
      .toLocaleDateString("en-GB", { timeZone: "UTC", ...DAY });
  }

  function table(label, headings, rows) {
    const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
    const body = rows.map(([name, ...cells]) => element("tr", {},
      element("th", { scope: "row" }, name), ...cells.map((cell) => element("td", {}, figure(cell)))));
    const box = element("div", { className: "scrolls", tabIndex: 0 },
      element("table", {}, element("thead", {}, head), element("tbody", {}, ...body)));
    box.setAttribute("role", "group");
    box.setAttribute("aria-label", label);
    return box;
  }

  function verdictBox({ value, tone, headline, detail, refusals, unchecked, trusted }) {
    const box = element("section", { className: `verdict ${tone}`, tabIndex: -1 },
      element("h2", { id: "headline" }, headline), list("ul", refusals), paragraph(detail),
      unchecked.length && element("h3", {}, "What was not checked"), list("ul", unchecked),
      trusted.length && element("h3", {}, "Taken on trust"),
      ...trusted.flatMap(({ text, lines }) => [paragraph(text), list("ul", lines)]));
    box.dataset.verdict = value;
    box.setAttribute("aria-labelledby", "headline");
    return box;
  }

  function chipsSection({ chips, findingCount }) {
    return section("The chips",
      paragraph(findingCount && "These figures are the journal's own, and it has findings."),
      table("Chips in and out", ["Since the books opened", "Chips"], [
        ["Came in", chips.in],
        ["Went out", chips.out],
        ["Cash differences", chips.differences],
        ["All chips issued", chips.issued],
      ]),
      table("Where the chips are", ["Where they are now", "Chips"], [
        ["Owed to players", chips.players],
        ["In jackpots, owed to players", chips.jackpots],
        ["Wins held for approval", chips.held],
        ["In games under way", chips.escrow],
        ["The house's", chips.house],
      ]));
  }

  function nightsSection({ nights, timeZone }) {
    if (!nights.length) return section("The nights", paragraph("No night has been closed yet."));
    const byNight = (label, headings, cells, some = nights) => some.length
      && table(label, ["Night", ...headings], some.map((night) => [String(night.number), ...cells(night)]));
    return section("The nights",
      paragraph(`Compare these with the paper reports. Dates are in the time zone ${timeZone}.`, "quiet"),
      byNight("Each night's chips", ["Date", "In", "Out"], (night) => [dateOf(night, timeZone), night.in, night.out]),
      byNight("Each night's play", ["House's result", "Owed to players"], (night) => [night.result, night.players]),
      byNight("Each night's cash box", ["Cash expected", "Cash counted"],
        ({ box, currency }) => [money(box.expected, currency), money(box.counted, currency)],
        nights.filter((night) => night.box)));
  }

  function gameSection({ game, status, seats }) {
    return section(`Game ${game}${status === "void" ? ", which was voided" : ""}`,
      table(`Game ${game}`, ["Seat", "Fee", "Total", "Payout"],
        seats.map(({ seat, fee, total, payout }) => [`Seat ${seat}`, fee, total, payout])));
  }

  function findingsSection({ findings, findingCount }) {
    const more = findingCount - findings.length;
    const player = /player \d+/i.exec(findings.join(" "))?.[0];
    return findingCount && section("The findings", list("ol", findings),
      paragraph(more > 0 && `There are ${figure(more)} more.`),
      paragraph(player && `To see who “${player}” is, type just that as the name in the journal, under Books.`));
  }

  function hashesSection(books, records) {
    const pairs = records.filter((record) => record.dice === "derived").flatMap((record) => [
      [`The seal of game ${record.game}, which should be the one shown before you paid`, record.commitment],
      ...record.seats.map(({ seat, seed }) => [`Seat ${seat}'s seed`, seed]),
    ]);
    if (books) {
      pairs.unshift(["The check code (the journal's head), to keep for the next check", `${books.head.number}:${books.head.hash}`],
        ["The bank's key, as printed on its reports", books.fingerprint ?? "None"]);
    }
    return pairs.length && section("Hashes", element("dl", {},
      ...pairs.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)])));
  }

  function draw(outcome) {
    const { items, books } = outcome;
    const verdict = Verdict.of(outcome);
    const records = items.filter((item) => item.kind === "record" && !item.refusal && !item.findingCount)
      .map((item) => item.content);
    return [
      verdictBox(verdict),
      findingsSection(verdict),
      paragraph(`Checked on ${new Date().toLocaleString()}: ${items.map((item) => item.name).join(", ")}`, "quiet"),
      books && chipsSection(books),
      books && nightsSection(books),
      ...records.map(gameSection),
      hashesSection(books, records),
    ].filter(Boolean);
  }

  return { draw };
})();
