// Sends what the player does to Python, and has the reply drawn. The link holds the game.

import { askServer, startWorker } from "./backend.js";
import { listenToBoard } from "./controls.js";
import { draw } from "./draw.js";
import { byId, onPress, reveal, setText, tell } from "./elements.js";
import { addressOf, games, keep, keptLink } from "./games.js";
import { drawReview, listenToReview, showReview } from "./review.js";
import { listenToSettings } from "./settings.js";
import { listenToTree } from "./tree.js";

const state = {
  game: null, // this and the next four are Python's replies
  figures: null,
  lab: null,
  review: null,
  progress: null, // of the review
  preview: null, // the square that a first tap chose
  searching: null, // the action whose reply is awaited
  error: "",
  remark: "", // what else the last edit did
  faults: {}, // by field, why its text was not accepted
};

let ask;
let edits = Promise.resolve(); // edits run in turn, each on the link that the last one left
let editsWaiting = 0;
let visit = new AbortController(); // ends when Back or Forward leaves this position
let search = new AbortController(); // ends then too, and on any edit
let reviewing = new AbortController(); // likewise, but goes on afterwards

/** The reply, or null if it is an error or comes too late to matter. */
async function send(request, signal) {
  const reply = await ask({ link: state.game?.link, ...request }, signal);
  if (signal.aborted) return null;
  if (request.field) state.faults[request.field] = reply.error;
  else if (request.action === "run_lab") state.lab = reply;
  else state.error = reply.error ?? "";
  return reply.error ? null : reply;
}

/** Queue a quick step that may change the game. Whatever was being searched is then out of date. */
function edit(step) {
  const { signal } = visit;
  search.abort();
  reviewing.abort();
  editsWaiting += 1;
  document.body.dataset.busy = true;
  edits = edits.then(async () => {
    Object.assign(state, { error: "", remark: "", searching: null, preview: null });
    setText("set-up-note", "");
    const nextSearch = signal.aborted ? null : await step(signal);
    editsWaiting -= 1;
    if (editsWaiting > 0 || !state.game) return;
    if (state.progress) fetchReview();
    if (nextSearch) startSearch(nextSearch);
    else carryOn();
  });
}

/**
 * `request` may be a function, which is called when its turn comes and may return nothing.
 * `then` runs if the request is accepted, and may name a search to follow it.
 */
function act(request, { then, step } = {}) {
  edit(async (signal) => {
    const fields = typeof request === "function" ? request() : request;
    const reply = fields && (await send(fields, signal));
    if (!reply) return null;
    accept(reply, step ?? fields.action);
    return then?.(reply);
  });
}

function openLink() {
  visit.abort();
  visit = new AbortController();
  edit(async (signal) => {
    let reply = await send({ action: "show", link: keptLink() }, signal);
    if (!reply && !signal.aborted) {
      const fault = state.error;
      reply = await send({ action: "show", link: "" }, signal);
      if (reply) state.error = `This link cannot be opened, so here is a new game. ${fault}`;
      else if (!state.game) setText("loading-text", fault);
    }
    if (reply) accept({ ...reply, figures: null, lab: null, faults: {} }, "open");
  });
}

function carryOn() {
  if (state.game.over && !state.review && !state.progress) openReview();
  if (state.game.replies_at_once) startSearch("make_move", "reply");
  else draw(state);
}

function openReview() {
  showReview(true);
  if (state.progress || (state.review && !state.review.failed)) return;
  Object.assign(state, { review: null, progress: { done: 0, total: 1 } });
  fetchReview();
}

/** It comes a little at a time and gives way to every edit, since an exported site has only one Python. */
async function fetchReview() {
  reviewing.abort();
  const { signal } = (reviewing = new AbortController());
  document.body.dataset.busy = true;
  while (state.progress) {
    drawReview(state);
    const request = { action: "review", link: state.game.link, done: state.progress.done };
    const { progress, review, error } = await ask(request, signal);
    if (signal.aborted) return;
    Object.assign(state, { progress, review: error ? { text: error, mistakes: [], failed: true } : review });
  }
  if (editsWaiting === 0) draw(state);
}

async function startSearch(action, step = action) {
  search.abort();
  const { signal } = (search = new AbortController());
  Object.assign(state, { searching: action, preview: null });
  draw(state);
  const reply = await send({ action }, signal);
  if (signal.aborted) return;
  state.searching = null;
  if (reply?.game) accept(reply, step);
  if (reply && action === "make_move") carryOn();
  else draw(state);
}

