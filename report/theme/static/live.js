// Draws each live figure, with a key that wraps and sliders that say their values.
(() => {
  const make = (tag, properties, ...children) => {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  };
  const source = new URL("vega.js", document.currentScript.src);
  window.vegaLoaded ??= new Promise((onload) =>
    document.head.append(make("script", { src: source, onload })),
  );
  const number = (value) =>
    value
      .toLocaleString("en", { maximumSignificantDigits: 3, notation: value < 1e5 ? "standard" : "compact" })
      .replace("K", "k");

  const layer = (spec, name) => spec.layer.find((each) => each.name === name);

  function swatch(spec, series) {
    const [line, point] = [layer(spec, "lines"), layer(spec, "markers")];
    const of = (channel) => channel.scale.range[series];
    const drawn = ({ transform }) => JSON.parse(transform[0].filter.match(/\[.*\]/)).includes(series);
    const colour = of(line.encoding.color);
    const stroke = `stroke="${colour}" stroke-dasharray="${of(line.encoding.strokeDash)}"`;
    const marker = `d="${of(point.encoding.shape)}" fill="${colour}" transform="scale(4)"`;
    return make("span", {
      innerHTML: `<svg viewBox="-16 -6 32 12" width="32" height="12" aria-hidden="true">
        ${drawn(line) ? `<path d="M-16 0H16" stroke-width="2" ${stroke}/>` : ""}
        ${drawn(point) ? `<path ${marker}/>` : ""}</svg>`,
    });
  }

  async function draw(figure) {
    const spec = JSON.parse(figure.querySelector("script[type='application/json']").textContent);
    const [names, labels, texts] = spec.params.map((param) => param.value);
    const sliders = spec.params.filter((param) => param.bind);
    const along = layer(spec, "cursor");
    const readings = names.map(() => make("small"));
    const entries = names.map((name, k) =>
      make("div", {}, swatch(spec, k), make("span", {}, name), along ? readings[k] : ""),
    );
    const chart = make("div", { className: "live-chart", role: "img" });
    chart.ariaLabel = figure.querySelector("img").alt;
    const controls = make("div", { className: "live-sliders" });
    const key = make("div", { className: "live-key" }, ...entries);
    const view = make("div", { className: "live-view" }, key, chart, controls);

    await window.vegaLoaded;
    sliders.forEach((slider) => delete slider.bind);
    delete spec.title;
    delete spec.$schema; // it names JupyterLab's version, which is older than ours
    const { color, strokeDash } = layer(spec, "lines").encoding;
    color.legend = strokeDash.legend = null;
    spec.width = 300;
    spec.autosize = { type: "fit-x", contains: "padding" };
    const options = { mode: "vega-lite", actions: false, renderer: "svg" };
    const drawn = (await vegaEmbed(chart, spec, options)).view;
    const rows = spec.data.values.split("\n").slice(1);
    const points = rows.map((row) => row.split(",").map((cell) => (cell ? Number(cell) : null)));

    // With a slider along the x axis, the key gives each curve's value there.
    function read() {
      const places = sliders.map((slider) => drawn.signal(slider.name));
      const here = points.filter((point) => point.slice(5).every((at, k) => !at || at === places[k]));
      readings.forEach((reading, k) => {
        const [, , y, low, high] = here.find(([series]) => series === k) ?? [];
        const interval = low == null ? "" : ` [${number(low)}, ${number(high)}]`;
        reading.textContent = y == null ? "–" : number(y) + interval;
      });
    }

    sliders.forEach(({ name, value }, k) => {
      const input = make("input", { type: "range", autocomplete: "off", min: 1, max: texts[k].length, value });
      const shown = make("b", { ariaHidden: "true" });
      input.oninput = () => {
        shown.textContent = input.ariaValueText = texts[k][input.value - 1];
        drawn.signal(name, input.valueAsNumber).runAsync();
        read();
      };
      // The arrows would also turn the page or the slide.
      input.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
      // After Back, a browser may move the thumb without an event.
      addEventListener("pageshow", () => setTimeout(input.oninput));
      input.oninput();
      controls.append(make("label", {}, make("span", {}, `${labels[k]}: `, shown), input));
    });
    figure.prepend(view);
    const fit = () => chart.clientWidth && drawn.width(chart.clientWidth).runAsync();
    await fit();
    new ResizeObserver(fit).observe(chart);
    figure.dataset.live = "drawn";
  }

  for (const figure of document.querySelectorAll(".live:not([data-live])")) {
    figure.dataset.live = "waiting";
    draw(figure);
  }
})();
