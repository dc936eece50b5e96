// @ts-check
// What becomes of an open <details> when the part of the page around it is replaced.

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
 * The fold of a form that has been saved is no longer in use, so it is replaced with the rest.
 * @param {HTMLFormElement} form
 */
export function releaseFold(form) {
  const fold = form.closest("details");
  if (fold) fold.dataset.saved = "";
}
