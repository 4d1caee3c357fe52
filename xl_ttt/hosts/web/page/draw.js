// Draws the whole page from the state that main.js keeps.

import { drawBoard } from "./board.js";
import { byId, enable, setText, tell } from "./elements.js";
import { drawFigures } from "./figures.js";
import { games } from "./games.js";
import { drawLab } from "./lab.js";
import { drawReview } from "./review.js";
import { drawSettings } from "./settings.js";
import { drawTree } from "./tree.js";

export function draw(state) {
  const { game, figures, lab, review, preview, searching, error, remark, faults } = state;
  const { board, turn, settings, steps } = game;
  byId("loading").hidden = true;
  document.querySelector("main").hidden = false;
  document.body.dataset.busy = Boolean(searching || state.progress);

  const current = figures?.board.key === board.key ? figures : null;
  const mistake = review?.mistakes.find(({ number }) => number === steps.shown + 1);
  const numbered = byId("numbers").checked ? game.moves : [];
  drawBoard(byId("board"), board, {
    ...(current ?? { best: mistake?.better, slip: mistake?.played }),
    numbers: new Map(numbered.map((square, index) => [square, steps.first + index + 1])),
    preview,
    last: game.last,
    lines: game.winning_lines,
  });
  const description = `Board, ${board.rows.length} by ${board.columns.length}, ${settings.line} in a row to win`;
  byId("board").setAttribute("aria-label", description);
  byId("board").dataset.next = turn === "nobody" || game.replies_at_once ? "" : board.player;

  const aim = preview && board.labels[preview - 1];
  const meanwhile = { make_move: game.status_while_thinking, hint: `Looking for a hint for ${board.player}.` };
  const status = meanwhile[searching] ?? (mistake && !current ? mistake.text : game.status);
  setText("status", aim ? `Tap ${aim} again to play it, or tap another square.` : status);
  const trial = games[0].trialOf ? "This is a trial line: Restore Game returns to the game." : "";
  setText("remark", remark.trim() || game.overline || trial);
  setText("summary", turn === "nobody" && review ? (review.mistakes.at(-1) ?? review).text : "");
  if (error !== byId("error").textContent) tell("error", error);
  setText("step", `${steps.shown} / ${steps.last}`);
  setText("make-move", aim ? `Play ${aim}` : "Make Move");
  drawReview(state);
  drawFigures(figures, board);
  drawLab(lab, board, searching === "run_lab");
  drawTree(game);
  drawSettings(game, faults);
  drawButtons(state);
}

function drawButtons({ game: { turn, steps }, preview, searching }) {
  const thinking = searching === "make_move" && "The computer is thinking: wait for its move.";
  const noSearch = thinking || (turn === "nobody" && "The game is over: step back, or press New Game.");
  enable("make-move", !preview && (noSearch || (turn === "you" && "It is your turn: choose a move on the board.")));
  enable("undo", steps.shown === steps.first && "There is no move to take back.");
  enable("hint", noSearch || (searching === "hint" && "A hint is on its way."));
  enable("run-lab", noSearch || (searching === "run_lab" && "The Lab is running."));
  for (const id of ["first", "back"]) enable(id, steps.shown === steps.first && "There is no earlier move.");
  for (const id of ["forward", "last"]) enable(id, steps.shown === steps.last && "There is no later move.");
  enable("show-review", steps.first === steps.last && "There are no moves to review yet.");
  enable("restore", !games[1] && "No game has been replaced, so there is none to bring back.");
}
