// Decides what each pointer on the board means: a stroke, a scroll, or a palm.

const ERASER_END = 32;
const PALM_MS = 400; // a touch this soon after the pen is the hand that holds it

/**
 * `begin(event, erases)` starts a gesture, and returns its { move(events), end(), cancel() }, or nothing.
 * Once a pen has been seen a finger stops drawing, unless `fingerButton` is pressed. Returns a way to end the gesture.
 */
export function followPointers(element, fingerButton, begin) {
  const fingers = new Map(); // pointer id → its last clientY
  let active = null; // { id, type, gesture }
  let penSeenAt = -Infinity;

  function finish(how = "end") {
    const { gesture } = active ?? {};
    active = null;
    gesture?.[how]();
  }

  function start(event) {
    const gesture = begin(event, Boolean(event.buttons & ERASER_END));
    if (!gesture) return;
    active = { id: event.pointerId, type: event.pointerType, gesture };
    if (event.isTrusted) element.setPointerCapture(event.pointerId);
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.target === element) return; // its scroll bar
    if (event.pointerType === "touch") {
      if ((active && active.type !== "touch") || event.timeStamp - penSeenAt < PALM_MS) return;
      fingers.set(event.pointerId, event.clientY);
      if (fingers.size > 1) finish("cancel");
      else if (fingerButton.hidden || fingerButton.ariaPressed === "true") start(event);
      return;
    }
    if (event.button !== 0 && !(event.buttons & ERASER_END)) return;
    if (event.pointerType === "pen") fingerButton.hidden = false;
    // The palm often lands first.
    finish(active?.type === "touch" ? "cancel" : "end");
    fingers.clear();
    start(event);
  });

  element.addEventListener("pointermove", (event) => {
    if (event.pointerType === "pen") penSeenAt = event.timeStamp;
    if (event.pointerId === active?.id) {
      const coalesced = event.getCoalescedEvents?.(); // only in a secure context
      active.gesture.move(coalesced?.length ? coalesced : [event]);
    }
    if (!fingers.has(event.pointerId)) return;
    if (fingers.size > 1) element.scrollTop += (fingers.get(event.pointerId) - event.clientY) / fingers.size;
    fingers.set(event.pointerId, event.clientY);
  });

  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, (event) => {
      if (event.pointerType === "pen") penSeenAt = event.timeStamp;
      fingers.delete(event.pointerId);
      // A system cancels a touch that it takes for a palm.
      if (event.pointerId === active?.id)
        finish(type === "pointercancel" && active.type === "touch" ? "cancel" : "end");
    });
  }

  // A long press opens a menu, and on an iPad a quick second stroke selects text or starts handwriting recognition.
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener("touchmove", (event) => event.cancelable && event.preventDefault(), { passive: false });
  fingerButton.addEventListener("click", () => {
    fingerButton.ariaPressed = fingerButton.ariaPressed !== "true";
  });
  return finish;
}
