// <count-down data-limit data-elapsed>: counts down to the limit, signals, and then counts the overtime.
// The server says how much time has gone, so a device whose own clock is wrong still shows the right time.

export function clock(seconds) {
  const two = (number) => String(number).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`}:${two(seconds % 60)}`;
}

function chime() {
  const audio = new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: 660 });
  const volume = new GainNode(audio, { gain: 0.15 });
  volume.gain.setTargetAtTime(0, 0.05, 0.25);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  setTimeout(() => audio.close(), 1500);
}

class CountDown extends HTMLElement {
  #zero;
  #timeout;
  #hadTimeLeft = false;

  connectedCallback() {
    this.set(Number(this.dataset.elapsed));
  }

  disconnectedCallback() {
    clearTimeout(this.#timeout);
  }

  /** Seconds gone. Date.now, unlike performance.now, keeps counting while a device sleeps. */
  get elapsed() {
    return "stopped" in this.dataset ? Number(this.dataset.elapsed) : Math.max(Date.now() - this.#zero, 0) / 1000;
  }

  set(elapsed) {
    this.#zero = Date.now() - elapsed * 1000;
    this.#tick();
  }

  stop(elapsed = this.elapsed) {
    Object.assign(this.dataset, { elapsed, stopped: "" });
    this.#tick();
  }

  #tick() {
    clearTimeout(this.#timeout);
    const limit = Number(this.dataset.limit);
    const gone = Math.floor(this.elapsed);
    const isStopped = "stopped" in this.dataset;
    const isOver = gone > limit;
    let words = [clock(Math.max(limit - gone, 0)), `left of ${clock(limit)}`];
    if (isOver) words = [clock(gone), `over time by ${clock(gone - limit)}`];
    else if (isStopped) words = [clock(gone), `of ${clock(limit)}, in time`];
    [this.querySelector("b").textContent, this.querySelector("small").textContent] = words;
    this.toggleAttribute("data-over", isOver);
    this.style.setProperty("--spent", Math.min(gone / limit, 1));
    if (isStopped) return;

    if (this.#hadTimeLeft && gone >= limit) this.#signal();
    this.#hadTimeLeft = gone < limit;
    this.#timeout = setTimeout(() => this.#tick(), 1000 - ((this.elapsed * 1000) % 1000));
  }

  #signal() {
    if ("chime" in this.dataset) chime();
    const alert = Object.assign(document.createElement("span"), { className: "unseen", role: "alert" });
    alert.textContent = "Time is up.";
    this.append(alert);
  }
}

customElements.define("count-down", CountDown);
