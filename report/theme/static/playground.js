// A cell that the reader edits and races. Every number and verdict comes from the package, in Python.
(() => {
  const make = (tag, properties, ...children) => {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  };
  const here = document.currentScript.src;
  const load = (name) =>
    new Promise((onload, onerror) => document.head.append(make("script", { src: new URL(name, here), onload, onerror })));
  const loadPython = () =>
    (window.pythonLoaded ??= Promise.all([
      ...["python.js", "driftbandits.js", "playground-python.js", "playground-chart.js"].map(load),
      (window.vegaLoaded ??= load("vega.js")),
    ]));
  // Texts and comments match too, so that a class in one is passed over.
  const CLASS = /"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|#.*|^class\s+(\p{XIDC}+)/gmu;
  const classes = (source) => [...source.matchAll(CLASS)].map((found) => found[1]).filter(Boolean);

  /** A text box over a copy of its lines, which gives it its height and its line numbers. */
  function editor(box, cell, key, onEdit) {
    const [lines, text] = box.children;
    // Through the browser's own editing, so that Undo works.
    const type = (words) => document.execCommand("insertText", false, words) || text.setRangeText(words);
    const lineSoFar = () => text.value.slice(0, text.selectionStart).split("\n").pop();
    const redraw = () => lines.replaceChildren(...text.value.split("\n").map((line) => make("div", {}, `${line} `)));
    const stored = (use) => {
      try {
        return use(localStorage);
      } catch {} // storage may be refused, or full
    };
    text.value = stored((all) => all.getItem(key)) ?? cell;
    redraw();
    text.oninput = () => {
      stored((all) => (text.value === cell ? all.removeItem(key) : all.setItem(key, text.value)));
      redraw();
      // After a long line, a browser would leave the start of the next one out of sight.
      if (lineSoFar().length < 24) box.parentNode.scrollLeft = 0;
      onEdit();
    };
    // Tab must leave the box, so Enter does the indenting.
    text.onkeydown = (event) => {
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
      const line = lineSoFar();
      event.preventDefault();
      type(`\n${line.match(/^ */)[0]}${/^[^#]*:\s*(#.*)?$/.test(line) ? "    " : ""}`);
    };
    return {
      source: () => text.value,
      markLine: (number) => [...lines.children].forEach((line, k) => line.classList.toggle("at-fault", k + 1 === number)),
      reset() {
        if (text.value === cell) return; // or Undo would have a step that does nothing
        text.focus({ preventScroll: true });
        text.select();
        type(cell);
        text.oninput();
      },
    };
  }

  function row([name, runs, regret, lead, verdict]) {
    const estimate = (text, words = "") => {
      const [mean, interval = ""] = text.split(/ (?=\[)/);
      const small = (content) => (content ? make("span", { className: "interval" }, ` ${content}`) : "");
      return make("td", {}, mean, small(interval), small(words));
    };
    return make("tr", {}, make("td", {}, name), make("td", {}, runs), estimate(regret), estimate(lead, verdict));
  }

  function playground(root) {
    const part = (name) => root.querySelector(`.playground-${name}`);
    const [run, stop, reset, save] = part("buttons").children;
    const [menus, challenge] = [[...root.querySelectorAll("select")], root.querySelector("input")];
    const [figure, notes] = [part("chart"), part("notes").lastChild];
    const built = JSON.parse(root.querySelector("script[type='application/json']").textContent);
    const entries = JSON.parse(built.entries);
    const entry = () =>
      entries.at(challenge?.checked ? -1 : menus.reduce((at, menu) => at * menu.length + menu.selectedIndex, 0));
    const code = editor(part("editor"), built.source, `playground ${location.pathname} ${built.policy}`, followCode);
    const name = () => classes(code.source()).at(-1);
    let python, chart, running; // `running` stands for the attempt whose answers are wanted
    let printing = false;
    let raced; // the code behind the results that are shown

    function say(text, verdict = "") {
      part("status").replaceChildren(verdict ? make("span", { className: `verdict ${verdict}` }, text) : text);
    }

    function followCode() {
      part("stale").hidden = [undefined, code.source()].includes(raced);
      const { command, size } = entry();
      const whole = command + (command.endsWith(":") ? (name() ?? built.policy) : "");
      part("command").replaceChildren(...whole.split(/(?<= )(?=--|&&)/).map((option) => make("span", {}, option)));
      part("size").textContent = size;
    }

    function showRows(rows, regrets = []) {
      root.querySelector("tbody").replaceChildren(...rows.map(row));
      root.dataset.regrets = JSON.stringify(regrets); // in full, since the table rounds them
    }

    function clear() {
      for (const each of [part("status"), part("error"), part("printed"), notes]) each.textContent = "";
      part("about").textContent = entry().about;
      raced = undefined;
      figure.hidden = true;
      code.markLine(0);
      showRows(entry().rows);
      followCode();
    }

    function end(text, verdict) {
      running = printing = false;
      if (document.activeElement === stop) run.focus();
      stop.disabled = true;
      say(text, verdict);
      return python?.finish();
    }

    function fail(message) {
      part("error").textContent = message;
      code.markLine(Number(message.match(/\n {2}\S+, line (\d+):.*$/)?.[1]));
      end("");
    }

    async function race() {
      const free = end("");
      const { heat, curves } = entry();
      let given = { heat, source: code.source(), file: built.file, name: name() ?? "" };
      const mine = (running = {});
      clear();
      const { source } = given;
      stop.disabled = false;
      say("Starting Python, which takes a few seconds…");
      part("status").scrollIntoView({ block: "nearest" }); // after Ctrl+Enter it may be far below
      try {
        await loadPython();
      } catch {
        window.pythonLoaded = null;
        return fail("Python did not load. The folder _static must be beside this page.");
      }
      python ??= new Python((text) => printing && part("printed").append(text));
      chart ??= new RegretChart(figure);
      await free;
      let answer = await python.start();
      for (let done = 0; running === mine && !answer.error && !answer.notes; done++) {
        if (!done) say(`Playing ${entry().rows[0][1]} runs…`);
        printing = true;
        answer = await python.play(given);
        given = null;
        if (running !== mine || answer.error) break;
        showRows(answer.rows, answer.regrets);
        raced = source;
        followCode();
        figure.hidden = false;
        if (!done) await chart.begin(answer.rows.map(([label]) => label), curves);
        await chart.draw(answer.curve);
      }
      if (running !== mine) return;
      if (answer.error) return fail(answer.error);
      notes.textContent = answer.notes.join(" ");
      const [met, words] = answer.mark || [];
      end(words ?? `Finished ${answer.regrets.length} runs.`, words && (met ? "holds" : "partly"));
    }

    run.onclick = race;
    stop.onclick = () => end("Stopped.");
    reset.onclick = () => {
      end("");
      code.reset();
      clear();
      reset.focus();
      say("The chapter's cell is back. Undo, in the editor, brings back yours.");
    };
    save.onclick = () => {
      // A contest would not know which of several classes to take.
      const choice = classes(code.source()).length > 1 ? `\n\n__all__ = ["${name()}"]\n` : "";
      const file = new Blob([code.source() + choice], { type: "text/x-python" });
      make("a", { href: URL.createObjectURL(file), download: built.file }).click();
    };
    part("settings").onchange = () => (end(""), clear());
    root.addEventListener("keydown", (event) => {
      event.stopPropagation(); // the theme's keys would turn the page
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.preventDefault(), race();
    });
    clear();
    root.hidden = false;
  }

  document.querySelectorAll(".playground[hidden]").forEach(playground);
})();
