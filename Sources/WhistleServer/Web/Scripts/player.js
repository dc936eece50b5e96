// The waveform player: seeking, looping, and slow playback at the same pitch.
import { claimSound, heard } from "./clips.js";
import { clock, showPlaying } from "./dom.js";

/** `source` is audio that has been fetched ahead. Returns a function that plays or pauses. */
export function enhancePlayer(player, source) {
  const find = (selector) => player.querySelector(selector);
  const [audio, slider, play, alert] = ["audio", "input", "[data-play]", ".alert"].map(find);
  const seconds = Number(player.dataset.seconds);
  if (source) audio.src = source;

  function draw() {
    const time = Math.min(audio.currentTime, seconds);
    player.style.setProperty("--position", `${(100 * time) / seconds}%`);
    slider.value = time;
    find("[data-clock]").textContent = clock(audio.ended ? Math.round(seconds) : time);
  }

  function follow() {
    draw();
    if (!audio.paused) requestAnimationFrame(follow);
  }

  function seek(time) {
    audio.currentTime = Math.min(Math.max(0, time), seconds);
    // Only here, so that a screen reader does not read out every second of playing.
    slider.setAttribute("aria-valuetext", clock(audio.currentTime));
    draw();
  }

  function toggle() {
    if (!audio.paused) return audio.pause();
    alert.textContent = "";
    if (audio.error) audio.load();
    audio.play().catch((error) => {
      // The other two are a pause that came first, and a browser that wants a tap.
      if (["AbortError", "NotAllowedError"].includes(error.name)) return;
      showPlaying(play, false);
      alert.textContent = "It could not be played. Check your connection, and try again.";
    });
  }

  function offer(button, apply) {
    button.onclick = () => {
      const isOn = button.getAttribute("aria-pressed") !== "true";
      button.setAttribute("aria-pressed", isOn);
      apply(isOn);
    };
  }

  audio.onplay = () => {
    claimSound(audio, () => audio.pause());
    showPlaying(play, true);
    follow();
  };
  audio.onplaying = () => heard.add(player.dataset.player);
  audio.onpause = () => showPlaying(play, false);
  play.onclick = toggle;
  slider.oninput = () => seek(Number(slider.value));
  slider.onfocus = () => slider.setAttribute("aria-valuetext", clock(audio.currentTime));
  slider.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!direction || event.altKey) return;
    event.preventDefault();
    seek(audio.currentTime + direction * Math.max(1, seconds / 50));
  };
  offer(find("[data-loop]"), (isOn) => (audio.loop = isOn));
  offer(find("[data-slow]"), (isOn) => (audio.playbackRate = audio.defaultPlaybackRate = isOn ? 0.6 : 1));
  return toggle;
}
