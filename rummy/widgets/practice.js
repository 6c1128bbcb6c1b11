// Draws what practice.py sends, and sends back what is pressed. It knows no rule, and sets all words as text.
const PAUSE = 700; // milliseconds between two moves

function node(tag, kind, ...children) {
  const made = document.createElement(tag);
  made.className = kind;
  made.append(...children);
  return made;
}

function face(card, tag = "span") {
  const drawn = node(tag, `card${card.new ? " new" : ""}`, node("b", "", card.upper), node("b", "", card.lower));
  drawn.style.color = card.ink;
  drawn.setAttribute("aria-label", card.name);
  return drawn;
}

function render({ model, el }) {
  const root = node("div", "rummy-practice tex2jax_ignore mathjax_ignore");
  root.tabIndex = 0;
  root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the letters for its own commands
  el.append(root);
  let shown, step, timer, waiting, slow;
  let picked = new Set();
  const early = []; // keys pressed before Python had answered

  const frame = () => shown.frames[step];
  const settled = () => step === shown.frames.length - 1;

  function send(message) {
    if (waiting) return;
    if (!settled()) return skip();
    waiting = true;
    timer = setTimeout(() => ((slow = true), draw()), 400);
    root.setAttribute("aria-busy", "true");
    model.send({ cards: [...picked].map((place) => frame().hand[place].name), ...message });
  }

  function skip() {
    clearTimeout(timer);
    step = shown.frames.length - 1;
    draw();
  }

  function pick(place) {
    if (!settled()) skip();
    if (place < frame().hand.length && !picked.delete(place)) picked.add(place);
    draw();
  }

  function pressing(button, id, action) {
    button.dataset.id = id;
    button.onclick = action;
    return button;
  }

  function player(each, number) {
    const backs = Array.from({ length: each.holds }, () => node("span", "card back"));
    const cards = each.cards ? each.cards.map((card) => face(card)) : [...backs, node("b", "count", each.holds)];
    const moving = !settled() && frame().mover === number ? " moving" : "";
    return node("div", `player${moving}`, node("b", "", each.name), node("small", "", each.status), node("div", "small", ...cards));
  }

  function middle() {
    const { stock, discards, table } = frame();
    const labelled = (label, ...parts) => node("div", "", node("small", "", shown.labels[label]), node("div", "cards", ...parts));
    const pile = pressing(node("button", "card back", stock), "stock", () => send({ do: "draw" }));
    const top = discards.slice(-1).map((card) => pressing(face(card, "button"), "top", () => send({ do: "take" })));
    const older = node("div", "small", ...discards.slice(0, -1).reverse().map((card) => face(card)));
    const melds = table.map((cards, meld) =>
      pressing(node("button", "meld", ...cards.map((card) => face(card))), `meld-${meld}`, () => send({ do: "layoff", meld })),
    );
    return [node("div", "row", labelled("stock", pile), labelled("discards", ...top, older)), labelled("table", ...melds)];
  }

  function hand() {
    const cards = frame().hand.map((card, place) => {
      const button = pressing(face(card, "button"), `card-${place}`, () => pick(place));
      button.setAttribute("aria-pressed", picked.has(place));
      return node("div", "place", button, node("small", "", place < 10 ? (place + 1) % 10 : ""));
    });
    const label = `${shown.labels.hand} · ${frame().players[0].status}`;
    return node("div", "", node("small", "", label), node("div", "cards hand", ...cards));
  }

  function controls() {
    const button = (each) => {
      const made = node("button", `action${each.legal && settled() ? " legal" : ""}`, each.label, node("kbd", "", each.key));
      return pressing(made, each.do, () => send({ do: each.do }));
    };
    const choice = ({ label, ...move }, place) => pressing(node("button", "action legal", label), `choice-${place}`, () => send(move));
    const note = slow ? shown.labels.waiting : settled() ? (shown.note ?? "") : "";
    const said = node("div", `note${shown.refused && !slow ? " refused" : ""}`, note, ...(shown.choices ?? []).map(choice));
    said.setAttribute("role", "status");
    const prompt = node("div", "prompt", settled() ? shown.prompt : (frame().told.at(-1) ?? ""));
    return [prompt, ...shown.buttons.map((row) => node("div", "actions", ...row.map(button))), said];
  }

  function side() {
    const rows = shown.totals.map((cells, row) => node("tr", "", ...cells.map((cell) => node(row ? "td" : "th", "", cell))));
    const told = node("div", "told", ...frame().told.map((line) => node("div", "", line)).reverse());
    return node("div", "side", told, ...(settled() ? [node("table", "totals", ...rows)] : []), node("small", "", shown.labels.keys));
  }

  function draw(focus) {
    const active = root.contains(document.activeElement) && document.activeElement;
    if (active) root.focus({ preventScroll: true }); // the notebook would take the focus from a button that goes
    const others = node("div", "row", ...frame().players.map(player).slice(1));
    const review = node("div", "review");
    review.innerHTML = shown.review ?? ""; // made and escaped in Python
    const main = node("div", "main", node("b", "", shown.title), others, ...middle(), hand(), ...controls());
    root.replaceChildren(node("div", "board", main, side()), review);
    root.setAttribute("aria-busy", Boolean(waiting) || !settled());
    if (active) root.querySelector(`[data-id="${focus ?? active.dataset.id}"]`)?.focus({ preventScroll: true });
  }

  function advance() {
    draw(shown.choices && "choice-0");
    if (!settled()) timer = setTimeout(() => (step++, advance()), PAUSE);
  }

  function receive() {
    clearTimeout(timer);
    shown = model.get("_shown");
    [step, waiting, slow] = [0, false, false];
    if (!shown.kept) picked = new Set();
    for (const name of shown.select ?? []) picked.add(frame().hand.findIndex((card, place) => card.name === name && !picked.has(place)));
    advance();
    for (const event of early.splice(0)) if (settled() && !shown.refused) press(event);
  }

  // By the key's place, so that it works with a Korean keyboard too.
  function press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const button = shown.buttons.flat().find((each) => event.code === `Key${each.key}`);
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code);
    const sideways = { ArrowLeft: -1, ArrowRight: 1 }[event.code];
    if (waiting && (button || digit)) event.repeat || early.push(event);
    else if (button) send({ do: button.do });
    else if (digit) pick((Number(digit[1]) + 9) % 10);
    else if (sideways) {
      const stops = [...root.querySelectorAll(".hand button, .note button")];
      const from = stops.indexOf(document.activeElement);
      stops.at(from < 0 ? Math.min(sideways, 0) : (from + sideways) % stops.length)?.focus();
    } else if (["Space", "Enter"].includes(event.code)) event.target === root ? settled() || skip() : event.target.click();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  root.addEventListener("keydown", press);

  model.on("change:_shown", receive);
  receive();
  return () => clearTimeout(timer);
}

export default { render };
