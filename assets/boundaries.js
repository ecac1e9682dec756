// Decision regions. T and C arrive once, for every cell; a new λ only blends and repaints them.

import { written } from "./boundaries_axis.js";
import { Panel, clamp, marker, winner } from "./boundaries_panel.js";
import { element } from "./dom.js";

const FIGURE_2 = [0, 0.5, 0.8];
const MOST_ZOOM = 24;
const CHART = { left: 38, top: 8, width: 272, height: 96 };
const NEAR = 7; // pixels, within which the pointer is on a test point or on the pin

/** The layout of `wsi_core.figures.boundaries.pack`. Rows are the grid's cells, then the tests. */
function unpack(bytes) {
  const { buffer } = new Uint8Array(bytes);
  const length = new DataView(buffer).getUint32(0, true);
  const scene = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  let offset = 4 + length;
  for (const [name, count] of scene.arrays) {
    scene[name] = new Float32Array(buffer, offset, count);
    offset += 4 * count;
  }
  return { ...scene, cells: scene.size ** 2, count: scene.classes.length };
}

class Board {
  constructor(root) {
    this.root = root;
    this.find = (name) => root.querySelector(`[data-part=${name}]`);
    this.slider = this.find("lambda");
    this.show = { three: this.find("three"), graphs: this.find("graphs") };
    this.show.unlinked = this.find("unlinked");
    this.panels = [undefined, ...FIGURE_2].map((lambda) => new Panel(this, lambda));
    this.find("panels").append(...this.panels.map((panel) => panel.figure));
    this.view = { x: 0, y: 0, zoom: 1 };

    const address = new URLSearchParams(location.search);
    if (address.has("lambda")) this.slider.value = address.get("lambda");
    for (const [name, box] of Object.entries(this.show)) {
      if (address.has("show")) box.checked = address.get("show").split("-").includes(name);
      box.oninput = () => this.redraw(true);
    }
    this.slider.oninput = () => this.redraw(false);
    this.linkedPin = /^\d+$/.test(address.get("pin")) ? Number(address.get("pin")) : null;
    root.onchange = () => this.keepView();
    root.onkeydown = (event) => void (event.key === "Escape" && this.setPinned(false));
    this.find("unpin").onclick = () => this.setPinned(false);
    this.find("closer").onclick = () => this.move(1.6, 0.5, 0.5);
    this.find("farther").onclick = () => this.move(1 / 1.6, 0.5, 0.5);
    this.find("whole").onclick = () => this.move(0);
    new ResizeObserver(() => this.redraw(true)).observe(this.find("panels"));
  }

  get lambda() {
    return this.slider.valueAsNumber;
  }

  keepView() {
    const shown = Object.keys(this.show).filter((name) => this.show[name].checked);
    const pin = this.isPinned ? String(this.probe.row) : "";
    this.report({ lambda: this.slider.value, show: shown.join("-") || "none", pin });
  }

  inOwnUnits(x, y) {
    const { corner, width, axes } = this.scene;
    const place = [corner[0] + x * width, corner[1] - y * width];
    return axes.map(({ origin, unit }, index) => origin + unit * place[index]);
  }

  load(scene) {
    const same = this.scene?.name === scene.name;
    const earlier = this.scene ? (same ? this.probe.row : null) : this.linkedPin;
    const spot = earlier !== null && earlier < scene.cells + scene.tests.length ? earlier : null;
    const wasPinned = this.scene ? this.isPinned : this.linkedPin !== null;
    if (!same) this.view = { x: 0, y: 0, zoom: 1 };
    this.scene = scene;
    const [left, top] = scene.corner;
    this.places = scene.points.map(([x, y]) => [(x - left) / scene.width, (top - y) / scene.width]);
    this.tints = scene.colours.map((colour) => {
      const [red, green, blue] = colour.match(/\w\w/g).map((pair) => parseInt(pair, 16));
      return new Uint32Array(Uint8Array.of(red, green, blue, 76).buffer)[0];
    });
    const mask = new ImageData(scene.size, scene.size);
    for (let cell = 0; cell < scene.cells; cell++) {
      mask.data[4 * cell + 3] = scene.linked[cell] ? 0 : 255;
    }
    this.unlinked = element("canvas", { width: scene.size, height: scene.size });
    this.unlinked.getContext("2d").putImageData(mask, 0, 0);
    for (const [name, accuracy] of Object.entries(scene.accuracy)) {
      const points = accuracy.map((share, index) => [
        CHART.left + (CHART.width * index) / (accuracy.length - 1),
        CHART.top + CHART.height * (1 - share),
      ]);
      this.find(name).setAttribute("points", points.join(" "));
    }
    this.swatches = scene.colours.map((colour, index) => {
      const canvas = element("canvas", { width: 28, height: 28, className: "swatch" });
      marker(Object.assign(canvas.getContext("2d"), { fillStyle: colour }), 14, 14, 9, index);
      return canvas;
    });
    const panel = this.probe?.panel ?? this.panels[0];
    this.inspect(panel, spot ?? scene.cells + (scene.tests.length >> 1));
    this.isPinned = wasPinned;
    if (spot === null) this.setPinned(false);
    this.redraw(true);
  }

