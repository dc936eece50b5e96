// @ts-check
// The front page's box for a song's words.

// In milliseconds. It is long, since each search sends the take again.
const TYPING_PAUSE = 1000;

/**
 * Calls `onChange` at a pause in the typing, or at once on Enter.
 * @param {HTMLInputElement} input
 * @param {() => void} onChange
 */
export function wordsBox(input, onChange) {
  let timer = 0;

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(onChange, TYPING_PAUSE);
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    // Otherwise it would post the take.
    event.preventDefault();
    onChange();
  });

  return {
    /** The words to search for now, which settles any pending change. The server refuses ones with no letters. */
    take() {
      clearTimeout(timer);
      return /\p{L}/u.test(input.value) ? input.value.trim() : "";
    },
  };
}