/** A button's search waits for the edits before it, such as a setting that was typed but not yet sent. */
async function searchAfterEdits(action) {
  Object.assign(state, { error: "", remark: "" });
  await edits;
  if (state.searching !== "make_move" && state.searching !== action) startSearch(action);
}

function accept(reply, step) {
  const [before, after] = [state.game, reply.game];
  if (after.key !== before?.key || after.settings.rule !== before.settings.rule) {
    reviewing.abort();
    showReview(false);
    Object.assign(state, { review: null, progress: null });
  }
  // After a move the old figures stay until the reply brings new ones, so the page does not flicker.
  const figures = step === "play" ? state.figures : null;
  if (after.board.key !== before?.board.key) Object.assign(state, { lab: null, figures });
  // The moves are numbered from the first step back until a game is begun.
  if (after.looks_back && !before?.looks_back && step !== "undo") byId("numbers").checked = true;
  if (after.moves.length === 0 && before?.moves.length) byId("numbers").checked = false;
  Object.assign(state, reply);
  const isReplaced = keep(after, step) && ["change", "new_game", "set_up"].includes(step);
  if (isReplaced) state.remark += " Restore Game brings back the last game.";
  if (isReplaced || step === "set_up" || step === "restore") reveal("board");
  if (step === "restore" && games[2]) state.remark = `${games.length - 1} other games are kept: press again for the next.`;
}

function pick(square, unsure) {
  if (state.searching === "make_move") return; // as the status says
  if (unsure && square !== state.preview && state.game.board.legal.includes(square)) {
    draw(Object.assign(state, { preview: square, error: "" }));
    return;
  }
  // The click was meant for the board on the screen, which an edit still waiting may replace.
  const { key } = byId("board").dataset;
  act(() => state.game.board.key === key && { action: "play", square });
}

/** `number` gives the move to show, from the game's steps as they are by then. */
function goTo(number, then) {
  act(() => ({ action: "go_to", number: number(state.game.steps) }), { then });
}

function change(field, value, passing) {
  function then({ game }) {
    game.replies_at_once &&= !passing;
    if (!state.faults.board || !["game", "size", "rule"].includes(field)) return;
    state.faults.board = ""; // it spoke of another board
    if (field !== "game") delete byId("board-text").dataset.taken; // the text stays, since it may fit this one
  }
  act({ action: "change", field, value }, { then });
}

function setUp(board, player) {
  const then = ({ game }) => (game.turn === "nobody" ? null : "hint");
  act({ action: "set_up", field: "board", board, player }, { then });
}

async function copyLink() {
  await edits;
  const address = addressOf(state.game.link);
  try {
    await navigator.clipboard.writeText(address);
    tell("set-up-note", "Copied: the link holds this game and its settings.");
  } catch {
    tell("set-up-note", `Copy this link: ${address}`);
  }
}

function listen() {
  listenToBoard(byId("board"), pick, () => state.game);
  listenToSettings(change, setUp);
  listenToTree((fields) => ask({ action: "tree", link: state.game.link, ...fields }, visit.signal));
  listenToReview(openReview, (number, then) => goTo(() => number, then));
  onPress("new-game", () => act({ action: "new_game" }, { then: () => void (state.faults = {}) }));
  onPress("first", () => goTo(({ first }) => first));
  onPress("back", () => goTo(({ shown }) => shown - 1));
  onPress("forward", () => goTo(({ shown }) => shown + 1));
  onPress("last", () => goTo(({ last }) => last));
  onPress("restore", () => act(() => games[1] && { action: "show", link: games[1].link }, { step: "restore" }));
  onPress("undo", () => act({ action: "undo" }));
  onPress("make-move", () => (state.preview ? pick(state.preview) : searchAfterEdits("make_move")));
  onPress("hint", () => searchAfterEdits("hint"));
  onPress("run-lab", () => searchAfterEdits("run_lab"));
  onPress("copy-link", copyLink);
  for (const id of ["show-line", "numbers"]) byId(id).addEventListener("change", () => draw(state));
  onPress("example", () => act({ action: "set_up", board: byId("example").href, player: "X" }, { then: () => "run_lab" }));
  addEventListener("popstate", openLink);
}

/** `pyodide` is the address of Pyodide's folder, or null where the page is served. */
export async function start(pyodide) {
  ask = pyodide ? await startWorker(pyodide) : askServer;
  listen();
  openLink();
}
