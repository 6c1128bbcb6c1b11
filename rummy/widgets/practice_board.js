// Draws the table from a `state` (see practice.js). It knows no rule, and sets all words as text.
// A button only carries its `data-id`, and practice.js decides what pressing it does.

// The button row has a fixed place for each move. Moves that share a place are never possible together.
const PLACES = [["draw", "pass", "discard", "next"], ["take", "meld"], ["stop", "layoff"], ["special"]];

function node(tag, kind, ...children) {
  const made = document.createElement(tag);
  made.className = [kind].flat().filter(Boolean).join(" ");
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

function button(id, kind, ...children) {
  const made = node("button", kind, ...children);
  made.dataset.id = id;
  return made;
}

// A group of buttons that Left and Right walk along. Up and Down go from group to group.
function group(kind, ...children) {
  return node("div", ["group", kind], ...children);
}

function face(card) {
  const drawn = node("span", ["card", card.new && "new"], node("b", "", card.upper), node("b", "", card.lower));
  drawn.style.color = card.ink;
  drawn.setAttribute("role", "img");
  drawn.setAttribute("aria-label", card.name);
  return drawn;
}

// Never `disabled`: a disabled button drops the focus, and pressing this one explains why it cannot be used.
function command(id, label, kind, usable = true) {
  const made = button(id, kind, label, node("kbd", "", KEYS[id]));
  made.setAttribute("aria-disabled", !usable);
  return made;
}

function drawHeader({ shown }) {
  const tool = (id) => command(id, shown.labels[id], "tool", shown.legal.includes(id));
  const title = node("b", "title", shown.title);
  title.title = shown.title;
  return node("div", "header", title, group("tools", ...["hint", "undo", "review", "again"].map(tool)));
}

function drawOpponents({ frame, moving }) {
  const panel = (player) => {
    const backs = Array.from({ length: player.holds }, () => node("span", "card back"));
    const cards = player.cards ? player.cards.map(face) : [...backs, node("b", "count", player.holds)];
    const who = node("div", "who", node("b", "", player.name), node("small", "", player.status));
    return node("div", ["player", moving && player.moved && "moving"], who, node("div", "small", ...cards));
  };
  return node("div", "opponents", ...frame.players.slice(1).map(panel));
}

function drawFelt({ shown, frame, live, fit, hint }) {
  const can = (id) => live && shown.legal.includes(id);
  const labelled = (label, ...parts) => node("div", label, node("small", "", shown.labels[label]), ...parts);
  const stock = button("stock", [can("draw") && "fits"], node("span", "card back", frame.stock));
  const [top, ...older] = frame.discards.toReversed();
  const pile = button("top", [(can("take") || fit.discard) && "fits"], top ? face(top) : node("span", "card gap"));
  const melds = frame.table.map((cards, meld) =>
    button(`onto-${meld}`, ["meld", fit.onto?.includes(meld) && "fits", hint?.meld === meld && "hinted"], ...cards.map(face)),
  );
  const fresh = fit.meld && button("new", "fresh fits", shown.labels.newMeld);
  return node(
    "div",
    "felt",
    group("piles", labelled("stock", stock), labelled("discards", node("div", "pile", pile, node("div", "small", ...older.map(face))))),
    group("melds", ...melds, fresh),
  );
}

function drawHint(hint, labels) {
  const steps = hint.steps.map((step) => node(step.done ? "s" : "span", "step", step.words));
  return node("div", "hint", node("b", "", labels.hint), ...steps, hint.warning && node("small", "", hint.warning));
}

function drawVerdict(choice, labels) {
  const line = (name) => node("div", "", node("small", "", labels[name]), choice[name]);
  const heading = [choice.title, choice.verdict].filter(Boolean).join(": ");
  const loss = choice.better && node("span", "amount", node("small", "", labels.loss), choice.loss);
  return [node("div", "prompt", heading, loss), line("played"), choice.better ? line("better") : node("div", "", labels.best)];
}

function drawMessage({ shown, frame, moving, choice, hint, trouble }) {
  const { labels } = shown;
  let lines;
  if (trouble) lines = [node("div", ["note", trouble !== "waiting" && "refused"], labels[trouble])];
  else if (choice) lines = drawVerdict(choice, labels);
  else if (moving) lines = [node("div", "prompt", shown.log[frame.count - 1])];
  else {
    const ways = (shown.ways ?? []).map((way, place) => button(`way-${place}`, "way", way.label));
    const resume = shown.legal.includes("resume") && !shown.refused && command("resume", labels.resume, "way");
    const note = shown.note && group(shown.refused ? "note refused" : "note", shown.note, ...ways, resume);
    const advice = hint && drawHint(hint, labels);
    lines = [!(note && advice) && node("div", "prompt", shown.prompt), note, advice];
  }
  const message = node("div", "message", ...lines);
  message.setAttribute("role", "status");
  return message;
}

function drawHand({ shown, frame, hand, picked, fit, byRank }) {
  const cards = hand.map((card, place) => {
    const partner = !picked.has(card.id) && fit.partners?.includes(card.name);
    const made = button(`card-${card.id}`, [partner && "partner"], face(card), node("kbd", "", place < 10 && (place + 1) % 10));
    made.setAttribute("aria-pressed", picked.has(card.id));
    return made;
  });
  const me = frame.players[0];
  const sort = command("sort", shown.labels[byRank ? "suit" : "rank"], "tool");
  return node("div", "mine", group("hand", ...cards), node("div", "me", node("b", "", me.name), node("small", "", me.status), sort));
}

function drawActions({ shown, live, choice, fit, hint, picked }) {
  const { labels } = shown;
  const action = (id, ready = true) => command(id, labels[id], ["action", ready && "ready", hint?.do === id && "hinted"]);
  if (choice) return group("actions", action("back"), action("close", false));
  const places = PLACES.map((moves) => {
    const id = live && moves.find((each) => shown.legal.includes(each));
    const needsCards = ["meld", "layoff", "discard"].includes(id);
    return id ? action(id, !needsCards || (picked.size > 0 && fit[id])) : node("span", "");
  });
  if (live && shown.result.length) places[1] = command("study", labels.review, "action ready");
  return group("actions", ...places);
}

function drawRows(kind, rows) {
  const unbroken = (text) => text.replace(/([×=]) (\S+) ?/g, (_, sign, factor) => `${sign}\u00a0${factor}\u00a0`).trim();
  const cells = (row, number) => row.map((cell) => node(number ? "td" : "th", "", unbroken(cell)));
  return node("table", kind, ...rows.map((row, number) => node("tr", "", ...cells(row, number))));
}

function drawReview({ shown: { review }, choice }) {
  const rows = review.choices.map((each, number) => {
    const verdict = node("span", ["verdict", each.mistake && "mistake"], each.verdict || "✓");
    const row = button(`choice-${number}`, "choice", node("small", "", each.title), verdict, node("span", "", each.played));
    row.setAttribute("aria-current", each === choice);
    return row;
  });
  return node("div", "side review", node("b", "", review.heading), node("div", "choices", ...rows, node("small", "", review.note)));
}

function drawSide({ shown, frame, moving }) {
  const log = node("div", "log", ...shown.log.slice(0, frame.count).map((line) => node("div", "", line)).reverse());
  const isOver = shown.result.length > 0;
  const help = [node("small", "keys", shown.labels.keys), node("small", "no-keys", shown.labels.noKeys)];
  // The last move's result must not show before that move does.
  const tables = moving && isOver ? [] : [isOver && drawRows("result", shown.result), drawRows("totals", shown.totals)];
  return node("div", "side", log, ...tables, ...(isOver ? [] : help));
}

function drawBoard(state) {
  const main = node("div", "main", ...[drawOpponents, drawFelt, drawMessage, drawHand, drawActions].map((part) => part(state)));
  return node("div", "board", drawHeader(state), main, state.choice ? drawReview(state) : drawSide(state));
}
