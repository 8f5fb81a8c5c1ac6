// Keep the view current: follow the server's events, and look again now and then.
import { refresh } from "./address.js";
import { session } from "./session.js";

const SETTLE_MS = 400;
const RECONNECT_MS = 3000;
// Not every change is an edge's: a half of the consent, a failed scan, a new team.
const LOOK_AGAIN_MS = 60000;

let stream = null;
let timer = null;
let isOffline = false;

export function refreshSoon(delay = SETTLE_MS) {
  timer ??= setTimeout(() => {
    timer = null;
    if (isBusy()) refreshSoon();
    else if (session.me && !document.hidden) refresh();
  }, delay);
}

// Browsers allow six connections to a server, so hidden tabs give theirs up.
export function follow() {
  if (stream || document.hidden) return;
  stream = new EventSource(`api/v1/events?after=${session.eventNumber}`);
  for (const name of ["edge.changed", "edges"]) stream.addEventListener(name, () => refreshSoon());
  stream.addEventListener("open", () => setOffline(false));
  stream.addEventListener("error", keepTrying);
}

export function unfollow() {
  stream?.close();
  stream = null;
}

export function keepTrying() {
  setOffline(true);
  unfollow();
  refreshSoon(RECONNECT_MS);
}

export const offline = () => isOffline;

function setOffline(value) {
  isOffline = value;
  document.getElementById("offline")?.toggleAttribute("hidden", !value);
}

// Drawing again would take away what is being typed, chosen or dragged.
export function isBusy() {
  const field = document.activeElement;
  const isTyping = field?.matches("main input") && field.value !== field.defaultValue;
  return (
    isTyping ||
    document.querySelector('dialog[open], .picture:active, main [aria-expanded="true"]') !== null
  );
}

document.addEventListener("visibilitychange", () =>
  document.hidden ? unfollow() : refreshSoon(0),
);
setInterval(refreshSoon, LOOK_AGAIN_MS);
