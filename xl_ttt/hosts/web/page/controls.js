// Playing and stepping, by mouse, finger and keyboard.

import { squaresOf } from "./board.js";
import { byId } from "./elements.js";

const STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
  PageUp: [-Infinity, 0],
  PageDown: [Infinity, 0],
};
const THROUGH_THE_GAME = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" };
const NARROWEST_FOR_A_FINGER = 40; // pixels
const LONGEST_DOUBLE_TAP = 500; // milliseconds

/**
 * The board is one stop for the Tab key, and remembers its square.
 * `pick` is told the square, and whether it may not be the one that was meant. `game()` is the present game.
 */
export function listenToBoard(board, pick, game) {
  let touched = false; // Safari reports every click as a mouse's
  let lastTap = -Infinity;
  board.addEventListener("pointerdown", ({ pointerType }) => (touched = pointerType === "touch"));
  board.addEventListener("focusin", ({ target }) => {
    for (const cell of squaresOf(board)) cell.tabIndex = cell === target ? 0 : -1;
  });
  const pointAt = (column) => squaresOf(board).forEach(({ dataset }) => (dataset.pointed = dataset.column === column));
  board.addEventListener("pointerover", ({ target }) => game().board.gravity && pointAt(target.dataset.column));
  board.addEventListener("pointerleave", () => pointAt(null));
  board.addEventListener("click", ({ target, detail: clicks, timeStamp }) => {
    const cell = target.closest("[data-column]"); // a square, or a column's number or figure
    const unsure = touched && !game().board.gravity && cell?.offsetWidth < NARROWEST_FOR_A_FINGER;
    // A double-click is the workbook's way to play, and would drop two counters. So would a double tap.
    const isSecond = touched ? !unsure && timeStamp - lastTap < LONGEST_DOUBLE_TAP : clicks > 1;
    if (cell && !isSecond) pick(Number(cell.dataset.square ?? cell.dataset.column), unsure);
    if (touched && !isSecond) lastTap = timeStamp;
    touched = false;
  });
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isField = target.matches("input:not([type=checkbox]), select, textarea");
    if (!game() || isField || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.repeat && /^(\d|Enter| )$/.test(key) && !target.matches("button")) return; // a held key plays once
    const button = byId(THROUGH_THE_GAME[key]);
    const lettered = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}" i]`);
    // A finished board has nothing to aim at, so there the left arrow begins to step back.
    if (board.contains(target) && key === "ArrowLeft" && game().turn === "nobody") button.focus({ preventScroll: true });
    const onBoard = board.contains(document.activeElement);
    if (onBoard && key in STEPS) neighbour(squaresOf(board), target, STEPS[key]).focus();
    else if (onBoard && (key === "Enter" || key === " ")) target.click();
    else if (lettered) lettered.click();
    else if (target.closest("#lab, #tree, #stage")) return;
    else if (button && (key.startsWith("Arrow") || target.closest("#game, #review-pane"))) button.click();
    else if (key in game().board.digits) pick(game().board.digits[key], false);
    else return;
    event.preventDefault();
  });
}

function neighbour(cells, { dataset: from }, [down, across]) {
  const { row: rows, column: columns } = cells.at(-1).dataset;
  const within = (place, most) => Math.min(Math.max(place, 1), most);
  const row = within(Number(from.row) + down, rows);
  const column = within(Number(from.column) + across, columns);
  return cells[(row - 1) * columns + column - 1];
}
