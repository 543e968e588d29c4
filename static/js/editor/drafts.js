// Unsaved text, kept in the browser under the page's address.
// A tab holds its own draft, so two tabs do not trade texts. A shared list holds every tab's, and outlives them.

const key = () => `blankboard-draft:${location.pathname}${location.search}`;

/** A store may be switched off or full. */
function ifStored(action) {
  try {
    return action();
  } catch {
    return false;
  }
}

const own = () => sessionStorage.getItem(key());
const listed = () => JSON.parse(localStorage.getItem(key())) ?? [];

/** Put `drafts` in the place of this tab's. */
function relist(...drafts) {
  const all = [...new Set([...listed().filter((each) => each !== own()), ...drafts])];
  if (all.length) localStorage.setItem(key(), JSON.stringify(all));
  else localStorage.removeItem(key());
}

export const keptDraft = () => ifStored(() => JSON.parse(own() ?? listed().at(-1) ?? null));

/** Whether the draft could be kept. */
export const keepDraft = (draft) =>
  ifStored(() => {
    relist(JSON.stringify(draft));
    sessionStorage.setItem(key(), JSON.stringify(draft));
    return true;
  });

export const dropDraft = () =>
  ifStored(() => {
    relist();
    sessionStorage.removeItem(key());
  });

// A second tab starts from this one's draft, and then replaces it in the list.
addEventListener("storage", () => ifStored(() => own() && !listed().includes(own()) && relist(own())));
