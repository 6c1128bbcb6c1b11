// The practice table's state in the browser, and what each press does to it. practice.py joins this file with
// practice_board.js (drawing), practice_keyboard.js (keys and focus) and practice_kernel.js (talking to Python).

const PAUSE = 700; // milliseconds between two moves

// Gives each card an `id` that survives sorting. Only the two jokers share a name.
function sorted(hand, byRank) {
  const cards = hand.map((card, place) => ({ ...card, id: card.name + (hand[place - 1]?.name === card.name ? "2" : "") }));
  return byRank ? cards.sort((a, b) => a.rank - b.rank) : cards;
}

function render({ model, el }) {
  const root = node("div", "rummy-practice tex2jax_ignore mathjax_ignore");
  const closing = new AbortController();
  const link = connect(model, () => draw(), closing.signal);
  const early = []; // what was pressed before Python had answered
  let shown; // Python's last answer
  let step; // which of its frames is on show
  let timer;
  let reviewed = null; // the number of the review's choice that is on show
  let picked = new Set(); // ids of cards
  let fit = {}; // what Python says can be done with them
  let byRank = false;

  const isMoving = () => step < shown.frames.length - 1;
  const choice = () => shown.review?.choices[reviewed];
  const frame = () => choice()?.frame ?? shown.frames[step];
  const hand = () => sorted(frame().hand, byRank);
  const pickedNames = () => sorted(shown.frames.at(-1).hand).filter((card) => picked.has(card.id)).map((card) => card.name);
  const hasFocus = () => root.contains(document.activeElement);

  function draw(focus = hasFocus() && document.activeElement.dataset.id) {
    const live = !isMoving() && !choice() && link.trouble !== "gone";
    const state = { shown, frame: frame(), hand: hand(), choice: choice(), moving: isMoving(), trouble: link.trouble, live, byRank };
    const hint = shown.hint && (holdsHint() ? shown.hint : { ...shown.hint, do: null, meld: null });
    const marks = live ? { picked, fit, hint } : { picked: new Set(), fit: {} };
    const scrolled = [".choices", ".felt"].map((part) => [part, root.querySelector(part)?.scrollTop ?? 0]);
    const focused = hasFocus();
    if (focused) root.focus({ preventScroll: true }); // the notebook would take the focus from a button that goes
    root.replaceChildren(drawBoard({ ...state, ...marks }));
    root.setAttribute("aria-busy", link.waiting || isMoving());
    for (const [part, top] of scrolled) root.querySelector(part)?.scrollTo(0, top);
    if (focused) root.querySelector(`[data-id="${focus}"]`)?.focus({ preventScroll: true });
  }

  function showFrames(from) {
    clearTimeout(timer);
    step = from;
    draw(shown.ways && "way-0");
    if (isMoving()) timer = setTimeout(() => showFrames(step + 1), PAUSE);
  }

  function showChoice(number) {
    reviewed = number;
    draw(false);
    root.querySelector('.choice[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  }

  function askWhereTheyFit() {
    fit = {};
    if (picked.size && link.trouble !== "gone") model.send({ do: "fit", cards: pickedNames() });
  }

  function pick(id) {
    if (id === undefined) return;
    if (!picked.delete(id)) picked.add(id);
    askWhereTheyFit();
    draw();
  }

  function send(message) {
    link.send({ cards: pickedNames(), ...message });
    root.setAttribute("aria-busy", link.waiting);
  }

  function pressInReview(what, which) {
    if (what === "choice") showChoice(Number(which));
    else if (what === "back") send({ do: "back", choice: reviewed });
    else if (what === "close" || what === "review") showChoice(null);
    else if (["hint", "undo", "again", "next"].includes(what)) send({ do: what });
  }

  function pressAtTable(what, which) {
    if (what === "card") pick(which);
    else if (what === "place") pick(hand()[which]?.id);
    else if (what === "close") [...picked].forEach(pick);
    else if (what === "onto") send({ do: "layoff", meld: Number(which) });
    else if (what === "way") send(shown.ways[which]);
    else if (what === "stock") send({ do: "draw" });
    else if (what === "new") send({ do: "meld" });
    else if (what === "top") send({ do: shown.legal.includes("draw") || shown.legal.includes("pass") ? "take" : "discard" });
    else if (what === "review" || what === "study") shown.review ? showChoice(shown.review.worst) : send({ do: "review" });
    else if (what === "layoff" && shown.hint?.do === "layoff" && holdsHint()) send({ do: "layoff", meld: shown.hint.meld });
    else if (what !== "skip" && what !== "back") send({ do: what });
  }

  // Whether the picked cards are those of the hint's next move, which then says where they go.
  const holdsHint = () => String(pickedNames().sort()) === String(shown.select.toSorted());

  function press(id) {
    const [what, which] = id.split("-");
    if (link.waiting) return void (link.trouble || early.push(id));
    if (isMoving()) {
      showFrames(shown.frames.length - 1);
      if (!["card", "place", "undo"].includes(what)) return; // the player has not seen the position yet
    }
    if (what === "sort") {
      byRank = !byRank;
      draw();
    } else if (choice()) pressInReview(what, which);
    else pressAtTable(what, which);
  }

  function arrow(by) {
    if (choice() && shown.review.choices[reviewed + by]) showChoice(reviewed + by);
    return Boolean(choice());
  }

  function receive() {
    link.answered();
    shown = model.get("_shown");
    if (!shown.kept) {
      picked = new Set();
      const cards = sorted(shown.frames.at(-1).hand);
      for (const name of shown.select) picked.add(cards.find((card) => card.name === name && !picked.has(card.id)).id);
      askWhereTheyFit();
    }
    reviewed = null;
    showFrames(0);
    if (shown.review) showChoice(shown.review.worst);
    if (hasFocus()) root.scrollIntoView({ block: "nearest" });
    for (const id of early.splice(0)) if (!isMoving() && !shown.refused && !shown.ways) press(id);
  }

  function receiveFit(answer) {
    if (String(answer.cards) !== String(pickedNames())) return;
    fit = answer;
    draw();
  }

  // A redraw may replace a button between the press and the release, so a mouse acts at the press.
  function onPointer(event) {
    const pressed = event.target.closest("button");
    const isRepeated = event.detail > 1 && pressed?.matches(".action, [data-id=top]"); // it now makes another move
    if (!pressed || event.button !== 0 || (event.type === "click" && event.detail > 0)) return;
    event.preventDefault();
    root.focus({ preventScroll: true });
    if (!isRepeated && !link.waiting) press(pressed.dataset.id);
  }

  root.addEventListener("mousedown", onPointer);
  root.addEventListener("click", onPointer); // from a screen reader
  holdKeyboard(root, { press, arrow }, closing.signal);
  model.on("change:_shown", receive);
  model.on("msg:custom", receiveFit);
  el.append(root);
  receive();
  setTimeout(() => takeKeyboardIfJustRun(root) && root.scrollIntoView({ block: "nearest" }), 200); // once it is on the page
  return () => {
    clearTimeout(timer);
    closing.abort();
  };
}

export default { render };
