// What the explorer and the concordance share: their line to the server, and sense colours.

import { element } from "./dom.js";
import { outbox } from "./outbox.js";

const REPEATABLE = ["undo", "redo", "reorder", "look"];
let lastClick = null;

export const number = new Intl.NumberFormat("en").format;
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export function percent(share) {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** A part of the Senses page. `pages/word/session.py` is the other end. */
export class Part {
  /** The default export of a component whose root matches `selector`. */
  static component(selector) {
    return ({ data, parentElement, setTriggerValue }) => {
      const root = parentElement.querySelector(selector);
      const part = (root.controller ??= new this(root));
      const scene = JSON.parse(new TextDecoder().decode(new Uint8Array(data)));
      Object.assign(part, { scene, trigger: (actions) => setTriggerValue("actions", actions) });
      outbox.receive(scene, part.trigger);
      part.update();
      root.dataset.word = scene.word;
      root.ariaBusy = part.isWaiting;
      return () => setTimeout(() => root.isConnected || part.destroy?.());
    };
  }

  constructor(root) {
    this.root = root;
  }

  find(name) {
    return this.root.querySelector(`[data-part="${name}"]`);
  }

  send(name, values = {}) {
    const { word, model, revision } = this.scene;
    this.root.ariaBusy = true;
    outbox.add({ word, model, revision, name, arguments: values }, this.trigger);
  }

  get isWaiting() {
    return outbox.waiting.length > 0;
  }

  get canEdit() {
    return this.scene.editable && !this.scene.provisional;
  }

  /** The colour of a sense number, and the ink that reads on it. */
  colours(sense) {
    const [none, ...colours] = this.scene.palette;
    return sense ? colours[(sense - 1) % colours.length] : none;
  }

  badge(sense) {
    const [colour, ink] = this.colours(sense);
    const style = `background:${colour};color:${ink}`;
    return element("span", { className: "sense-badge", style }, sense || "–");
  }

  button(label, action, values, properties = {}) {
    const onclick = ({ detail }) => {
      // The second half of a double click may land on whatever has taken the button's place.
      const isMeant = detail < 2 || (lastClick === action && REPEATABLE.includes(action));
      if (isMeant) this.send((lastClick = action), values);
    };
    return element("button", { onclick, ...properties }, label);
  }
}

export const option = (value, label) => element("option", { value }, label);

/** A menu of things to do. `choices` holds pairs of a label and a function. */
export function menu(prompt, choices, properties = {}) {
  const heading = Object.assign(option("", prompt), { hidden: true });
  const select = element("select", { ariaLabel: prompt, disabled: !choices.length, ...properties });
  select.append(heading, ...choices.map(([label], index) => option(index, label)));
  select.onchange = () => {
    choices[select.value][1]();
    select.value = "";
  };
  return select;
}

/** Rebuild a node's children only if `state` changed, so that focus and open menus survive. */
export function redraw(node, state, children) {
  const key = JSON.stringify(state);
  if (node.drawnFor === key) return;
  node.drawnFor = key;
  node.replaceChildren(...children().flat().filter(Boolean));
}
