// @ts-check
// Selecting several of one's own whistles, with Shift for a run of them.

/** @type {HTMLInputElement | undefined} */
let lastTicked;

/**
 * @param {Element} table
 * @param {string} selector
 */
const boxesIn = (table, selector) => /** @type {HTMLInputElement[]} */ ([...table.querySelectorAll(selector)]);

/** @param {Element} table */
function showSelection(table) {
  const rows = boxesIn(table, "[type=checkbox][name=id]");
  const ticked = rows.filter((box) => box.checked).length;
  const hasEveryPage = boxesIn(table, "[name=all]:checked").length > 0;
  for (const all of boxesIn(table, "[data-all]")) {
    all.checked = ticked === rows.length;
    all.indeterminate = ticked > 0 && ticked < rows.length;
  }
  for (const button of table.querySelectorAll(".actions button")) {
    button.toggleAttribute("disabled", !ticked && !hasEveryPage);
  }
}

export function showSelections() {
  document.querySelectorAll("[data-selection]").forEach(showSelection);
}

/**
 * The rows that follow a box that has just been pressed.
 * @param {HTMLInputElement} pressed
 * @param {HTMLInputElement[]} rows
 * @param {boolean} isRun
 */
function rowsCoveredBy(pressed, rows, isRun) {
  if (pressed.name !== "id") return rows;
  if (!isRun || !lastTicked || !rows.includes(lastTicked)) return [];
  const ends = [rows.indexOf(lastTicked), rows.indexOf(pressed)];
  return rows.slice(Math.min(...ends), Math.max(...ends) + 1);
}

document.addEventListener("click", ({ target, shiftKey }) => {
  if (!(target instanceof HTMLInputElement) || target.type !== "checkbox") return;
  const table = target.closest("[data-selection]");
  if (!table) return;
  const rows = boxesIn(table, "[type=checkbox][name=id]");
  for (const box of rowsCoveredBy(target, rows, shiftKey)) box.checked = target.checked;
  // Leaving one out means that not all are wanted.
  for (const everyPage of boxesIn(table, "[name=all]")) everyPage.checked = everyPage.checked && target.checked;
  lastTicked = target;
  showSelection(table);
});
addEventListener("pageshow", showSelections);
