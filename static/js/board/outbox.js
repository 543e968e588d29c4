// Holds work in the browser until the server has it. Any of the learner's pages that loads this sends what is left.
import { showTrouble } from "../requests.js";

const { learner } = document.querySelector("[data-learner]").dataset;
const SHELF = `blankboard:${document.documentElement.dataset.root}:${learner}:`;
const BATCH_CHARS = 60_000; // a request that outlives its page may carry 64 KB
const RETRY_MS = 2000;

/** Tells of `delayed` (with the cause, or "" once all is sent), `refused` and `late` (with the parcel). */
export const outbox = new EventTarget();
const tell = (type, detail) => outbox.dispatchEvent(new CustomEvent(type, { detail }));

const waiting = new Map(); // key → { url, body, json }
let isSending = false;
let isOnlyInMemory = false;
let oneByOne = false;
let hasAskedToSignIn = false;
let timeout;

// Storage may be full or switched off. The work then waits in memory, and leaving the page asks first.
function shelve(use) {
  try {
    use(localStorage);
  } catch {
    isOnlyInMemory = true;
  }
}

/** Queue `body` for `url`, in place of any earlier one with its id. */
export function send(url, body, delay = 0) {
  const key = `${SHELF}${url}#${body.id}`;
  const json = JSON.stringify({ url, body });
  waiting.set(key, { url, body, json });
  shelve((shelf) => shelf.setItem(key, json));
  flushIn(delay);
}

export const unsent = (url) => [...waiting.values()].filter((each) => each.url === url).map((each) => each.body);

function flushIn(delay) {
  timeout ??= setTimeout(flush, delay);
}

function nextBatch() {
  const [{ url }] = waiting.values();
  const batch = [];
  let chars = 0;
  for (const [key, parcel] of waiting) {
    if (parcel.url !== url) continue;
    chars += parcel.json.length;
    if (batch.length && (oneByOne || chars > BATCH_CHARS || !url.endsWith("/ink"))) break;
    batch.push([key, parcel]);
  }
  return batch;
}

function post(batch, options) {
  const parcels = batch.map(([, parcel]) => parcel.body);
  const [[, { url }]] = batch;
  const body = JSON.stringify(url.endsWith("/ink") ? parcels : parcels[0]);
  const headers = { "Content-Type": "application/json" };
  return fetch(`${url}?learner=${learner}`, { method: "POST", headers, body, ...options });
}

function forget(batch) {
  for (const [key, parcel] of batch) {
    if (waiting.get(key) === parcel) waiting.delete(key);
    shelve((shelf) => shelf.getItem(key) === parcel.json && shelf.removeItem(key));
  }
}

/** Resolves to why the batch has to wait, if it does. Only Blankboard's own word lets work go, never a proxy's. */
async function deliver(batch) {
  const [[, parcel]] = batch;
  const reply = await post(batch, { signal: AbortSignal.timeout(20_000) });
  if (reply.ok) {
    const { receipt } = await reply.json();
    if (!receipt) throw new Error("Not a receipt");
    forget(batch);
    if (receipt === "late") tell("late", parcel);
    return "";
  }
  if (!reply.headers.get("Content-Type")?.startsWith("text/plain")) throw new Error("Not from Blankboard");
  const message = await reply.text();
  if (reply.status === 401 && !hasAskedToSignIn) {
    hasAskedToSignIn = true;
    showTrouble(message, flush);
  }
  if (reply.status !== 413 && reply.status !== 422) return message;
  if (batch.length > 1) {
    oneByOne = true;
  } else {
    forget(batch);
    tell("refused", parcel);
    showTrouble(message);
  }
  return "";
}

async function flush() {
  clearTimeout(timeout);
  timeout = undefined;
  if (isSending || !waiting.size) return;
  isSending = true;
  const cause = await deliver(nextBatch()).catch(() => "Blankboard cannot be reached.");
  isSending = false;
  const comfort = isOnlyInMemory ? "Keep this page open until your work is sent." : "Your work is kept on this device.";
  tell("delayed", cause && `${cause} ${comfort} Retrying…`);
  if (waiting.size) flushIn(cause ? RETRY_MS : 0);
  else oneByOne = isOnlyInMemory = hasAskedToSignIn = false;
}

shelve((shelf) => {
  for (const [key, json] of Object.entries(shelf)) {
    if (key.startsWith(SHELF)) waiting.set(key, { ...JSON.parse(json), json });
  }
});
flushIn(0);

addEventListener("online", flush);
addEventListener("pagehide", () => waiting.size && post(nextBatch(), { keepalive: true }).catch(() => {}));
addEventListener("beforeunload", (event) => isOnlyInMemory && waiting.size && event.preventDefault());
