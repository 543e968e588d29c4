// Work on paper: a large clock while it runs, and photos afterwards.
import { owed, showTrouble } from "../requests.js";

const MAX_BYTES = 25 * 1024 * 1024;
const UNREACHABLE = "Blankboard cannot be reached, so the photos have not changed.";

export function photoLink(url, { id, width, height }, index) {
  const href = `${url}/photos/${id}`;
  const link = Object.assign(document.createElement("a"), { href, target: "_blank" });
  link.append(Object.assign(new Image(width, height), { loading: "lazy", src: href, alt: `Photo ${index + 1}` }));
  return link;
}

function mirror(clock, large) {
  const copy = () => {
    for (const part of ["b", "small"]) large.querySelector(part).textContent = clock.querySelector(part).textContent;
    large.toggleAttribute("data-over", clock.hasAttribute("data-over"));
    large.style.cssText = clock.style.cssText;
  };
  new MutationObserver(copy).observe(clock, { childList: true, subtree: true });
  copy();
}

export class Paper {
  #board;
  #uploads = 0;

  constructor(board) {
    this.#board = board;
    const large = board.find(".large-clock");
    if (large) mirror(document.getElementById("clock"), large);
    addEventListener("beforeunload", (event) => this.#uploads && event.preventDefault());
    for (const input of board.all("[type=file]")) {
      input.previousElementSibling.addEventListener("click", () => input.click());
      input.addEventListener("change", () => {
        this.#upload([...input.files]);
        input.value = "";
      });
    }
  }

  load(photos) {
    const items = photos.map((photo, index) => {
      const item = this.#board.find(".paper template").content.firstElementChild.cloneNode(true);
      item.prepend(photoLink(this.#board.url, photo, index));
      item.querySelector("summary").append(` photo ${index + 1}`);
      const remove = () => this.#change(`/${photo.id}/remove`, null, remove);
      item.querySelector("button").addEventListener("click", remove);
      return item;
    });
    this.#board.find(".photos").replaceChildren(...items);
    this.#board.mark("paper", photos.length > 0);
  }

  async #upload(files) {
    const progress = this.#board.find(".photo-progress");
    owed.delete(files);
    this.#uploads += 1;
    for (const [index, file] of files.entries()) {
      const rest = files.slice(index);
      const again = () => this.#upload(rest);
      progress.textContent = `Adding ${file.name}…`;
      if (file.size > MAX_BYTES) showTrouble(`${file.name}: This file is over the limit of 25 MB for a photo.`);
      else if (!(await this.#change("", file, again))) {
        owed.set(rest, again);
        break;
      }
    }
    this.#uploads -= 1;
    progress.textContent = "";
  }

  /** Resolves to false if the server gave no verdict, in which case Retry is on offer. */
  async #change(path, file, again) {
    const reply = await fetch(`${this.#board.url}/photos${path}`, { method: "POST", body: file }).catch(() => null);
    if (reply?.ok) {
      this.load(await reply.json());
      return true;
    }
    let message = reply?.status === 413 ? "A proxy in front of Blankboard refused a file of this size." : UNREACHABLE;
    if (reply?.headers.get("Content-Type")?.startsWith("text/plain")) message = await reply.text();
    const isRefused = [404, 413, 422].includes(reply?.status);
    showTrouble(file ? `${file.name}: ${message}` : message, isRefused ? null : again);
    return isRefused;
  }
}
