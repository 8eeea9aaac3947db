/* What the style sheets cannot do alone. */
(() => {
  const root = document.documentElement;
  const all = (selector) => [...document.querySelectorAll(selector)];

  /** Mark whatever is wider than its box, and let the keyboard scroll it. */
  function markScrollers() {
    const boxes = all(".bd-article :is(pre, mjx-container, .pst-scrollable-table-container, .output, .playground-window)");
    const hidden = (box) => box.scrollWidth - box.clientWidth;
    const showMore = (box) => box.classList.toggle("more", hidden(box) - box.scrollLeft > 1);
    const observer = new ResizeObserver(() => {
      const wide = boxes.map((box) => hidden(box) > (box.matches("span.math > *") ? 6 : 1));
      boxes.forEach((box, i) => {
        box.classList.toggle("scrolls", wide[i]);
        box.tabIndex = wide[i] ? 0 : -1;
      });
      all(".scrolls").forEach(showMore);
    });
    for (const box of boxes) {
      observer.observe(box);
      box.addEventListener("scroll", () => showMore(box), { passive: true });
    }
  }

  function enlarge(image) {
    const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged" });
    dialog.setAttribute("aria-label", "The figure at full size");
    dialog.append(
      Object.assign(document.createElement("button"), { textContent: "Close" }),
      Object.assign(new Image(), { src: image.src, alt: image.alt }),
    );
    dialog.addEventListener("click", () => dialog.close());
    // Sphinx takes Escape for itself.
    dialog.addEventListener("keydown", (event) => event.stopPropagation());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
    dialog.tabIndex = -1;
    dialog.focus(); // or the arrows would not scroll it
  }

  function linkFigures() {
    for (const image of all(".bd-article img:not(a img, button img)")) {
      const link = Object.assign(document.createElement("a"), {
        className: "enlarge",
        href: image.src,
        title: "Open at full size",
      });
      image.replaceWith(link);
      link.append(image);
      link.addEventListener("click", (event) => {
        event.preventDefault();
        enlarge(image);
      });
    }
  }

  /** A box of prose that has MyST's class `dropdown` folds under its title. */
  function foldBoxes() {
    for (const box of all(".bd-article div.admonition.dropdown")) {
      const [title, ...rest] = box.children;
      const [fold, summary] = ["details", "summary"].map((tag) => document.createElement(tag));
      summary.append(...title.childNodes);
      fold.append(summary, ...rest);
      box.replaceChildren(fold);
    }
  }

  /** Not every browser opens a fold to reach what is linked to. */
  function unfoldTarget() {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (!target?.closest("details:not([open])")) return;
    for (let fold; (fold = target.closest("details:not([open])")); ) fold.open = true;
    target.scrollIntoView();
  }

  addEventListener("hashchange", unfoldTarget);
  addEventListener("click", (event) => {
    if (event.target.closest?.("a")?.href === location.href) unfoldTarget();
    // The copying is done in a text box of its own, which takes the focus away with it.
    event.composedPath().find((node) => node.matches?.(".copybtn"))?.focus({ preventScroll: true });
  });

  /** A build lists in beside.js the other formats that its folder holds. */
  function linkFormats() {
    if (!window.builtBeside?.length) return;
    const line = () => Object.assign(document.createElement("p"), { className: "beside" });
    document.querySelector("nav.bd-links")?.before(line());
    for (const place of all(".beside")) {
      const links = builtBeside.map((link) => Object.assign(document.createElement("a"), link));
      place.append("This build also has ", ...links.flatMap((link, k) => [k ? " and " : "", link]), ".");
    }
  }

  /** From a folder, a browser would show a notebook as raw text, so say where the file is. */
  function nameLocalNotebooks() {
    for (const link of all("article a[href^='notebooks/']")) {
      const path = Object.assign(document.createElement("code"), { textContent: link.getAttribute("href") });
      if (location.protocol === "file:") link.replaceWith(`${link.textContent}, in `, path);
    }
  }

  /** The theme leaves a drawer open over the heading that was chosen in it. */
  function closeDrawersOnLinks() {
    for (const drawer of all("dialog[id$='sidebar-modal']")) {
      drawer.addEventListener("click", (event) => event.target.closest("a") && drawer.close());
    }
  }

  /** Print dark on white with every fold open but the drawing code, then put the page back. */
  addEventListener("beforeprint", () => {
    const theme = root.dataset.theme;
    const folds = all(".bd-article details:not([open], .tag_hide-input:not(.tag_hide-cell) > *)");
    const set = (printing) => {
      root.dataset.theme = printing ? "light" : theme;
      folds.forEach((fold) => (fold.open = printing));
    };
    set(true);
    addEventListener("afterprint", () => set(false), { once: true });
  });

  addEventListener("DOMContentLoaded", async () => {
    linkFigures();
    foldBoxes();
    unfoldTarget();
    linkFormats();
    nameLocalNotebooks();
    closeDrawersOnLinks();
    await window.MathJax?.startup?.promise;
    markScrollers();
  });
})();
