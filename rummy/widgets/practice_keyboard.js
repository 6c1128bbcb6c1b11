// Keeps the keyboard at the table. In JupyterLab's command mode our letters would cut, delete or convert cells.

const KEYS = {
  draw: "D", take: "T", pass: "P", meld: "M", layoff: "L", discard: "X", stop: "S", special: "W",
  hint: "H", undo: "U", again: "A", review: "R", study: "R", next: "N", sort: "G", resume: "C", back: "B", close: "Esc",
};

// Keys are known by their place, so that they work with a Korean keyboard too. A digit stands for a place in the hand.
function meaningOf({ code }) {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
  if (digit) return `place-${(Number(digit[1]) + 9) % 10}`;
  return code === "Escape" ? "close" : Object.keys(KEYS).find((id) => code === `Key${KEYS[id]}`);
}

const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;
const letterOf = (event) => String.fromCharCode(event.keyCode); // as shortcuts have it, in any layout
const isUndoOrRedo = (event) => (event.ctrlKey || event.metaKey) && "YZ".includes(letterOf(event));
const isEditor = (element) => element.isContentEditable || element.matches("input, textarea, select");
const cellAfter = (root) => root.closest(".jp-Cell")?.nextElementSibling;

// Other shortcuts and the function keys are the browser's, and Shift alone may be the start of Shift+Enter.
const isForTable = (event) => isUndoOrRedo(event) || !(isShortcut(event) || /^(F\d+|Shift)$/.test(event.key));

// Whether the table's cell is selected, and the focus is in or around its notebook, but not at a table or in an editor.
function isBeside(root, focused) {
  const panel = root.closest(".jp-NotebookPanel");
  const isSelected = panel && root.offsetParent && root.closest(".jp-Cell.jp-mod-active");
  if (!isSelected || isEditor(focused) || focused.closest(".rummy-practice")) return false;
  return panel.contains(focused) || focused.contains(panel);
}

// Moves the focus `step` places along these elements, round the corner. It starts at an end if none of them has it.
function walk(elements, step) {
  const from = elements.indexOf(document.activeElement);
  elements.at(from < 0 ? Math.min(step, 0) : (from + step) % elements.length)?.focus();
}

function moveFocus(root, { code, shiftKey }) {
  const buttonsIn = (parent) => [...(parent?.querySelectorAll("button") ?? [])];
  const own = document.activeElement.closest(".group");
  if (code === "Tab") return walk(buttonsIn(root), shiftKey ? -1 : 1);
  if (code === "ArrowLeft" || code === "ArrowRight") {
    return walk(buttonsIn(own ?? root.querySelector(".hand")), code === "ArrowLeft" ? -1 : 1);
  }
  const groups = [...root.querySelectorAll(".group:has(button)")];
  const next = own ? groups[groups.indexOf(own) + (code === "ArrowUp" ? -1 : 1)] : root.querySelector(".hand");
  buttonsIn(next)[0]?.focus();
}

function leave(root) {
  document.activeElement.blur();
  (cellAfter(root) ?? root.closest(".jp-Cell"))?.focus();
}

// Calls `press(id)` for each key of the table, until `signal` aborts. `arrow(step)` may claim an arrow key.
function holdKeyboard(root, { press, arrow }, signal) {
  function onKey(event) {
    event.stopPropagation(); // whatever the key: a cell takes the focus from its output at some of them
    if (!isForTable(event)) return;
    event.preventDefault();
    const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.code];
    if (step && arrow(step)) return;
    if (step || event.code === "Tab") return moveFocus(root, event);
    if (event.repeat) return;
    if (isUndoOrRedo(event)) {
      if (letterOf(event) === "Z" && !event.shiftKey) press("undo");
    } else if (event.key === "Enter" && event.shiftKey) leave(root);
    else if (event.key === "Enter" || event.code === "Space") press(event.target.dataset.id ?? "skip");
    else if (meaningOf(event)) press(meaningOf(event));
  }

  // A click beside the table or on the notebook's toolbar selects the table's cell, and the player goes on typing.
  function onKeyAtCell(event) {
    const runsCell = event.key === "Enter" && event.shiftKey;
    if (!isBeside(root, event.target) || !isForTable(event) || runsCell) return;
    root.focus({ preventScroll: true });
    onKey(event);
  }

  // The browser's own undo, redo, cut and paste go to the editor that was last used, wherever the focus is.
  function onEdit(event) {
    if (!root.contains(document.activeElement)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  // A cell's prompt takes no focus when it is clicked, so Shift+Enter would leave the table and not run the cell.
  function onClickAtCell({ target }) {
    const cell = root.closest(".jp-Cell");
    if (root.contains(document.activeElement) && cell?.contains(target) && !root.contains(target)) cell.focus();
  }

  window.addEventListener("mousedown", onClickAtCell, { capture: true, signal });
  for (const type of ["beforeinput", "cut", "paste"]) window.addEventListener(type, onEdit, { capture: true, signal });
  root.tabIndex = 0;
  root.dataset.lmSuppressShortcuts = "true";
  root.addEventListener("keydown", onKey, { signal });
  window.addEventListener("keydown", onKeyAtCell, { capture: true, signal });
}

// Running the table's cell selects it or the next one, or opens a new one. The player's first keys are for the table.
function takeKeyboardIfJustRun(root) {
  const active = document.activeElement;
  const isInNewCell = active.isContentEditable && !active.textContent && cellAfter(root)?.contains(active);
  const wasJustRun = isInNewCell || isBeside(root, active) || active === cellAfter(root);
  if (wasJustRun) root.focus({ preventScroll: true });
  return wasJustRun;
}