  /** Zoom by `factor` about a place in the picture, and pan; a factor of 0 shows everything. */
  move(factor, x = 0, y = 0, right = 0, down = 0) {
    const old = this.view;
    const zoom = clamp(old.zoom * factor, 1, MOST_ZOOM);
    const edge = (start, at, by) => clamp(start + at / old.zoom + (by - at) / zoom, 0, 1 - 1 / zoom);
    this.view = { zoom, x: edge(old.x, x, right), y: edge(old.y, y, down) };
    this.redraw(true);
  }

  isNear(panel, place, across, down) {
    const [x, y] = panel.toScreen(...place);
    return Math.hypot(x - across * panel.side, y - down * panel.side) < NEAR;
  }

  /** The test point or else the cell at a place in a picture. */
  rowAt(panel, across, down) {
    const { scene, view, places } = this;
    const test = scene.tests.findIndex((point) => this.isNear(panel, places[point], across, down));
    const [x, y] = [view.x + across / view.zoom, view.y + down / view.zoom];
    return test >= 0 ? scene.cells + test : this.cellAt(x, y);
  }

  point(panel, across, down) {
    if (!this.isPinned) this.inspect(panel, this.rowAt(panel, across, down));
  }

  /** A click on the pin takes it out, and one elsewhere puts it there. */
  pin(panel, across, down) {
    const isOnPin = this.isPinned && this.isNear(panel, this.probe.place, across, down);
    this.inspect(panel, this.rowAt(panel, across, down));
    this.setPinned(!isOnPin);
  }

  setPinned(isPinned) {
    if (!isPinned && !this.isPinned) return;
    this.isPinned = isPinned;
    this.keepView();
    this.redraw(false);
  }

  nudge(panel, right, down) {
    const [x, y] = this.probe.place;
    this.inspect(panel, this.cellAt(x + right / this.scene.size, y + down / this.scene.size));
    if (this.isPinned) this.keepView();
  }

  cellAt(x, y) {
    const { size } = this.scene;
    const [column, row] = [x, y].map((at) => clamp(Math.floor(at * size), 0, size - 1));
    return row * size + column;
  }

  inspect(panel, row) {
    const { scene, places } = this;
    const test = scene.tests[row - scene.cells];
    const cell = [row % scene.size, Math.floor(row / scene.size)];
    const place = places[test] ?? cell.map((step) => (step + 0.5) / scene.size);
    const linked = scene.training.filter((point) => {
      const apart = Math.hypot(places[point][0] - place[0], places[point][1] - place[1]);
      return apart * scene.width < scene.radius - 5e-11; // distances have ten decimals
    });
    this.probe = { panel, row, test, place, linked };
    this.redraw(false);
  }

  redraw(moved) {
    this.moved ||= moved;
    this.frame ||= requestAnimationFrame(() => {
      this.root.classList.toggle("three", this.show.three.checked);
      this.ink = getComputedStyle(this.root).color;
      for (const panel of this.panels) panel.draw(this.moved);
      this.find("value").textContent = this.lambda.toFixed(2);
      this.find("zoom").textContent = `${this.view.zoom.toFixed(1)}×`;
      this.find("now").setAttribute("x", CHART.left + CHART.width * this.lambda - 1);
      this.describe();
      this.frame = this.moved = 0;
    });
  }

  describe() {
    const { scene, probe } = this;
    const lambda = probe.panel.side ? probe.panel.lambda : this.lambda;
    const best = winner(scene, probe.row, lambda);
    const steps = scene.axes.map(({ unit }) => (unit * scene.width) / scene.size);
    const where = this.inOwnUnits(...probe.place).map(
      (value, index) => `${scene.axes[index].name} = ${written(value, steps[index])}`,
    );
    const truth = scene.classes[scene.labels[probe.test]];
    const row = scene.rows[probe.test] ? ` in row ${scene.rows[probe.test]}` : "";
    const what = truth === undefined ? "The spot" : `The ${truth} test point${row}`;
    this.find("spot").textContent =
      `${what} at ${where.join(", ")} goes to ${scene.classes[best]} at λ = ${lambda.toFixed(2)}.`;
    this.find("unpin").hidden = !this.isPinned;
    const rows = scene.classes.map((name, index) => {
      const at = probe.row * scene.count + index;
      const [low, high] = [scene.low[at], scene.high[at]];
      const links = probe.linked.filter((point) => scene.labels[point] === index).length;
      const changes = scene.changes.subarray(3 * at, 3 * at + 3);
      return element("tr", {},
        element("th", { scope: "row", title: name }, this.swatches[index], name),
        element("td", {}, links),
        Array.from(changes, (change) =>
          element("td", { className: links ? "" : "charged" }, change.toFixed(change < 10 ? 4 : 1)),
        ),
        [low, high].map((value) => element("td", {}, value.toFixed(3))),
        element("td", { className: index === best ? "best" : "" },
          ((1 - lambda) * low + lambda * high).toFixed(3)),
      );
    });
    this.find("terms").replaceChildren(...rows);
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".boundaries");
  root.board ??= new Board(root);
  root.board.report = (view) => setStateValue("view", view);
  root.board.load(unpack(data));
}
