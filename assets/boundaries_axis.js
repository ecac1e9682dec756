// An axis beside a picture: round numbers in the data's own units, and its name.

import { element } from "./dom.js";

const ROOM = { across: 60, up: 50 }; // pixels between ticks, at least

const exponent = (value) => Math.floor(Math.log10(Math.abs(value)) + 1e-9);

/** With as many decimals as tell it from a value `step` away. Years get no comma. */
export function written(value, step) {
  const decimals = Math.max(0, -exponent(step));
  const rounded = Math.abs(value) < step / 2 ? 0 : value;
  const digits = exponent(rounded) - exponent(step) + 1;
  const needed = { maximumSignificantDigits: Math.min(15, Math.max(1, digits)) };
  let options = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  if (step < 1e-6 || step >= 1e13) options = { notation: "scientific", ...needed };
  else if (step >= 1e4) options = { notation: "compact", ...needed };
  return rounded.toLocaleString("en", { useGrouping: "min2", ...options }).replace("-", "−");
}

export class Axis {
  constructor(direction) {
    this.direction = direction;
    this.node = element("div", { className: `axis ${direction}` });
  }

  /** `first` is the value at the left or the top, and `last` that `length` pixels on. */
  draw(name, first, last, length) {
    const [low, high] = [Math.min(first, last), Math.max(first, last)];
    const least = ((high - low) * ROOM[this.direction]) / length;
    const power = 10 ** exponent(least);
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
    const start = Math.ceil(low / step);
    const ticks = Array.from({ length: Math.floor(high / step) - start + 1 }, (_, index) => {
      const value = (start + index) * step;
      const tick = element("span", {}, written(value, step));
      tick.style.setProperty("--at", `${(100 * (value - first)) / (last - first)}%`);
      return tick;
    });
    this.node.replaceChildren(element("b", { title: name }, name), ...ticks);
  }
}
