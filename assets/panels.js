// The plotly tree and the pyvis network. Python lays both out; a frame only recolours them.

import { shape } from "./dom.js";
import { plotlySvg, saveButtons, uncropped } from "./picture.js";

const ROW = 13; // pixels: a tree with more leaves than fit scrolls
const LINE_HEIGHT = 1.28; // of a label, in font sizes
const [LABEL_GAP, LABEL_DROP] = [4, 0.35]; // as in plotly: pixels, and font sizes
const GRIP = 0.97; // to the right of this, a click is on a leaf and not on the cut
const SETTLING = 200; // ms without a new frame, after which plotly draws the tree again

const badge = (x, y, radius, colour, ink, text) => [
  shape("circle", { cx: x, cy: y, r: radius, fill: colour }),
  shape(
    "text",
    { x, y: y + 4, fill: ink, "font-size": 11, "font-weight": 700, "text-anchor": "middle" },
    text,
  ),
];

class Panel {
  room = {};

  constructor(explorer, name) {
    Object.assign(this, { explorer, node: explorer.find(name) });
    const fileName = () => `${explorer.scene.fileName}-${name}`;
    const draw = () => {
      explorer.readTheme();
      this.show(this.frame);
      return this.svg();
    };
    explorer.find(`save-${name}`).append(...saveButtons(fileName, draw));
    // Asking for the size while painting would make the browser lay the page out twice.
    this.observer = new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = this.node.parentNode;
      this.room = { width, height };
      if (this.frame) this.show(this.frame);
    });
    this.observer.observe(this.node.parentNode);
  }

  show(frame) {
    const { scene, ink } = this.explorer;
    const { tree, word } = scene;
    const { width, height } = this.room;
    const setting = [tree.id, width, height, ink].join();
    const state = setting + JSON.stringify(frame.traces);
    this.frame = frame;
    if (state === this.state || !width) return;
    const isNew = setting !== this.setting;
    Object.assign(this, { setting, state });
    if (isNew) this.prepare(tree, width, height);
    this.recolour(
      frame,
      frame.numbers.map((sense) => this.explorer.colours(sense)[0]),
    );
    Object.assign(this.node.dataset, { word, senses: frame.numbers.join(" ") });
  }

  destroy() {
    this.observer.disconnect();
  }
}

export class TreePanel extends Panel {
  constructor(explorer, name) {
    super(explorer, name);
    this.node.addEventListener("pointerdown", (event) => this.press(event), true);
  }

  prepare({ layout, dots }, width, height) {
    this.layout = structuredClone(layout);
    Object.assign(this.layout, { width, height: Math.max(height - 1, ROW * dots.x.length) });
    const row = (this.layout.height - layout.margin.t - layout.margin.b) / (dots.x.length + 0.4);
    const squeeze = Math.min(1, row / LINE_HEIGHT / layout.font.size);
    this.layout.font.color = this.explorer.ink;
    this.layout.font.size *= squeeze;
    this.sizes = dots.marker.size.map((size) => size * squeeze);
    this.isPlotted = false;
  }

  recolour({ traces }, color) {
    const { dots } = this.explorer.scene.tree;
    this.traces = [...traces, { ...dots, marker: { ...dots.marker, color, size: this.sizes } }];
    clearTimeout(this.settling);
    const { width, height } = this.node.layout ?? {};
    if (width !== this.layout.width || height !== this.layout.height) return this.plot();
    this.sketch();
    this.settling = setTimeout(() => this.plot(), SETTLING);
  }

  plot() {
    const { config } = this.explorer.scene.tree;
    clearTimeout(this.settling);
    Plotly.react(this.node, structuredClone(this.traces), this.layout, config);
    this.node.querySelector(".sketch")?.remove();
    this.isPlotted = true;
  }

  /** Plotly takes 25 ms to redraw. Until all is still, the same traces go straight into its SVG. */
  sketch() {
    const { margin, width, height, font, xaxis, yaxis } = this.layout;
    const scale =
      ([from, to], start, end) =>
      (value) =>
        start + ((end - start) * (value - from)) / (to - from);
    const across = scale(xaxis.range, margin.l, width - margin.r);
    const down = scale(yaxis.range, height - margin.b, margin.t);
    const shapes = this.traces.flatMap(({ x, y, line, marker, text, textfont }) => {
      if (marker) {
        const radius = (at) => (marker.size[at] ?? marker.size) / 2;
        return x.flatMap((_, at) =>
          badge(
            across(x[at]),
            down(y[at]),
            radius(at),
            marker.color[at],
            textfont?.color[at],
            text?.[at] ?? "",
          ),
        );
      }
      const step = (_, at) =>
        x[at] === null
          ? ""
          : `${(x[at - 1] ?? null) === null ? "M" : "L"}${across(x[at])},${down(y[at])}`;
      const stroke = {
        stroke: line.color,
        "stroke-width": line.width,
        "stroke-dasharray": line.dash ?? "none",
      };
      return shape("path", { d: x.map(step).join(""), fill: "none", ...stroke });
    });
    const { labels } = this.explorer.scene.tree;
    const label = (row, at) => {
      const style = `font:${font.size}px ${font.family};fill:${font.color}`;
      const place = { x: width - margin.r + LABEL_GAP, y: down(row) + LABEL_DROP * font.size };
      return shape("text", { ...place, style }, labels[at]);
    };
    const own = this.isPlotted ? [] : yaxis.tickvals.map(label);
    const kind = this.isPlotted ? "sketch" : "sketch labelled";
    this.node.querySelector(".sketch")?.remove();
    this.node.querySelector(".cartesianlayer").append(shape("g", { class: kind }, ...shapes, ...own));
  }

