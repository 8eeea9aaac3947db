// Rules that browser.py runs inside a page. Each returns a list of faults.
window.rules = (() => {
  const article = document.querySelector("article");
  const css = getComputedStyle;
  const shown = (selector, root = article) =>
    [...root.querySelectorAll(selector)].filter((node) => node.checkVisibility({ visibilityProperty: true }));
  const name = (node) => {
    const before = node.closest(".pst-scrollable-table-container")?.previousElementSibling;
    const text = (node.alt ?? node.textContent).trim().replace(/\s+/g, " ").slice(0, 40);
    return `${node.localName} ${before?.id || JSON.stringify(text)}`;
  };
  const lightness = (colour) => {
    const [red, green, blue, opacity = 1] = colour.match(/[\d.]+/g).map(Number);
    return 1 - opacity + (opacity * (0.21 * red + 0.72 * green + 0.07 * blue)) / 255;
  };
  const scrolls = (node) => /auto|scroll/.test(css(node).overflowX) && node.scrollWidth > node.clientWidth + 1;

  function scroller(box) {
    const faults = [];
    if (css(box).backgroundImage === "none") faults.push("no sign of more");
    if (box.tabIndex < 0) faults.push("the keyboard cannot scroll");
    const rowName = box.querySelector("tbody tr > *");
    if (rowName) {
      box.scrollLeft = box.scrollWidth;
      const [cell, frame] = [rowName, box].map((node) => node.getBoundingClientRect());
      if (cell.left < frame.left - 1) faults.push("row names scroll away");
      if (cell.width > 0.6 * frame.width) faults.push("row names cover the table");
      box.scrollLeft = 0;
    }
    return faults;
  }

  return {
    /** Wait until the page has answered a change of size. */
    settle: () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),

    /** From a folder, a browser shows a notebook as raw text. */
    rawLinks: () => shown("a[href$='.ipynb']").map((link) => `opens as raw text: ${name(link)}`),

    clipping(mayScroll) {
      const column = article.getBoundingClientRect();
      const boxes = shown(":not(pre *, svg *, mjx-math *, mjx-assistive-mml, mjx-assistive-mml *, .headerlink)");
      const scrollers = boxes.filter(scrolls);
      return boxes.flatMap((node) => {
        const [style, edges] = [css(node), node.getBoundingClientRect()];
        const faults = [];
        if (edges.width <= 1) return []; // for screen readers only
        const wider = node.scrollWidth > node.clientWidth + 2;
        if (scrollers.includes(node)) faults.push(...(mayScroll ? scroller(node) : ["too wide"]));
        else if (wider && (style.overflowX !== "visible" || node.matches("td, th"))) faults.push("cut off");
        if (style.overflowY === "hidden" && node.scrollHeight > node.clientHeight + 2) faults.push("cut off");
        const outside = edges.right > column.right + 1 || edges.left < column.left - 1;
        if (outside && !scrollers.some((box) => box.contains(node))) faults.push("outside the column");
        return faults.map((fault) => `${fault}: ${name(node)}`);
      });
    },

    /** Code in a box, such as a note, has less room and may wrap. */
    codeWidth(characters) {
      const pen = document.createElement("canvas").getContext("2d");
      const narrow = shown(".cell_input pre").filter((pre) => {
        const { fontSize, fontFamily, paddingLeft, paddingRight } = css(pre);
        pen.font = `${fontSize} ${fontFamily}`;
        const room = pre.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
        return pen.measureText("m".repeat(characters)).width > room;
      });
      return narrow.length ? [`${characters} characters of code do not fit`] : [];
    },

    isDark: () => lightness(css(document.body).backgroundColor) < 0.5,

    paper() {
      const folded = [...article.querySelectorAll(".tag_solution :is(pre, .cell_output), .tag_referee .cell_output, .dropdown p")];
      const invites = (node) => (node.closest(".figure-caption") ? /\b(Drag|Move|Tap)\b/ : /\bDrag\b|\bMove (the|a|each) slider/);
      const pale = shown("p, h1, h2, pre, pre span").filter((node) => lightness(css(node).color) > 0.45);
      return [
        ...(folded.every((node) => node.checkVisibility()) ? [] : ["a solution or a fold is hidden"]),
        ...(shown(":is(.tag_hide-input:not(.tag_solution), .tag_referee) .cell_input").length ? ["folded code is shown"] : []),
        ...shown("p").filter((node) => invites(node).test(node.innerText)).map((node) => `asks for a hand: ${name(node)}`),
        ...(pale.length || lightness(css(document.body).backgroundColor) < 0.99 ? ["not dark on white"] : []),
      ];
    },

    /** `label` is the size of a still figure's labels, as a share of its width. */
    labels: (label, least, most) =>
      shown(".cell_output img, .headline img").flatMap((image) => {
        const size = label * image.width;
        return !image.closest("button") && (size < least || size > most) ? [`labels of ${size.toFixed(1)} px: ${name(image)}`] : [];
      }),

    /** A finger cannot hover. */
    touch: () => [
      ...(shown(".copybtn").some((button) => css(button).opacity < 0.5) ? ["a copy button is invisible"] : []),
      ...(shown("a.enlarge").some((link) => !/enlarge/.test(css(link, "::after").content)) ? ["no sign that a tap enlarges"] : []),
    ],

    /** Chromium opens a fold for a link by itself, so the page is only told of a new address. */
    folds() {
      const faults = shown(".dropdown:not(:has(details))").map((box) => `does not fold: ${name(box)}`);
      const target = article.querySelector("details [id]");
      if (!target) return faults;
      target.closest("details").open = false;
      history.replaceState(null, "", `#${target.id}`);
      dispatchEvent(new Event("hashchange"));
      history.replaceState(null, "", location.pathname);
      return target.closest("details").open ? faults : [...faults, "a link does not open a fold"];
    },

    formulaStops: () =>
      shown("mjx-container").some((node) => node.tabIndex >= 0 && !scrolls(node)) ? ["a formula is a tab stop"] : [],

    /** One tab stop of each kind. */
    focus() {
      const stops = shown("a[href], button, input, select, summary, [tabindex='0']", document.body);
      const kinds = new Map(stops.map((node) => [`${node.parentElement.className} ${node.localName}.${node.className}`, node]));
      const outlined = (node) => css(node).outlineStyle !== "none" && parseFloat(css(node).outlineWidth) >= 2;
      return [...kinds].flatMap(([kind, node]) => {
        const shadow = css(node).boxShadow;
        node.focus({ preventScroll: true, focusVisible: true });
        const seen = document.activeElement !== node || outlined(node) || css(node).boxShadow !== shadow;
        node.blur();
        return seen ? [] : [`focus is invisible: ${kind}`];
      });
    },

    figures: async () => {
      const faults = [];
      for (const image of shown("img:not(button img, a:not(.enlarge) img)")) {
        image.click();
        const large = document.querySelector("dialog[open] img");
        await large?.decode().catch(() => faults.push(`does not load: ${name(image)}`));
        if (large?.src !== image.src || large.width < image.naturalWidth) {
          faults.push(`does not open at full size: ${name(image)}`);
        }
        large?.click();
      }
      return faults;
    },

    repeatedIds() {
      const ids = [...document.querySelectorAll("[id]:not(svg *)")].map((node) => node.id);
      return ids.filter((id, place) => ids.indexOf(id) !== place).map((id) => `repeated id: ${id}`);
    },
  };
})();
