// A box for a sense's label or definition. What is typed stays in the tab until it is saved.

import { counted } from "./actions.js";
import { element } from "./dom.js";

const resent = new Set(); // a draft is sent again only once, since it may have been refused

export class Field {
  isDirty = false;

  /** `name` is the sense's property, and `action` the edit that sets it. */
  constructor(explorer, tag, action, name, properties) {
    Object.assign(this, { explorer, action, name });
    this.node = element(tag, { ...properties, placeholder: properties.ariaLabel, dir: "auto" });
    this.node.oninput = () => this.type();
    this.node.onblur = () => void this.save();
    this.node.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.node.blur();
    };
  }

  /** What a draft was typed over. It applies to nothing else. */
  get base() {
    return JSON.stringify([this.sense[this.name], this.sense.leaves]);
  }

  type() {
    const excess = [...this.node.value].length - this.explorer.scene.longestText;
    const complaint = `This is not saved yet. Shorten it by ${counted(excess, "character")}.`;
    this.node.setCustomValidity(excess > 0 ? complaint : "");
    sessionStorage.setItem(this.key, JSON.stringify({ text: this.node.value, base: this.base }));
    this.isDirty = true;
    this.explorer.drawStatus();
  }

  /** Whether nothing is left unsaved. */
  save() {
    if (this.isDirty && this.node.checkValidity()) {
      this.isDirty = false;
      this.explorer.send(this.action, { sense: this.sense.id, [this.name]: this.node.value });
    }
    return !this.isDirty;
  }

  /** Show the stored text; or else a draft that never got there, and say so. */
  show(sense) {
    this.sense = sense;
    this.key = JSON.stringify([this.explorer.scene.model, sense.id, this.name]);
    if (this.isDirty || this.explorer.isWaiting) return false;
    const { text, base } = JSON.parse(sessionStorage.getItem(this.key)) ?? {};
    const isDefault = this.name === "label" && !text?.trim(); // the suggested label comes back
    if (base !== this.base || isDefault || text.trim() === sense[this.name]) {
      sessionStorage.removeItem(this.key);
      this.node.value = sense[this.name];
      return false;
    }
    this.node.value = text;
    this.type();
    if (!resent.has(this.key + text)) setTimeout(() => this.save());
    resent.add(this.key + text);
    return true;
  }
}
