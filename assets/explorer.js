// The slider and what it moves. Every cut's frame is here already, so a drag waits for no server.

import { Part, counted, number, redraw } from "./actions.js";
import { Deck } from "./cards.js";
import { element, library } from "./dom.js";
import { outbox } from "./outbox.js";
import { NetworkPanel, TreePanel } from "./panels.js";
import { themeColour } from "./picture.js";
import { previews } from "./previews.js";

const NOTICE_TIME = 9000; // ms
const ACTIVITY_TIME = 500; // ms between two reports

// Both download while the first scene is read.
const libraries = { tree: library("plotly"), network: library("vis-network") };

let noticed; // the last notice that was shown, also before a visit to another page

class Explorer extends Part {
  panels = [];

  constructor(root) {
    super(root);
    this.deck = new Deck(this);
    this.slider = this.find("slider");
    this.slider.oninput = () => this.drag(this.slider.valueAsNumber);
    this.slider.onchange = () => this.release();
    this.slider.onpointerdown = () => this.hold();
    this.listening = new AbortController();
    const { signal } = this.listening;
    addEventListener("keydown", (event) => this.shortcut(event), { signal });
    for (const type of ["keydown", "input", "pointerdown"])
      addEventListener(type, () => this.reportActivity(), { signal, capture: true });
    addEventListener("beforeunload", (event) => this.leave(event), { signal });
    addEventListener("pagehide", () => this.deck.save(), { signal });
    document.addEventListener("visibilitychange", () => this.deck.save(), { signal });
    outbox.addEventListener("change", () => this.drawStatus(), { signal });
    previews.addEventListener("change", () => this.paint(), { signal });
    Object.entries({ network: NetworkPanel, tree: TreePanel }).forEach(([name, Panel], place) => {
      libraries[name].then(() => {
        this.panels.splice(place, 0, new Panel(this, name));
        this.paint();
      });
    });
  }

  destroy() {
    this.deck.save();
    outbox.rest();
    this.listening.abort();
    for (const panel of this.panels) panel.destroy();
  }

  /** Save what is being typed. If some text cannot be saved, the browser asks before it leaves. */
  leave(event) {
    if (!this.deck.save() || outbox.isOverdue) event.preventDefault();
  }

  /** The server stops reading the word's other lines meanwhile, and leaves the cores to us. */
  reportActivity() {
    const { sampledFrom, session } = this.scene;
    if (!sampledFrom || performance.now() - this.reported < ACTIVITY_TIME) return;
    this.reported = performance.now();
    navigator.sendBeacon(new URL(`../activity/${session}`, import.meta.url));
  }

  get maxK() {
    return this.scene.tree.frames.length;
  }

  update() {
    const { word, mentions, sampledFrom, edges, k, tree } = this.scene;
    const isNewTree = tree.id !== this.treeId;
    // An answer to an earlier position must not pull the slider from under the hand.
    if (isNewTree || !(this.isHeld || this.isWaiting)) this.k = this.sentK = k;
    this.treeId = tree.id;
    this.readTheme();
    previews.reset(this.scene);
    previews.follow(this.isHeld ? this.k : null);
    this.find("word").textContent = word;
    this.find("facts").textContent = sampledFrom
      ? `${number(mentions)} of ${counted(sampledFrom, "mention")}`
      : counted(mentions, "mention");
    this.find("edges").textContent = edges;
    Object.assign(this.slider, { max: this.maxK, disabled: this.maxK < 2 });
    this.drawTicks();
    this.drawKeeping();
    this.drawNotice();
    this.paint();
    this.drawStatus();
  }

  /** Not while painting, when it would make the browser work out all styles twice. */
  readTheme() {
    [this.ink, this.paper] = ["text", "background"].map((name) => themeColour(this.root, name));
  }

  hold() {
    this.isHeld = true;
    this.readTheme();
    previews.follow(this.k);
    const listening = new AbortController();
    const letGo = () => {
      listening.abort();
      this.isHeld = false;
      this.release();
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, letGo, listening);
  }

  drag(k) {
    if (k === this.k) return;
    this.k = k;
    this.reportActivity();
    this.pendingPaint ??= requestAnimationFrame(() => {
      this.pendingPaint = null;
      if (this.isHeld) previews.follow(this.k);
      this.paint();
    });
  }

