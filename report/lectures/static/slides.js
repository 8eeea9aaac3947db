// Starts a lecture. MathJax, which loads later, reads its settings from here.
window.MathJax = {
  chtml: { matchFontHeight: false },
  options: { enableMenu: false, ignoreHtmlClass: "reveal", processHtmlClass: "math" },
  startup: { pageReady: () => MathJax.startup.defaultPageReady().then(() => document.fonts.ready).then(fit) },
};

// A reader's parameters can lengthen a table or a key, so shrink what would not fit.
function fit() {
  const content = document.querySelector("section.present .content");
  if (!content) return;
  const overflows = () =>
    content.scrollHeight > content.clientHeight + 2 || content.scrollWidth > content.clientWidth + 2;
  content.style.zoom = "";
  for (let percent = 95; percent >= 40 && overflows(); percent -= 5) content.style.zoom = percent / 100;
}

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  center: false,
  controls: false,
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  scrollActivationWidth: null,
  plugins: [RevealNotes],
}).then(fit);
Reveal.on("slidechanged", fit);
Reveal.addKeyBinding({ keyCode: 78, key: "N", description: "Notes beside the slide" }, () => {
  Reveal.configure({ showNotes: !Reveal.getConfig().showNotes });
  Reveal.layout();
});

// The speaker's window holds copies of this page in frames. They and the room share their sliders.
// Messages are the one way to do that between local files.
const room = parent === window ? null : parent.opener;
const others = new Set(room ? [room] : []);
const sliders = () => [...document.querySelectorAll(".live input")];
const allDrawn = () => !document.querySelector(".live:not([data-live=drawn])");

function share(source) {
  const places = sliders().map((slider) => slider.value);
  for (const other of others) if (other !== source) other.postMessage({ places }, "*");
}

addEventListener("message", ({ data, source }) => {
  if (!data?.places || !(room ? source === room : source?.parent?.opener === window)) return;
  others.add(source);
  if (!allDrawn()) return;
  sliders().forEach((slider, k) => {
    if (!data.places[k] || data.places[k] === slider.value) return;
    slider.value = data.places[k];
    slider.oninput();
  });
  share(data.places.length ? source : null); // a frame that has just opened sends none, and is told
});

for (const figure of document.querySelectorAll(".live")) {
  figure.dataset.preventSwipe = "";
  // After a drag, the keys and a clicker should turn the slide again.
  figure.addEventListener("pointerup", () => setTimeout(() => document.activeElement.blur()));
  // Reveal ignores every key while a slider has the focus.
  figure.addEventListener("keydown", ({ key, target }) => /^(Arrow|Home|End|Tab|Shift)/.test(key) || target.blur());
  figure.addEventListener("input", () => share());
  new MutationObserver(() => {
    fit();
    if (allDrawn()) room?.postMessage({ places: [] }, "*");
  }).observe(figure, { attributeFilter: ["data-live"] });
}
