// One sound at a time, whichever button started it, and which whistles this browser has heard.
import { alertNear, showPlaying } from "./dom.js";

let current = null;

/** Stops whatever is playing, and makes `stop` the way to stop what follows. */
export function claimSound(owner = null, stop = () => {}) {
  const earlier = current;
  current = { owner, stop };
  if (earlier?.owner !== owner) earlier?.stop();
}

/** For a button that starts a sound, and stops it when pressed again. `start` takes a callback for the end. */
export function toggleSound(button, start) {
  if (button.hasAttribute("data-playing")) return claimSound();
  claimSound();
  const stop = start(() => current?.owner === button && claimSound());
  showPlaying(button, true);
  claimSound(button, () => {
    stop();
    showPlaying(button, false);
  });
}

export function playClip(button, address, id) {
  toggleSound(button, (onEnd) => {
    const audio = new Audio(address);
    // A part pauses at its end.
    audio.onended = audio.onpause = onEnd;
    const showPosition = (share) => button.closest("li, tr")?.style.setProperty("--position", `${100 * share}%`);
    audio.ontimeupdate = () => showPosition(audio.currentTime / audio.duration || 0);
    audio.play().then(
      () => id && heard.add(id),
      (error) => {
        if (error.name === "AbortError") return;
        alertNear(button).textContent = "It could not be played.";
        onEnd();
      },
    );
    return () => {
      audio.onpause = audio.ontimeupdate = null;
      showPosition(0);
      audio.pause();
    };
  });
}

/** With storage turned off, it lasts only as long as the page. */
export const heard = {
  ids: new Set(),
  has(id) {
    this.load();
    return this.ids.has(id);
  },
  add(id) {
    this.load();
    this.save(this.ids.add(id));
  },
  clear() {
    this.save(new Set());
  },
  load() {
    try {
      this.ids = new Set((localStorage.getItem("heard") ?? "").split(" "));
    } catch {
      // The set in memory stands.
    }
  },
  save(ids) {
    this.ids = ids;
    try {
      localStorage.setItem("heard", [...ids].slice(-5000).join(" "));
    } catch {
      // Likewise.
    }
  },
};