  release() {
    if (this.k !== this.sentK) this.send("recut", { k: (this.sentK = this.k) });
  }

  paint() {
    const { tree, frame, k } = this.scene;
    const preview = this.k === k ? null : tree.frames[this.k - 1];
    // The network goes first: it measures the page, which is quick only while that is unchanged.
    for (const panel of this.panels) panel.show(preview ?? frame);
    this.slider.value = this.k;
    this.find("count").textContent = counted(this.k, "sense");
    this.deck.show(preview, previews.latest?.senses);
    this.drawFiner(preview ? null : this.scene.finer);
    this.root.dataset.k = this.k;
  }

  drawFiner(finer) {
    redraw(this.find("finer"), [finer], () =>
      finer ? [element("span", {}, finer.text), this.button("Show", "recut", { k: finer.k })] : [],
    );
  }

  drawTicks() {
    const { suggested } = this.scene;
    const along = (k) => (k - 1) / Math.max(1, this.maxK - 1);
    const isNear = (k) => Math.abs(along(k) - along(suggested) - 0.1) < 0.16;
    const place = (k) => ({ style: `left:${100 * along(k)}%` });
    const back = { ...place(suggested), className: "quiet", title: "Go to the suggested cut" };
    redraw(this.find("ticks"), [suggested, this.maxK], () => [
      [1, this.maxK].map((k) => !isNear(k) && element("span", place(k), k)),
      this.button("▲ suggested", "recut", { k: suggested }, back),
    ]);
  }

  /** Apart from the buttons, so that a click survives the save that it sets off. */
  drawStatus() {
    const { kept, provisional } = this.scene;
    const unsaved = this.deck.fields.filter((field) => field.isDirty);
    const complaint = unsaved.map(({ node }) => node.validationMessage).find(Boolean);
    const [kind, text, title] = [
      complaint && ["provisional", complaint, ""],
      outbox.isSaving && ["provisional", "Saving…", "The app has not confirmed your last edit"],
      unsaved.length && ["provisional", "Editing", "Enter saves the text"],
      provisional && ["provisional", "Provisional", "The kept senses are unchanged"],
      kept && ["kept", "✓ Kept", "These senses are in the inventory, and every edit is saved"],
      ["", "", ""],
    ].find(Boolean);
    Object.assign(this.find("status"), { className: `status ${kind}`, textContent: text, title });
  }

  drawKeeping() {
    const { kept, provisional, editable, undo, redo, effects } = this.scene;
    const step = (label, name, action) =>
      this.button(label, name, {}, { disabled: !action, title: `${label}: ${action}` });
    const keep = { className: "primary", title: "Save these senses in your inventory" };
    redraw(this.find("keeping"), [kept, provisional, editable, undo, redo], () => [
      provisional && this.button("Back to kept", "recut", { method: "", encoder: "" }),
      editable &&
        kept &&
        this.button("Remove", "unkeep", {}, { title: "Take this word out of the inventory" }),
      editable &&
        !provisional &&
        (undo || redo) && [step("Undo", "undo", undo), step("Redo", "redo", redo)],
      editable &&
        !kept &&
        this.button(provisional ? "Keep this cut instead" : "Keep this cut", "keep", {}, keep),
    ]);
    const told = editable && effects.length ? `If you keep this cut: ${effects.join(" ")}` : "";
    Object.assign(this.find("effects"), { textContent: told, hidden: !told });
  }

  drawNotice() {
    const { notice } = this.scene;
    const node = this.find("notice");
    if (notice && notice.id !== noticed) {
      const hide = () => (node.hidden = true);
      Object.assign(node, { hidden: false, textContent: notice.text, onclick: hide });
      noticed = notice.id;
      setTimeout(() => noticed === notice.id && hide(), NOTICE_TIME);
    }
  }

  shortcut(event) {
    const isTyping = event.composedPath()[0].matches("textarea, [type=text], [type=search]");
    if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    const action = event.shiftKey ? "redo" : "undo";
    if (this.canEdit && this.scene[action]) this.send(action);
  }

  showLeaf(leaf) {
    this.send("look", { leaf, sense: null, pattern: "", tab: "" });
    document.querySelector(".st-key-tab")?.scrollIntoView({ behavior: "smooth", block: "center" });
  }
}

export default Explorer.component(".explorer");
