// Sends what the player does to Python, and has the reply drawn. The link holds the game.

import { addressOf, keepLink, keepReplaced, keptLink, replacedLink } from "./address.js";
import { connect } from "./backend.js";
import { listenToBoard } from "./controls.js";
import { draw } from "./draw.js";
import { byId, onPress, setText } from "./elements.js";
import { drawReview, listenToReview, showReview } from "./review.js";
import { listenToSettings } from "./settings.js";
import { listenToTree } from "./tree.js";

const state = {
  game: null, // this and the next five are Python's replies
  figures: null,
  lab: null,
  review: null,
  progress: null, // of the review
  replaced: replacedLink(),
  preview: null, // the square that a first tap chose
  searching: null, // the action whose reply is awaited
  error: "",
  faults: {}, // by field, why its text was not accepted
  note: "", // that the link was copied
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
  if (!request.field) state.error = reply.error ?? "";
  else if (reply.error) state.faults[request.field] = reply.error;
  else delete state.faults[request.field];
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
    Object.assign(state, { error: "", note: "", searching: null, preview: null });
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
function act(request, { then, entry = "pushState" } = {}) {
  edit(async (signal) => {
    const fields = typeof request === "function" ? request() : request;
    const reply = fields && (await send(fields, signal));
    if (!reply) return null;
    // After a move the old figures stay until the reply brings new ones, so the page does not flicker.
    if (fields.action !== "play" && reply.game.board.key !== state.game.board.key) state.figures = null;
    accept(reply, entry);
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
    if (!reply) return;
    Object.assign(state, { figures: null, lab: null, faults: {} });
    accept(reply, "replaceState");
  });
}

function carryOn() {
  if (state.game.over && !state.review && !state.progress) openReview();
  if (state.game.replies_at_once) startSearch("make_move", "replaceState"); // so that Back skips the computer's turn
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

async function startSearch(action, entry = "pushState") {
  search.abort();
  const { signal } = (search = new AbortController());
  Object.assign(state, { searching: action, preview: null });
  draw(state);
  const reply = await send({ action }, signal);
  if (signal.aborted) return;
  state.searching = null;
  if (!reply) return draw(state);
  // A hint or the Lab leaves the computer waiting, if it was.
  if (reply.game && action !== "make_move") reply.game.replies_at_once = false;
  accept(reply, entry);
  if (action === "make_move") carryOn();
  else draw(state);
}

/** A button's search waits for the edits before it, such as a setting that was typed but not yet sent. */
async function searchAfterEdits(action) {
  state.error = "";
  await edits;
  if (state.searching !== "make_move" && state.searching !== action) startSearch(action);
}

function accept(reply, entry) {
  const [before, after] = [state.game, reply.game ?? state.game];
  if (after.board.key !== before?.board.key) state.lab = null;
  if (after.link !== before?.link) state.note = "";
  if (after.key !== before?.key) {
    reviewing.abort();
    showReview(false);
    Object.assign(state, { review: null, progress: null });
  }
  // The moves are numbered from the first step back until a game is begun.
  if (isLookingBack(after) && !(before && isLookingBack(before))) byId("numbers").checked = true;
  if (after.moves.length === 0 && before?.moves.length) byId("numbers").checked = false;
  if ("replaced" in reply) keepReplaced(reply.replaced);
  keepLink(after.link, entry);
  Object.assign(state, reply);
}

const isLookingBack = ({ steps }) => steps.shown < steps.last;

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
  act(() => ({ action: "go_to", number: number(state.game.steps) }), { entry: "replaceState", then });
}

function change(field, value, passing) {
  function then({ game, replaced }) {
    game.replies_at_once &&= !passing;
    if (replaced) game.status += " Restore Game brings back the last game.";
  }
  act({ action: "change", field, value }, { then });
}

/** The two games change places, so that this can be taken back too. */
function restore() {
  const replaced = state.game.steps.last ? state.game.link : "";
  act({ action: "show", link: state.replaced }, { then: () => void keepReplaced((state.replaced = replaced)) });
}

const showBoard = () => void byId("board").scrollIntoView({ block: "nearest" });

function setUp(board, player) {
  function then({ game }) {
    showBoard();
    return game.turn === "nobody" ? null : "hint";
  }
  act({ action: "set_up", field: "board", board, player }, { then });
}

async function copyLink() {
  await edits;
  const { link } = state.game;
  let note = "Copied: the link holds this game and its settings.";
  try {
    await navigator.clipboard.writeText(addressOf(link));
  } catch {
    note = `Copy this link: ${addressOf(link)}`;
  }
  if (link === state.game.link) setText("set-up-note", (state.note = note));
}

function listen() {
  listenToBoard(byId("board"), pick, () => state.game);
  listenToSettings(change, setUp);
  listenToTree((fields) => ask({ action: "tree", link: state.game.link, ...fields }, visit.signal));
  listenToReview(openReview, (number, toSee) => goTo(() => number, toSee ? showBoard : null));
  onPress("new-game", () => act({ action: "new_game" }, { then: () => void (state.faults = {}) }));
  onPress("first", () => goTo(({ first }) => first));
  onPress("back", () => goTo(({ shown }) => shown - 1));
  onPress("forward", () => goTo(({ shown }) => shown + 1));
  onPress("last", () => goTo(({ last }) => last));
  onPress("restore", restore);
  onPress("undo", () => act({ action: "undo" }));
  onPress("make-move", () => (state.preview ? pick(state.preview) : searchAfterEdits("make_move")));
  onPress("hint", () => searchAfterEdits("hint"));
  onPress("run-lab", () => searchAfterEdits("run_lab"));
  onPress("copy-link", copyLink);
  for (const id of ["show-line", "numbers"]) byId(id).addEventListener("change", () => draw(state));
  byId("example").addEventListener("click", (event) => {
    event.preventDefault(); // which would load Python again, and in a frame add to the host's history
    act({ action: "show", link: event.target.search }, { then: () => "run_lab" });
  });
  addEventListener("popstate", openLink);
}

function showLoading(share) {
  setText("loading-text", "Loading Python into your browser. The first visit takes a little while.");
  byId("loading-bar").value = share;
}

/** `pyodide` is the address of Pyodide's folder, or null where the page is served. */
export async function start(pyodide) {
  ask = await connect(pyodide, showLoading);
  listen();
  openLink();
}
