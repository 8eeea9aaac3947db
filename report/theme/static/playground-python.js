// The page's side of the worker in which Python runs. playground.js loads it at the first Run.
window.Python = class {
  static GRACE = 1000; // ms for a run to end by itself, which spares a new start
  #worker;
  #started;
  #asked;
  #answer;

  constructor(onPrint) {
    this.onPrint = onPrint;
  }

  /** Resolves to an answer, which may hold an `error`. */
  start() {
    if (!this.#worker) {
      this.#worker = new Worker(`data:text/javascript;base64,${pythonFiles["worker.js"]}`, { type: "module" });
      this.#worker.onmessage = ({ data }) => ("printed" in data ? this.onPrint(data.printed) : this.#take(data));
      this.#worker.onerror = () => this.#take({ error: "This browser cannot start Python.", broken: true });
      this.#started = this.#send({ files: pythonFiles });
    }
    return this.#started;
  }

  /** One run: the first of this attempt, or else the next. */
  play(attempt) {
    return (this.#asked = this.#send({ attempt }));
  }

  /** Nothing else can end an endless loop, so a slow worker is replaced. */
  async finish() {
    const late = new Promise((resolve) => setTimeout(resolve, Python.GRACE, "late"));
    if ((await Promise.race([this.#asked, late])) === "late") {
      this.#take({ broken: true });
      this.start();
    }
  }

  #send(message) {
    this.#worker.postMessage(message);
    return new Promise((resolve) => (this.#answer = resolve));
  }

  #take(answer) {
    if (answer.broken) {
      this.#worker.terminate();
      this.#worker = null;
    }
    this.#answer(answer);
  }
};
