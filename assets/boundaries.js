// Decision regions. T and C arrive once, for every cell; a new λ only blends and repaints them.

import { element } from "./dom.js";

const FIGURE_2 = [0, 0.5, 0.8];
const TIE = 1e-7;
const MOST_ZOOM = 24;
const SHAPES = [[5, 0.45], [4, 1], [3, 1], [16, 1], [4, 0.45], [5, 1], [6, 0.55], [3, 0.4]];
const CHART = { left: 38, top: 8, width: 272, height: 96 };

const percent = (share) => `${Math.round(100 * share)}%`;
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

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

function winner({ low, high, count }, row, lambda) {
  let best = 0;
  let most = -1;
  for (let index = 0, at = row * count; index < count; index++, at++) {
    const blended = (1 - lambda) * low[at] + lambda * high[at];
    if (blended > most + TIE || (blended > most - TIE && low[at] > low[row * count + best])) {
      best = index;
      most = blended;
    }
  }
  return best;
}

function marker(context, x, y, radius, index) {
  const [corners, waist] = SHAPES[index % SHAPES.length];
  const steps = waist < 1 ? 2 * corners : corners;
  context.beginPath();
  for (let step = 0; step < steps; step++) {
    const angle = (2 * Math.PI * (step + (steps === 4 ? 0.5 : 0))) / steps;
    const reach = radius * (waist < 1 ? 1.4 * (step % 2 ? waist : 1) : 1);
    context.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  context.closePath();
  context.fill();
  context.stroke();
}

/** One square picture. Positions are fractions of the grid, from its top left. */
class Panel {
  constructor(board, fixedLambda) {
    this.board = board;
    this.fixedLambda = fixedLambda;
    this.canvas = element("canvas", { tabIndex: 0, role: "img" });
    this.caption = element("figcaption");
    this.figure = element("figure", {}, this.caption, this.canvas);
    this.cells = element("canvas");
    this.backdrop = element("canvas");
    this.listen();
  }

  get lambda() {
    return this.fixedLambda ?? this.board.lambda;
  }

  listen() {
    const { canvas, board } = this;
    const at = (event) => [event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientWidth];
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.grip = at(event);
      board.point(this, ...this.grip);
    };
    canvas.onlostpointercapture = () => (this.grip = null);
    canvas.onpointermove = (event) => {
      const [x, y] = at(event);
      if (!this.grip) return board.point(this, x, y);
      board.move(1, 0, 0, this.grip[0] - x, this.grip[1] - y);
      this.grip = [x, y];
    };
    canvas.onwheel = (event) => {
      if (event.deltaY > 0 && board.view.zoom === 1) return; // let the page scroll
      event.preventDefault();
      board.move(event.deltaY < 0 ? 1.25 : 0.8, ...at(event));
    };
    canvas.ondblclick = () => board.move(0);
    canvas.onkeydown = (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
      if (!step[event.key]) return;
      event.preventDefault();
      board.nudge(this, ...step[event.key]);
    };
  }

  toScreen(x, y) {
    const { view } = this.board;
    return [(x - view.x) * view.zoom * this.side, (y - view.y) * view.zoom * this.side];
  }

  prepare(canvas) {
    const pixels = Math.round(this.side * devicePixelRatio);
    if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
    const context = canvas.getContext("2d");
    context.setTransform(pixels / this.side, 0, 0, pixels / this.side, 0, 0);
    context.clearRect(0, 0, this.side, this.side);
    context.imageSmoothingEnabled = false;
    return context;
  }

  drawGrid(context, image) {
    const extent = this.side * this.board.view.zoom;
    context.drawImage(image, ...this.toScreen(0, 0), extent, extent);
  }

  /** Whatever does not depend on λ: the hatching, the graphs and the training points. */
  drawBackdrop() {
    const { scene, show, places, ink, view } = this.board;
    const context = this.prepare(this.backdrop);
    if (show.unlinked.checked) {
      context.beginPath();
      for (let x = 0; x < 2 * this.side; x += 8) {
        context.moveTo(x, 0);
        context.lineTo(0, x);
      }
      Object.assign(context, { strokeStyle: ink, globalAlpha: 0.17, lineWidth: 1 }).stroke();
      Object.assign(context, { globalCompositeOperation: "destination-in", globalAlpha: 1 });
      this.drawGrid(context, this.board.unlinked);
      context.globalCompositeOperation = "source-over";
    }
    const spots = places.map((place) => this.toScreen(...place));
    if (show.graphs.checked) {
      const paths = scene.colours.map(() => new Path2D());
      for (let at = 0; at < scene.edges.length; at += 2) {
        const path = paths[scene.labels[scene.edges[at]]];
        path.moveTo(...spots[scene.edges[at]]);
        path.lineTo(...spots[scene.edges[at + 1]]);
      }
      paths.forEach((path, index) => {
        Object.assign(context, { strokeStyle: scene.colours[index], lineWidth: 0.7 }).stroke(path);
      });
    }
    this.markerSize = clamp((this.side / 170) * view.zoom ** 0.4, 2.2, 7);
    Object.assign(context, { strokeStyle: ink, lineWidth: 0.4 });
    for (const point of scene.training) {
      context.fillStyle = scene.colours[scene.labels[point]];
      marker(context, ...spots[point], this.markerSize, scene.labels[point]);
    }
  }

  drawRegions(context) {
    const { scene, tints, ink, view } = this.board;
    const { size } = scene;
    const lambda = this.lambda;
    const image = new ImageData(size, size);
    const pixels = new Uint32Array(image.data.buffer);
    const areas = scene.classes.map(() => 0);
    const [left, top] = this.toScreen(0, 0);
    const step = (this.side * view.zoom) / size;
    context.beginPath();
    for (let cell = 0; cell < scene.cells; cell++) {
      const best = winner(scene, cell, lambda);
      areas[best] += 1 / scene.cells;
      pixels[cell] = tints[best];
      const x = left + (cell % size) * step;
      const y = top + Math.floor(cell / size) * step;
      if (cell % size && pixels[cell - 1] !== pixels[cell]) context.rect(x, y, 0.8, step);
      if (cell >= size && pixels[cell - size] !== pixels[cell]) context.rect(x, y, step, 0.8);
    }
    if (this.cells.width !== size || this.cells.height !== size) {
      this.cells.width = this.cells.height = size;
    }
    this.cells.getContext("2d").putImageData(image, 0, 0);
    this.drawGrid(context, this.cells);
    Object.assign(context, { fillStyle: ink, globalAlpha: 0.6 }).fill();
    context.globalAlpha = 1;
    return areas;
  }

  drawProbe(context) {
    const { scene, places, probe, ink, view } = this.board;
    const centre = this.toScreen(...probe.place);
    Object.assign(context, { strokeStyle: ink, lineWidth: 1 }).beginPath();
    context.arc(...centre, (scene.radius / scene.width) * view.zoom * this.side, 0, 2 * Math.PI);
    for (const point of probe.linked) {
      context.moveTo(...centre);
      context.lineTo(...this.toScreen(...places[point]));
    }
    context.stroke();
  }

  drawTests(context) {
    const { scene, places } = this.board;
    const radius = this.markerSize * (scene.tests.length > 30 ? 1.35 : 1.8);
    Object.assign(context, { font: `bold ${1.6 * radius}px sans-serif`, lineWidth: 1.5 });
    Object.assign(context, { textAlign: "center", textBaseline: "middle" });
    return scene.tests.filter((point, index) => {
      const right = winner(scene, scene.cells + index, this.lambda) === scene.labels[point];
      const [x, y] = this.toScreen(...places[point]);
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      Object.assign(context, { fillStyle: right ? "#fff" : "#222" }).fill();
      Object.assign(context, { strokeStyle: scene.colours[scene.labels[point]] }).stroke();
      context.fillStyle = right ? "#222" : "#fff";
      context.fillText(right ? "✓" : "✕", x, y + 0.5);
      return right;
    }).length;
  }

  draw(moved) {
    const { scene } = this.board;
    if (moved) this.side = this.canvas.clientWidth;
    if (!this.side) return;
    if (moved) this.drawBackdrop();
    const context = this.prepare(this.canvas);
    const areas = this.drawRegions(context);
    context.drawImage(this.backdrop, 0, 0, this.side, this.side);
    this.drawProbe(context);
    const right = `${this.drawTests(context)} of ${scene.tests.length} test points right`;
    const shares = scene.classes.map((name, index) => `${name} ${percent(areas[index])}`);
    const heading = `λ = ${this.lambda.toFixed(2)}: ${right}`;
    this.caption.replaceChildren(element("b", {}, heading), ` Area: ${shares.join(", ")}`);
    this.caption.title = shares.join(", ");
    this.canvas.ariaLabel = `Decision regions at ${heading}. Arrow keys move the pointer.`;
  }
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
    root.onchange = () => {
      const shown = Object.keys(this.show).filter((name) => this.show[name].checked);
      this.report({ lambda: this.slider.value, show: shown.join("-") || "none" });
    };
    this.find("closer").onclick = () => this.move(1.6, 0.5, 0.5);
    this.find("farther").onclick = () => this.move(1 / 1.6, 0.5, 0.5);
    this.find("whole").onclick = () => this.move(0);
    new ResizeObserver(() => this.redraw(true)).observe(this.find("panels"));
  }

  get lambda() {
    return this.slider.valueAsNumber;
  }

  load(scene) {
    const same = this.scene?.name === scene.name;
    const spot = same && this.probe.row < scene.cells && this.probe.row;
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
    this.inspect(this.panels[0], spot || scene.cells + (scene.tests.length >> 1));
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

  point(panel, across, down) {
    const { scene, view, places } = this;
    const [x, y] = [view.x + across / view.zoom, view.y + down / view.zoom];
    const reach = 7 / panel.side / view.zoom;
    const test = scene.tests.findIndex((i) => Math.hypot(places[i][0] - x, places[i][1] - y) < reach);
    this.inspect(panel, test >= 0 ? scene.cells + test : this.cellAt(x, y));
  }

  nudge(panel, right, down) {
    const [x, y] = this.probe.place;
    this.inspect(panel, this.cellAt(x + right / this.scene.size, y + down / this.scene.size));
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
    const x = scene.corner[0] + probe.place[0] * scene.width;
    const y = scene.corner[1] - probe.place[1] * scene.width;
    const truth = scene.classes[scene.labels[probe.test]];
    const what = truth === undefined ? "The spot" : `The ${truth} test point`;
    this.find("spot").textContent =
      `${what} at (${x.toFixed(3)}, ${y.toFixed(3)}) goes to ` +
      `${scene.classes[best]} at λ = ${lambda.toFixed(2)}.`;
    const columns = scene.classes.map((name, index) => {
      const at = probe.row * scene.count + index;
      const [low, high] = [scene.low[at], scene.high[at]];
      const links = probe.linked.filter((point) => scene.labels[point] === index).length;
      const changes = scene.changes.subarray(3 * at, 3 * at + 3);
      return [
        element("th", { scope: "col" }, this.swatches[index], name),
        element("td", {}, links),
        ...Array.from(changes, (change) =>
          element("td", { className: links ? "" : "charged" }, change.toFixed(4)),
        ),
        ...[low, high].map((value) => element("td", {}, value.toFixed(3))),
        element("td", { className: index === best ? "best" : "" },
          ((1 - lambda) * low + lambda * high).toFixed(3)),
      ];
    });
    [...this.find("terms").rows].forEach((row, index) =>
      row.replaceChildren(row.cells[0], ...columns.map((column) => column[index])),
    );
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".boundaries");
  root.board ??= new Board(root);
  root.board.report = (view) => setStateValue("view", view);
  root.board.load(unpack(data));
}
