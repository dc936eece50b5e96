// Small helpers for the page. Text only ever goes in as text.

export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** Tells a screen reader of something that happened away from the focus. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

export function clock(seconds) {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** Replaces elements with the server's newer ones of the same id, keeping the focus and any message where they were. */
export function replaceParts(fresh, ids) {
  const focused = document.activeElement;
  for (const id of ids) {
    const [old, next] = [document.getElementById(id), fresh.getElementById(id)];
    if (!old || !next) continue;
    const message = old.querySelector(".alert");
    if (message) next.querySelector(".alert")?.replaceChildren(message.textContent);
    if (old.isEqualNode(next)) continue;
    const hadFocus = old.contains(focused);
    old.replaceWith(next);
    if (!hadFocus) continue;
    const same = focused.id && document.getElementById(focused.id);
    if (!same) next.tabIndex = -1;
    (same || next).focus({ preventScroll: true });
  }
}

export function showPlaying(button, isPlaying) {
  button.toggleAttribute("data-playing", isPlaying);
  button.setAttribute("aria-label", isPlaying ? "Pause" : "Play");
}
