// <voice-recorder>: records a spoken answer to listen back to. Nothing leaves the browser.

class VoiceRecorder extends HTMLElement {
  #recorder = null;

  connectedCallback() {
    // A page on plain HTTP gets no microphone.
    this.hidden = !navigator.mediaDevices || !window.MediaRecorder;
    this.querySelector("button").onclick = () => (this.#recorder ? this.stop() : this.#start());
  }

  disconnectedCallback() {
    this.stop();
  }

  stop() {
    this.#recorder?.stop();
    for (const track of this.#recorder?.stream.getTracks() ?? []) track.stop();
    this.#recorder = null;
  }

  async #start() {
    const [button, audio, note] = this.children;
    button.disabled = true;
    try {
      this.#recorder = new MediaRecorder(await navigator.mediaDevices.getUserMedia({ audio: true }));
    } catch {
      note.textContent = "The browser gave no microphone. Answer aloud without one.";
      return;
    } finally {
      button.disabled = false;
    }
    this.#recorder.ondataavailable = ({ data }) => {
      URL.revokeObjectURL(audio.src);
      Object.assign(audio, { src: URL.createObjectURL(data), hidden: false });
      button.textContent = "Record again";
    };
    this.#recorder.start();
    button.textContent = "Stop recording";
    if (!this.isConnected) this.stop();
  }
}

customElements.define("voice-recorder", VoiceRecorder);

// Uncovering the strong answer ends the minute.
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (!target.matches(".uncover")) return;
    document.querySelector(".speaking voice-recorder")?.stop();
    document.querySelector(".speaking count-down")?.stop();
  },
  { capture: true },
);
