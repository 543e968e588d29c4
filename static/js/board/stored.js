// An attempt's work as it stands: what the server has, and what this browser has yet to send.
import { unsent } from "./outbox.js";

// `crypto.randomUUID` would need a secure context.
export const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(2)), (n) => n.toString(36)).join("");

async function fetchWork(url) {
  for (;;) {
    const work = await fetch(`${url}/work`)
      .then((reply) => reply.json())
      .catch(() => null);
    if (work?.ink) return work;
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
}

export async function loadWork(url) {
  // Read first: whatever leaves the outbox during the request may be missing from its reply.
  const [ink, drafts] = [unsent(`${url}/ink`), unsent(`${url}/typed`)];
  const work = await fetchWork(url);
  return { ink: [...work.ink, ...ink], drafts: latest([...work.drafts, ...drafts]), photos: work.photos };
}

function latest(drafts) {
  const takenOver = drafts.flatMap(({ layer, replaces = {} }) =>
    Object.entries(replaces).map(([id, at]) => ({ id, layer, at, text: "" })),
  );
  const inOrder = [...drafts, ...takenOver].sort((a, b) => a.at - b.at || b.text.length - a.text.length);
  return [...new Map(inOrder.map((draft) => [draft.id + draft.layer, draft])).values()].filter((draft) => draft.text);
}

/** Drafts from two tabs or devices follow one another, with a rule between them. */
export const joined = (texts) => texts.filter(Boolean).join("\n\n---\n\n");

export const textOf = (drafts, layer) => joined(drafts.filter((each) => each.layer === layer).map((each) => each.text));
