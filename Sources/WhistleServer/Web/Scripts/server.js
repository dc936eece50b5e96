// Talking to the server. Every failure is an Error whose message can be shown, with the server's `code` if it gave one.
import { onSite } from "./site.js";

export function failure(body) {
  const problem = body?.error;
  if (!problem) return new Error("The server could not be reached. Check your connection, and try again.");
  // A hint that suggests a command is no help here.
  const hint = problem.command ? "" : problem.hint;
  return Object.assign(new Error(`${problem.message} ${hint}`), { code: problem.code });
}

async function send(address, options = {}) {
  const reply = await fetch(address, { ...options, headers: { Accept: "application/json" } }).catch((error) => {
    throw error.name === "AbortError" ? error : failure();
  });
  if (!reply.ok) throw failure(await reply.json().catch(() => null));
  return reply;
}

export async function fetchJSON(address, options) {
  return (await send(address, options)).json();
}

export async function fetchPage(address) {
  return new DOMParser().parseFromString(await (await send(address)).text(), "text/html");
}

/** Resolves to the place that the form would have gone. */
export async function post(action, fields) {
  return (await fetchJSON(action, { method: "POST", body: new URLSearchParams(fields) })).location;
}

// If the reply to a sign-up is lost, sending this again gets the same account.
const signUpAttempt = crypto.getRandomValues(new Uint32Array(8)).join("-");

/** Gives a newcomer their account first, so that a failure afterwards cannot lose them their nickname. */
export async function signUpIfNew(form) {
  const nickname = form.elements.nickname;
  if (!nickname) return;
  const body = new URLSearchParams({ nickname: nickname.value, attempt: signUpAttempt });
  const { account } = await fetchJSON(onSite("/signup"), { method: "POST", body }).catch((error) => {
    nickname.focus();
    throw error;
  });
  document.body.dataset.account = account;
  if (document.activeElement === nickname) form.querySelector(".primary").focus();
  for (const field of document.querySelectorAll("[data-nickname]")) field.remove();
  document.dispatchEvent(new Event("signedup"));
}

/** Calls back on each change, and whenever it connects, since changes may have been missed. Returns how to stop. */
export function listen(query, onChange, onBreak) {
  let source, timer;
  const open = () => {
    source = new EventSource(onSite(`/api/v1/events?${new URLSearchParams(query)}`));
    source.onopen = () => onChange(null);
    source.onmessage = (event) => onChange(JSON.parse(event.data));
    // A browser tries again by itself after a lost connection, but not after a proxy's error.
    source.onerror = () => {
      onBreak?.();
      if (source.readyState === EventSource.CLOSED) timer = setTimeout(open, 10000);
    };
  };
  open();
  return () => {
    clearTimeout(timer);
    source.close();
  };
}

/** Browsers allow six connections to a site, so a tab that is out of sight gives its stream up. */
export function listenWhileVisible(query, onChange, onBreak) {
  let stop;
  const update = () => {
    stop?.();
    stop = document.hidden ? null : listen(query, onChange, onBreak);
  };
  document.addEventListener("visibilitychange", update);
  update();
}

/** Wraps work so that calls made while it runs become one more run, and a slow reply never overwrites a newer one. */
export function oneAtATime(work) {
  let [running, isWanted] = [null, false];
  const run = async () => {
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      running = null;
    }
  };
  return () => {
    isWanted = true;
    return (running ??= run());
  };
}
