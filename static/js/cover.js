// The formula sheet's cover mode: the keys follow the block in hand, and a tick moves on to the next.

const blocks = [...document.querySelectorAll(".covered")];

function take(current) {
  for (const control of document.querySelectorAll("[data-key-when-current]")) {
    if (current?.contains(control)) control.dataset.key = control.dataset.keyWhenCurrent;
    else delete control.dataset.key;
  }
}

for (const [place, block] of blocks.entries()) {
  block.querySelector(".uncover").addEventListener("toggle", ({ target }) => target.open && take(block));
  block.querySelector("form").addEventListener("htmx:after:swap", () => {
    const next = blocks[place + 1];
    block.querySelector(".uncover").open = false;
    take(next);
    next?.querySelector("summary").focus({ preventScroll: true });
    next?.scrollIntoView({ block: "start" });
  });
}
take(blocks[0]);
