const utf8 = (text) => [...new TextEncoder().encode(text)];
const hex = (bytes) => bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");

function derive(secret, mix, { seat, frame, throw: number, dice }) {
  const faces = [];
  for (let block = 0; faces.length < dice.length; block++) {
    const bytes = hmac(secret, utf8(`${mix}:${seat}:${frame}:${number}:${block}`));
    faces.push(...bytes.filter((byte) => byte < 252).map((byte) => byte % 6 + 1));
  }
  return faces.slice(0, dice.length);
}

// Each row is what was checked, what the record says, and what it should say.
function recompute(record) {
  const secret = record.server_seed.match(/../g).map((pair) => parseInt(pair, 16));
  const seats = [...record.seats].sort((one, other) => one.seat - other.seat);
  const mix = hex(sha256(seats.flatMap(({ seed }) => sha256(utf8(seed)))));
  const place = (each) => `${each.seat ? `Seat ${each.seat}` : "The bank"}, `
    + `${each.frame ? `frame ${each.frame}` : "order round"}, throw ${each.throw}`;
  return [
    ["The seal", record.commitment, hex(sha256(secret))],
    ...seats.map(({ seat, seed }) => [`Seat ${seat}'s seed`, seed]),
    ...record.throws.map((each) => [place(each), each.dice.join(" "), derive(secret, mix, each).join(" ")]),
  ];
}

function show(text) {
  const say = (textContent, className = "") => Object.assign(document.getElementById("verdict"), { textContent, className });
  const table = document.getElementById("rows");
  table.replaceChildren();
  try {
    const record = JSON.parse(text);
    if (record.signature && record.entry) {
      return say("That is a receipt, which vouches for the books and holds no dice. Choose the game's record, "
        + "from its replay page. To check a receipt, run: hooligan verify books.jsonl --receipt FILE");
    }
    if (record.dice === "entered") return say("This game was played with real dice, so there is nothing to work out.");
    let wrong = 0;
    for (const [what, recorded, due] of recompute(record)) {
      const agrees = due === undefined ? "" : recorded === due ? "yes" : "NO";
      wrong += agrees === "NO";
      const row = table.insertRow();
      for (const cell of [what, recorded, due ?? "", agrees]) row.insertCell().textContent = cell;
    }
    if (wrong) return say(`Game ${record.game} does NOT check out: ${wrong} of the lines below disagree.`, "bad");
    return say(`Game ${record.game} checks out: the seal and all ${record.throws.length} throws agree.`, "good");
  } catch {
    return say("That is not a game's record, or it has been cut short.", "bad");
  }
}

document.getElementById("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) show(await target.files[0].text());
});
const enclosed = document.getElementById("record").textContent;
if (enclosed !== "null") show(enclosed);
