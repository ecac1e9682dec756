// One picture of the decision regions, and what a pointer or a key does to it.

import { Axis } from "./boundaries_axis.js";
import { element } from "./dom.js";

const TIE = 1e-7;
const SHAPES = [[5, 0.45], [4, 1], [3, 1], [16, 1], [4, 0.45], [5, 1], [6, 0.55], [3, 0.4]];
const SLIP = 4; // pixels that the pointer may move in a click

const percent = (share) => `${Math.round(100 * share)}%`;
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export function winner({ low, high, count }, row, lambda) {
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

export function marker(context, x, y, radius, index) {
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
export class Panel {
  constructor(board, fixedLambda) {
    this.board = board;
    this.fixedLambda = fixedLambda;
    this.canvas = element("canvas", { tabIndex: 0, role: "img" });
    this.caption = element("figcaption");
    this.axes = [new Axis("across"), new Axis("up")];
    const rulers = this.axes.map((axis) => axis.node);
    this.figure = element("figure", {}, this.caption, this.canvas, rulers);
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
      this.grip = this.pressed = at(event);
    };
    canvas.onpointerup = (event) => {
      if (this.pressed && event.button === 0) board.pin(this, ...this.pressed);
    };
    canvas.onlostpointercapture = () => (this.grip = this.pressed = null);
    canvas.onpointermove = (event) => {
      const [x, y] = at(event);
      if (!this.grip) return board.point(this, x, y);
      const moved = Math.hypot(this.grip[0] - x, this.grip[1] - y) * this.side;
      if (this.pressed && moved < SLIP) return;
      this.pressed = null;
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
      if (event.key === "Enter") board.setPinned(!board.isPinned);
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

  drawPin(context) {
    const [x, y] = this.toScreen(...this.board.probe.place);
    const pin = new Path2D(`M${x} ${y}l-5 -13a6 6 0 1 1 10 0z`);
    Object.assign(context, { fillStyle: "#222", strokeStyle: "#fff", lineWidth: 1.5 }).fill(pin);
    context.stroke(pin);
  }

  drawAxes() {
    const { board, side } = this;
    const { x, y, zoom } = board.view;
    const [first, last] = [board.inOwnUnits(x, y), board.inOwnUnits(x + 1 / zoom, y + 1 / zoom)];
    this.axes.forEach((axis, i) => axis.draw(board.scene.axes[i].name, first[i], last[i], side));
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
    if (moved) this.drawAxes();
    if (moved) this.drawBackdrop();
    const context = this.prepare(this.canvas);
    const areas = this.drawRegions(context);
    context.drawImage(this.backdrop, 0, 0, this.side, this.side);
    this.drawProbe(context);
    const right = `${this.drawTests(context)} of ${scene.tests.length} test points right`;
    if (this.board.isPinned) this.drawPin(context);
    const shares = scene.classes.map((name, index) => `${name} ${percent(areas[index])}`);
    const heading = `λ = ${this.lambda.toFixed(2)}: ${right}`;
    this.caption.replaceChildren(element("b", {}, heading), ` Area: ${shares.join(", ")}`);
    this.caption.title = shares.join(", ");
    this.canvas.ariaLabel = `Decision regions at ${heading}. Arrows move the spot; Enter pins it.`;
  }
}
