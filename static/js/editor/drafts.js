// Unsaved text, kept in the browser under the page's address.
// The tab's own copy comes first, so two tabs do not trade texts; the other outlives the tab.

const STORES = ["sessionStorage", "localStorage"];
const key = () => `blankboard-draft:${location.pathname}${location.search}`;

/** The result from each store that works. A store may be switched off or full. */
function inEach(action) {
  return STORES.flatMap((name) => {
    try {
      return [action(window[name])];
    } catch {
      return [];
    }
  });
}

export const keptDraft = () => inEach((store) => JSON.parse(store.getItem(key()))).find(Boolean);

/** Whether the draft could be kept. */
export const keepDraft = (draft) => inEach((store) => store.setItem(key(), JSON.stringify(draft))).length > 0;

/** Forget this tab's draft, but not one that another tab has kept since. */
export function dropDraft() {
  const [own] = inEach((store) => store.getItem(key()));
  inEach((store) => store.getItem(key()) === own && store.removeItem(key()));
}
