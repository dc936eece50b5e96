// @ts-check
// What becomes of a control that is in use when the part of the page around it is replaced.

/**
 * Moves the open folds into the newer part, with what is typed in them. One that the server has changed is left behind.
 * @param {Element} old
 * @param {Element} next
 */
export function keepOpenFolds(old, next) {
  for (const fold of old.querySelectorAll("details[open]:not([data-saved])")) {
    const closed = /** @type {Element} */ (fold.cloneNode(true));
    closed.removeAttribute("open");
    [...next.querySelectorAll("details")].find((newer) => newer.isEqualNode(closed))?.replaceWith(fold);
  }
}

/**
 * Moves the button that pauses a sound into the newer part. If the clip is no longer there, the sound stops.
 * @param {Element} old
 * @param {Element} next
 */
export function keepPlayingButton(old, next) {
  const playing = old.querySelector("[data-clip][data-playing]");
  if (!(playing instanceof HTMLElement)) return;
  const sameClip = `[data-clip="${CSS.escape(playing.dataset.clip ?? "")}"]`;
  const newer = next.querySelectorAll(sameClip);
  const successor = newer[[...old.querySelectorAll(sameClip)].indexOf(playing)] ?? newer[0];
  if (successor) successor.replaceWith(playing);
  else playing.click();
}

/**
 * The fold of a form that has been saved is no longer in use, so it is replaced with the rest.
 * @param {HTMLFormElement} form
 */
export function releaseFold(form) {
  const fold = form.closest("details");
  if (fold) fold.dataset.saved = "";
}
