// The regret curves. playground.js loads this at the first Run.
window.RegretChart = class {
  #view;

  constructor(box) {
    this.box = box;
    new ResizeObserver(() => box.clientWidth && this.#view?.width(box.clientWidth).runAsync()).observe(box);
  }

  /** The first of the `names` is the reader's, and the rest go with the `rivals`. */
  async begin(names, rivals) {
    const looks = [{ colour: "#222222", dashes: [1, 0], width: 4.5 }, ...rivals.map((look) => ({ ...look, width: 2 }))];
    const byPolicy = (part) => ({ field: "policy", type: "ordinal", title: null, scale: { domain: names, range: looks.map((look) => look[part]) } });
    const y = (field) => ({ field, type: "quantitative", title: "regret (your interval is shaded)", stack: null, scale: { domainMax: { expr: "top" } } });
    const text = { labelFontSize: 12, titleFontSize: 13, titleFontWeight: "normal" };
    const spec = {
      width: this.box.clientWidth,
      height: 220,
      autosize: { type: "fit-x", contains: "padding" },
      padding: 10,
      data: { name: "curves", values: [{ policy: names[0], round: 0, regret: 0, low: 0, high: 0 }] },
      params: [{ name: "top", value: 1 }],
      encoding: { x: { field: "round", type: "quantitative", axis: { tickCount: 5 } } },
      layer: [
        {
          transform: [{ filter: "isValid(datum.low)" }],
          mark: { type: "area", color: looks[0].colour, opacity: 0.1, clip: true },
          encoding: { y: y("low"), y2: { field: "high" } },
        },
        {
          mark: "line",
          encoding: { y: y("regret"), color: byPolicy("colour"), strokeDash: byPolicy("dashes"), strokeWidth: byPolicy("width") },
        },
      ],
      config: {
        mark: { aria: false },
        axis: { ...text, gridColor: "#e4e4e4", ticks: false, labelPadding: 6 },
        legend: { ...text, orient: "top", columns: this.box.clientWidth < 560 ? 2 : 4, symbolSize: 500 },
      },
    };
    this.#view?.finalize();
    this.#view = (await vegaEmbed(this.box.firstChild, spec, { actions: false, renderer: "svg" })).view;
    this.names = names;
    this.rivals = rivals.flatMap(({ points }, k) => points.map(([round, regret]) => ({ policy: names[k + 1], round, regret })));
  }

  draw(curve) {
    const own = curve.map(([round, regret, low, high]) => ({ policy: this.names[0], round, regret, low, high }));
    const points = [...own, ...this.rivals];
    // The axis follows the means, since the interval of a few runs can be many times as high.
    const top = 1.15 * Math.max(1, ...points.map((point) => point.regret));
    return this.#view.signal("top", top).data("curves", points).resize().runAsync();
  }
};