  /** A pointer's position in the figure's own units. */
  locate({ clientX, clientY }) {
    const box = this.node.querySelector(".nsewdrag").getBoundingClientRect();
    const along = ([from, to], share) => from + (to - from) * share;
    const { xaxis, yaxis } = this.explorer.scene.tree.layout;
    const x = along(xaxis.range, (clientX - box.left) / box.width);
    return [x, along(yaxis.range, (box.bottom - clientY) / box.height)];
  }

  press(event) {
    const { explorer } = this;
    const { cutPlaces, dots } = explorer.scene.tree;
    const [x, y] = this.locate(event);
    if (event.button || event.pointerType === "touch") return;
    if (x > GRIP) {
      const leaf = dots.y.indexOf(Math.round(y));
      return leaf >= 0 && explorer.showLeaf(leaf);
    }
    const follow = (event) => {
      const [x] = this.locate(event);
      const distances = cutPlaces.map((place) => Math.abs(place - x));
      explorer.drag(1 + distances.indexOf(Math.min(...distances)));
    };
    event.preventDefault();
    addEventListener("pointermove", follow);
    addEventListener("pointerup", () => removeEventListener("pointermove", follow), { once: true });
    explorer.hold();
    follow(event);
  }

  svg() {
    this.plot();
    return plotlySvg(this.node, this.explorer.paper);
  }

  destroy() {
    super.destroy();
    clearTimeout(this.settling);
    Plotly.purge(this.node);
  }
}

export class NetworkPanel extends Panel {
  constructor(explorer, name) {
    super(explorer, name);
    this.nodes = new vis.DataSet();
    this.edges = new vis.DataSet();
    const options = { ...explorer.scene.tree.network.options, autoResize: false };
    this.network = new vis.Network(this.node, { nodes: this.nodes, edges: this.edges }, options);
    this.network.on("afterDrawing", (context) => this.drawNumbers(context));
    this.network.on("click", ({ nodes }) => nodes.length && explorer.showLeaf(nodes[0]));
    document.fonts.ready.then(() => this.network.redraw());
  }

  /** The layout is stretched to fill the panel; it shrinks only if the panel is too small. */
  prepare({ network: { nodes, edges } }, width, height) {
    const [across, down] = this.explorer.scene.tree.frameSize;
    const scale = Math.min(1.1, width / across, height / down);
    const [stretchX, stretchY] = [width / scale / across, height / scale / down];
    const placed = (node) => ({ ...node, x: node.x * stretchX, y: node.y * stretchY });
    const font = {
      color: this.explorer.ink,
      strokeColor: this.explorer.paper,
      strokeWidth: 3,
    };
    this.size = { width: width / scale, height: height / scale };
    this.edges.clear();
    this.nodes.clear();
    this.nodes.add(nodes.map((node) => ({ ...placed(node), font })));
    this.edges.add(edges.map((edge, id) => ({ ...edge, id })));
    this.network.setSize(`${width}px`, `${height}px`);
    this.network.moveTo({
      position: { x: this.size.width / 2, y: this.size.height / 2 + 8 },
      scale,
    });
  }

  recolour({ numbers }, colours) {
    const [none] = this.explorer.colours(0);
    const repaint = (items, colourOf, options) => {
      const changed = items.get().filter((item) => item.paint !== colourOf(item));
      items.update(
        changed.map((item) => ({
          id: item.id,
          paint: colourOf(item),
          color: options(colourOf(item), item),
        })),
      );
      return changed.length;
    };
    const repainted = repaint(
      this.nodes,
      ({ id }) => colours[id],
      (colour) => colour,
    );
    repaint(
      this.edges,
      ({ from, to }) => (numbers[from] === numbers[to] ? colours[from] : none),
      (color, edge) => ({ color, hover: color, highlight: color, opacity: edge.color.opacity }),
    );
    if (!repainted) this.network.redraw(); // colours repeat, so only the numbers may be new
  }

  /** Each node as it is on screen, with its sense's number. */
  placed() {
    const places = this.network.getPositions();
    return this.nodes.map((node) => {
      const sense = this.frame.numbers[node.id];
      return {
        ...node,
        ...places[node.id],
        sense: sense || "–",
        ink: this.explorer.colours(sense)[1],
      };
    });
  }

  drawNumbers(context) {
    const font = `700 11px ${this.explorer.scene.tree.layout.font.family}`;
    Object.assign(context, { font, textAlign: "center", textBaseline: "middle" });
    for (const { x, y, sense, ink } of this.placed()) {
      context.fillStyle = ink;
      context.fillText(sense, x, y + 0.5);
    }
  }

  svg() {
    const nodes = this.placed();
    const picture = shape(
      "svg",
      {
        width: this.size.width,
        height: this.size.height + 16,
        "text-anchor": "middle",
      },
      ...this.edges.map(({ from, to, paint, width, color }) => {
        const ends = { x1: nodes[from].x, y1: nodes[from].y, x2: nodes[to].x, y2: nodes[to].y };
        return shape("line", {
          ...ends,
          stroke: paint,
          "stroke-width": width,
          opacity: color.opacity,
        });
      }),
      ...nodes.flatMap(({ x, y, size, paint, sense, ink, label }) => [
        ...badge(x, y, size, paint, ink, sense),
        shape("text", { x, y: y + size + 13, fill: this.explorer.ink, "font-size": 12 }, label),
      ]),
    );
    return uncropped(picture, this.explorer.paper);
  }

  destroy() {
    super.destroy();
    this.network.destroy();
  }
}
