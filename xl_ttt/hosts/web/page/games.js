// Keeps every game of this visit: the one on the board, then the others as Restore Game brings them back.
// The address holds the first too, except in another site's frame, whose history and address are its host's.

const isFramed = window !== top;
const storageKey = `xl-ttt games ${isFramed ? location.href : location.pathname}`;
const MOVES = ["play", "make_move", "reply"];
const SKIPPED_BY_BACK = ["open", "go_to", "reply"];

export let games = ifAllowed(() => JSON.parse(sessionStorage.getItem(storageKey))) ?? [];

export const addressOf = (link) => new URL(link ? `?${link}` : location.pathname, location.href).href;

export const keptLink = () => (isFramed ? games[0]?.link : null) ?? location.search;

/**
 * Note the game that a step has put on the board, and return whether another had to make way for it.
 * A line that leaves a finished game, or one that was stepped through, is a trial: that game stays next in turn.
 */
export function keep({ key, link, begun, over, looks_back: looksBack }, step) {
  const [last = { key }, ...earlier] = games;
  const goesOn = key.startsWith(last.key);
  const isReplaced = last.begun && !goesOn;
  const isRelated = goesOn || MOVES.includes(step) || (begun && last.key.startsWith(key));
  const left = last.trialOf ?? (isReplaced && last.studied ? last.key : null);
  const comesBack = step === "open" || step === "restore" || key === left;
  const known = comesBack && earlier.find((game) => game.key === key);
  const trialOf = known ? known.trialOf : isRelated && step !== "set_up" ? left : null;
  const studied = over || (looksBack && (last.studied || ["open", "go_to"].includes(step)));
  const others = earlier.filter((game) => game.key !== key);
  if (isReplaced) others.splice(step === "restore" ? others.length : last.trialOf ? 1 : 0, 0, last);
  const isTheGame = (game) => !game.trialOf && game.key.startsWith(trialOf);
  if (trialOf && step !== "restore") others.sort((one, other) => isTheGame(other) - isTheGame(one));
  games = [{ key, link, begun, studied, trialOf }, ...others];

  ifAllowed(() => sessionStorage.setItem(storageKey, JSON.stringify(games)));
  const entry = SKIPPED_BY_BACK.includes(step) ? "replaceState" : "pushState";
  if (!isFramed && location.href !== addressOf(link)) ifAllowed(() => history[entry](null, "", addressOf(link)));
  return isReplaced;
}

/** A browser may deny storage to a frame, and limits how often history is written, which a held key can reach. */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
