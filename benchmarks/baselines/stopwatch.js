// Times from the last key press to the first frame painted once the selector in `sessionStorage.awaited` matches.
// The press is kept in sessionStorage, so the time may span a page load.

addEventListener(
  "keydown",
  (event) => sessionStorage.setItem("pressed", performance.timeOrigin + event.timeStamp),
  true,
);

function finish() {
  sessionStorage.removeItem("awaited");
  requestAnimationFrame(() => {
    // A message posted from a frame callback runs once that frame has been painted.
    const channel = new MessageChannel();
    channel.port1.onmessage = () =>
      console.log(`took ${performance.timeOrigin + performance.now() - sessionStorage.pressed}`);
    channel.port2.postMessage(null);
  });
}

new MutationObserver(() => {
  if (sessionStorage.awaited && document.querySelector(sessionStorage.awaited)) finish();
}).observe(document, { subtree: true, childList: true });

window.shifted = 0;
new PerformanceObserver((list) => {
  for (const shift of list.getEntries()) if (!shift.hadRecentInput) window.shifted += shift.value;
}).observe({ type: "layout-shift", buffered: true });
