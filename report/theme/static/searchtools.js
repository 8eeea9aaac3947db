// Replaces Sphinx's script of this name. Searches the passages that search.py lists in
// SEARCH_INDEX, and shows the chosen one on its page.
document.addEventListener("DOMContentLoaded", () => {
  const BATCH = 20;
  const EXCERPT = 220;
  const WEIGHTS = { heading: 8, prose: 3, row: 1, code: 0 };
  const LETTER = "[\\p{L}\\p{N}]";
  const asked = new URLSearchParams(location.search).get("q") ?? "";

  // Drops accents and typography but keeps the length, so that positions carry over.
  const plain = (text) =>
    text
      .replace(/[À-ž]/g, (letter) => letter.normalize("NFD")[0])
      .replace(/[‐-—−]/g, "-")
      .replace(/[‘’]/g, "'");

  const passages = SEARCH_INDEX.flatMap(([page, listed]) => {
    let title, section;
    return listed.map(([id, kind, text], k) => {
      if (kind === "heading") [title, section] = [title ?? text, text];
      const shown = kind === "heading" ? (listed[k + 1]?.[2] ?? "") : text;
      return { page, id, kind, shown, title, section: section ?? page, plain: plain(text) };
    });
  });

  const wordsOf = (query) =>
    plain(query)
      .split(/\s+/)
      .map((word) => word.replace(/^["“”'(]+|["“”'),.;:?!]+$/g, ""))
      .filter(Boolean);
  // Spelling varies: "subgaussian" finds "sub-Gaussian", and "normalized" finds "normalised".
  const literal = (word) =>
    word
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/(?<=[a-z]{3})-?(?=[a-z]{3})/gi, "-?")
      .replace(/(?<=[iy](?:-\?)?)[sz]/g, "[sz]");

  // A word matches the start of a word, and a number only itself. Capitals, as in BE, are a name
  // if the report spells anything so.
  function pattern(word) {
    const source = `(?<!${LETTER})${literal(word)}${/^\d+$/.test(word) ? "(?!\\d)" : ""}`;
    const exact = new RegExp(source, "gu");
    const name = /^[A-Z]{2,}$/.test(word) && passages.some((p) => p.plain.search(exact) >= 0);
    return name ? exact : new RegExp(source, "giu");
  }

  function find(words, patterns) {
    const phrase = new RegExp(`(?<!${LETTER})${words.map(literal).join("[ -]")}(?!${LETTER})`, "iu");
    const lead = words.length > 1 ? phrase : patterns[0]; // the excerpt for BE must not show "be"
    const score = (passage) => {
      const at = passage.plain.search(phrase);
      const inSection = phrase.test(plain(passage.section));
      return WEIGHTS[passage.kind] + 4 * (at >= 0) + 1.5 * (at === 0) + inSection;
    };
    const matches = (passage) => patterns.every((word) => passage.plain.search(word) >= 0);
    // A heading's result shows the passage under it, which then needs no result of its own.
    const covered = ({ kind }, above) => kind !== "heading" && above?.kind === "heading" && matches(above);
    return passages
      .filter((passage, k) => matches(passage) && !covered(passage, passages[k - 1]))
      .map((passage) => ({ ...passage, score: score(passage), at: passage.plain.search(lead) }))
      .sort((a, b) => b.score - a.score);
  }

  // A match may span several nodes, as in highlighted code.
  function highlight(element, patterns) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) {
      if (!walker.currentNode.parentElement.closest(".math, svg")) nodes.push(walker.currentNode);
    }
    const text = plain(nodes.map((node) => node.data).join(""));
    const lit = Array(text.length).fill("-");
    for (const match of patterns.flatMap((word) => [...text.matchAll(word)])) {
      lit.fill("x", match.index, match.index + match[0].length);
    }
    for (const node of nodes) {
      for (const run of [...lit.splice(0, node.length).join("").matchAll(/x+/g)].reverse()) {
        const range = new Range();
        range.setStart(node, run.index);
        range.setEnd(node, run.index + run[0].length);
        range.surroundContents(make("mark", { className: "search-word" }));
      }
    }
  }

  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  function excerpt(text, at) {
    const start = text.length > EXCERPT && at > 70 ? text.lastIndexOf(" ", at - 60) + 1 : 0;
    const end = text.indexOf(" ", Math.max(start + EXCERPT, at));
    return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
  }

  function result(hit, query, patterns) {
    const href = `${hit.page}?${new URLSearchParams({ q: query })}#${hit.id}`;
    const link = make("a", { href }, hit.section);
    const at = hit.kind === "heading" ? 0 : hit.at >= 0 ? hit.at : hit.plain.search(patterns[0]);
    const words = make("p", { className: hit.kind }, excerpt(hit.shown, at));
    for (const element of [link, words]) highlight(element, patterns);
    const chapter = hit.title === hit.section ? "" : (hit.title ?? "");
    return make("li", {}, link, make("small", {}, chapter), words);
  }

  function searchFrom(input, panel) {
    const status = make("p", { role: "status" });
    const list = make("ol");
    const more = make("button", { type: "button", hidden: true }, "Show more");
    panel.classList.add("search-panel");
    panel.append(status, list, more);

    function update() {
      const query = input.value.trim();
      const words = wordsOf(query);
      const patterns = words.map(pattern);
      const hits = words.length ? find(words, patterns) : [];
      const count = hits.length === 1 ? "1 result" : `${hits.length} results`;
      status.textContent = !query
        ? "Type a word, a name such as RBAE, or the start of one."
        : hits.length
          ? `${count} for “${query}”.`
          : `No passage has “${query}”. Try fewer or shorter words.`;
      const extend = () => {
        const items = hits.splice(0, BATCH).map((hit) => result(hit, query, patterns));
        list.append(...items);
        more.hidden = !hits.length;
        return items;
      };
      more.onclick = () => extend()[0].querySelector("a").focus();
      list.replaceChildren();
      extend();
    }

    panel.parentElement.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      const stops = [input, ...list.querySelectorAll("a"), more];
      stops[stops.indexOf(document.activeElement) + step]?.focus();
      event.preventDefault();
    });
    list.addEventListener("click", (event) => {
      const link = event.target.closest("a");
      if (!link || event.ctrlKey || event.metaKey) return;
      panel.closest("dialog")?.close();
      // A link that differs only in its fragment loads no page.
      if (link.pathname + link.search === location.pathname + location.search) setTimeout(land);
    });
    input.addEventListener("input", update);
    input.value = asked;
    update();
  }

  function land() {
    const passage = document.getElementById(location.hash.slice(1));
    if (!asked || !passage) return;
    for (let fold = passage; (fold = fold.parentElement.closest("details")); ) fold.open = true;
    document.querySelector(".search-passage")?.classList.remove("search-passage");
    passage.classList.add("search-passage");
    if (!passage.querySelector("mark")) highlight(passage, wordsOf(asked).map(pattern));
    if (!passage.hasAttribute("tabindex")) passage.tabIndex = -1;
    passage.focus({ preventScroll: true });

    // Maths, fonts and figures move the passage as they arrive: follow it until the reader acts.
    const follow = new ResizeObserver(() => {
      passage.scrollIntoView({ block: "start", behavior: "instant" });
      passage.querySelector("mark")?.scrollIntoView({ block: "nearest", behavior: "instant" });
    });
    follow.observe(passage.closest("article") ?? document.body);
    for (const action of ["wheel", "pointerdown", "keydown"]) {
      addEventListener(action, () => follow.disconnect(), { once: true, capture: true });
    }
  }

  const page = document.querySelector(".bd-search-container");
  const box = page ?? document.getElementById("pst-search-dialog");
  const input = box.querySelector("input");
  searchFrom(input, box.querySelector("#search-results") ?? box.appendChild(make("div")));
  if (page) {
    // Keep the query in the address, so that Back returns to these results.
    const address = () => `?${new URLSearchParams({ q: input.value })}`;
    input.addEventListener("input", () => history.replaceState(null, "", address()));
  } else {
    input.addEventListener("focus", () => input.select());
    if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") land();
  }
});
