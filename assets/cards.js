// A card for each sense, with the controls that correct it.

import { counted, menu, number, option, percent, redraw } from "./actions.js";
import { element } from "./dom.js";
import { entryBox } from "./entries.js";
import { Field } from "./fields.js";

const LEAD = 42; // characters before the word in a shortened example
const ROOMY = 2; // with so few senses, every card is open
const CROWDED = 5;
const BRIEF = 4; // patterns on a closed card
const TELLING = 10; // lines, from which on the shares of their forms are shown
const NAME = "proper noun";
const UNSTABLE = 0.5;
const REPEATS = "A sentence that the corpus repeats counts once in every other figure";
const STABILITY = "How well this sense comes back in each half of the texts, from 0 to 1";

function example([left, word, right], isWhole) {
  const lead =
    isWhole || left.length < LEAD ? left : `…${left.slice(-LEAD).replace(/^\S{0,20} /, "")}`;
  return element(
    "p",
    { className: "example", dir: "auto" },
    lead,
    element("mark", {}, word),
    right,
  );
}

class Card {
  constructor(explorer) {
    this.explorer = explorer;
    this.summary = element("div", { className: "summary", onclick: (event) => this.focus(event) });
    this.fields = [
      new Field(explorer, "input", "rename", "label", { type: "text", ariaLabel: "Label" }),
      new Field(explorer, "textarea", "define", "definition", { rows: 2, ariaLabel: "Definition" }),
    ];
    this.controls = element("div");
    this.editor = element(
      "div",
      { className: "editor", hidden: true },
      this.fields.map((field) => field.node),
      this.controls,
    );
    this.node = element("article", { className: "card" }, this.summary, this.editor);
  }

  focus({ target }) {
    const { number, id } = this.sense;
    if (!id || target.closest("a, select, button:not(.label)") || !getSelection().isCollapsed) return;
    this.explorer.send("look", {
      sense: this.explorer.scene.focus === number ? null : number,
      leaf: null,
      pattern: "",
      tab: "",
    });
  }

  /** While the slider moves, `sense` may be only a sketch, with no id and no lines. */
  show(sense, count, isPreview) {
    const { explorer, node } = this;
    const isFocused = !isPreview && explorer.scene.focus === sense.number;
    const isOpen = isFocused || count <= ROOMY;
    const canEdit = explorer.canEdit && !isPreview;
    this.sense = sense;
    const drafts = canEdit ? this.fields.filter((field) => field.show(sense)) : [];
    this.editor.hidden = !canEdit || (this.editor.hidden && !drafts.length);
    node.dataset.sense = sense.number;
    node.classList.toggle("focused", isFocused);
    node.classList.toggle("open", isOpen);
    node.style = `--colour:${explorer.colours(sense.number)[0]};--share:${100 * sense.share}%;margin-left:${1.4 * (sense.depth ?? 0)}rem`;
    const { alike, pattern, dictionary } = explorer.scene;
    const state = [sense, isOpen, canEdit, this.editor.hidden, alike[sense.id], pattern, dictionary];
    redraw(this.summary, state, () => [
      this.header(canEdit),
      element("div", { className: "bar" }),
      sense.definition && element("p", { className: "definition", dir: "auto" }, sense.definition),
      entryBox(explorer, sense, canEdit),
      isOpen && this.synonyms(),
      element(
        "p",
        { className: "words" },
        sense.words.map((word) => this.wordLink(word, word)),
      ),
      this.patterns(isOpen),
      this.examples(isOpen),
      this.facts(),
      this.double(canEdit),
      isOpen && this.details(),
    ]);
    if (!this.editor.hidden) this.drawEditor();
  }

  wordLink(label, word, title = `Senses of ${word}`) {
    return this.explorer.button(label, "open", { word }, { className: "quiet", title });
  }

  header(canEdit) {
    const { number, label, id, pos, share } = this.sense;
    const onclick = () => {
      this.editor.hidden = !this.editor.hidden && this.fields.every((field) => field.save());
      this.explorer.paint();
      this.fields[0].node.focus();
      this.editor.scrollIntoView({ block: "nearest" });
    };
    return element(
      "header",
      {},
      this.explorer.badge(number),
      element("button", { className: "label quiet", dir: "auto", title: "Show its lines" }, label),
      element("small", { className: "id" }, [id, pos].filter(Boolean).join(" · ")),
      element("span", { className: "share" }, percent(share)),
      canEdit &&
        element("button", { className: "edit", onclick }, this.editor.hidden ? "Edit" : "Done"),
    );
  }

  synonyms() {
    const { synonyms = [], label } = this.sense;
    const more = synonyms.filter((word) => !label.includes(word));
    const links = more.map((word) => this.wordLink(word, word));
    return more.length > 0 && element("p", { className: "words synonyms" }, links);
  }

  /** By relation if there is room; else the commonest few. */
  patterns(isOpen) {
    const { patterns = [], number: sense } = this.sense;
    const link = ({ text, count, key, is_fixed }) =>
      this.explorer.button(
        [element("i", {}, text), element("small", {}, ` ${is_fixed ? "fixed phrase, " : ""}${number(count)}`)],
        "look",
        { pattern: key, sense, leaf: null, tab: "" },
        { className: "quiet", title: "Show its lines", ariaPressed: this.explorer.scene.pattern === key },
      );
    const row = (...children) => element("p", { className: "patterns", dir: "auto" }, ...children);
    if (!isOpen)
      return row(patterns.toSorted((a, b) => b.count - a.count).slice(0, BRIEF).map(link));
    const relations = Object.entries(Object.groupBy(patterns, ({ relation }) => relation));
    return relations.map(([name, own]) => row(element("small", {}, name), own.map(link)));
  }

  double(canEdit) {
    const { alike, senses } = this.explorer.scene;
    const heir = senses.find(({ id }) => id === alike[this.sense.id]);
    if (!heir) return null;
    const merge = this.explorer.button("Merge", "merge", { senses: [heir.id, this.sense.id] });
    const badge = this.explorer.badge(heir.number);
    return element("p", { className: "double" }, "Much like ", badge, canEdit && merge);
  }

  examples(isOpen) {
    const { examples, patterns } = this.sense;
    const { corporaUrl, editable } = this.explorer.scene;
    if (!examples) return element("p", { className: "example" });
    if (examples.length)
      return examples.slice(0, isOpen ? undefined : 1).map((parts) => example(parts, isOpen));
    if (patterns.length && !isOpen) return null;
    const offer =
      corporaUrl && editable && element("a", { href: corporaUrl }, "Build from more text");
    const where = corporaUrl ? "the example articles" : "this corpus";
    return element("p", {}, element("small", {}, `No line of ${where} has this sense. `, offer));
  }

  facts() {
    const { count, rawCount, stability, lines, capitalised, forms } = this.sense;
    const shaky = { className: stability < UNSTABLE ? "unstable" : "", title: STABILITY };
    const form = ([text, times], index) => [
      index ? ", " : "",
      this.wordLink(text, `"${text}"`, `Explore the exact form “${text}” on its own`),
      ` ${percent(times / lines)}`,
    ];
    return element(
      "p",
      { className: "facts" },
      element("span", {}, counted(count, "mention")),
      rawCount > count && element("span", { title: REPEATS }, `${number(rawCount)} with repeats`),
      stability !== null && element("span", shaky, `stability ${stability.toFixed(2)}`),
      lines >= TELLING && element("span", {}, `${percent(capitalised / lines)} capitalised`),
      lines >= TELLING && element("span", {}, forms.flatMap(form)),
    );
  }

  details() {
    const { topicsUrl } = this.explorer.scene;
    const topic = ({ id, words }) =>
      element(
        "span",
        {},
        element("a", { href: `${topicsUrl}&topic=${id}` }, `Topic ${id}`),
        ` ${words.slice(0, 3).join(", ")}`,
      );
    return element("p", { className: "facts" }, (this.sense.topics ?? []).map(topic));
  }

  drawEditor() {
    const { explorer } = this;
    const { senses, partsOfSpeech } = explorer.scene;
    const { id, parent, pos, leaves } = this.sense;
    const others = senses.filter((other) => other.id !== id);
    const siblings = senses.filter((other) => other.parent === parent).map((other) => other.id);
    const each = (act) =>
      others.map((other) => [`${other.number}. ${other.label}`, () => act(other.id)]);
    const nest = (under) => explorer.send("nest", { sense: id, under });
    const swap = (arrow, title, step) => {
      const other = siblings[siblings.indexOf(id) + step];
      const senses = step < 0 ? [id, other] : [other, id];
      return explorer.button(
        arrow,
        "reorder",
        { senses },
        { disabled: !other, title, ariaLabel: title },
      );
    };
    const speech = () => {
      const options = [option("", "Word class…"), partsOfSpeech.map((name) => option(name, name))];
      const onchange = ({ target }) => explorer.send("set_pos", { pos: target.value, sense: id });
      return Object.assign(
        element("select", { onchange, ariaLabel: "Part of speech" }, ...options),
        { value: pos },
      );
    };
    redraw(this.controls, [id, pos, leaves, senses.map((s) => [s.id, s.label, s.parent])], () => [
      speech(),
      menu(
        "Merge into…",
        each((heir) => explorer.send("merge", { senses: [heir, id] })),
      ),
      menu("Nest under…", [
        ...each(nest),
        ...(parent ? [["No other sense", () => nest(null)]] : []),
      ]),
      explorer.button(
        "Split",
        "split",
        { sense: id },
        { disabled: leaves.length < 2, title: "Split it at its top fork" },
      ),
      explorer.button(
        "Discard",
        "discard",
        { sense: id },
        { disabled: !others.length, title: "Call it noise" },
      ),
      swap("↑", "Move up", -1),
      swap("↓", "Move down", 1),
    ]);
  }
}

export class Deck {
  cards = new Map();

  constructor(explorer) {
    this.explorer = explorer;
  }

  /** Save every text that is being typed, and say whether all could be. */
  save() {
    return this.fields.map((field) => field.save()).every(Boolean);
  }

  get fields() {
    return [...this.cards.values()].flatMap((card) => card.fields);
  }

  /** The senses of a frame that the server has not described yet. Unchanged ones keep their lines. */
  sketches({ nodes, numbers }, described) {
    const { tree, kept } = this.explorer.scene;
    const senses = described ?? (kept ? [] : this.explorer.scene.senses);
    return nodes.map((node, place) => {
      const size = numbers.filter((number) => number === place + 1).length;
      const { leaves } = senses[place] ?? { leaves: [] };
      const isSame = leaves.length === size && leaves.every((leaf) => numbers[leaf] === place + 1);
      return isSame ? senses[place] : { ...tree.nodes[node], number: place + 1 };
    });
  }

  place(senses, list) {
    const nodes = senses.map(({ number }) => this.cards.get(number).node);
    for (const child of [...list.children]) if (!nodes.includes(child)) child.remove();
    nodes.forEach(
      (node, place) =>
        list.children[place] === node || list.insertBefore(node, list.children[place]),
    );
  }

  drawFold(names) {
    const fold = this.explorer.find("fold");
    const share = percent(names.reduce((sum, name) => sum + name.share, 0));
    fold.hidden = !names.length;
    fold.open ||= names.some(({ number }) => number === this.explorer.scene.focus);
    fold.firstChild.textContent = `Names (${share}): ${names.map(({ label }) => label).join("; ")}`;
  }

  drawUnlisted() {
    const { dictionary, senses, word } = this.explorer.scene;
    Object.assign(this.explorer.find("unlisted"), {
      hidden: !dictionary || senses.some(({ match }) => match),
      textContent: `${dictionary} has no entry for ${word}.`,
    });
  }

  /** `preview` is the frame of another cut, and `described` the last senses that have arrived. */
  show(preview, described) {
    const { explorer } = this;
    const { word, model, discarded } = explorer.scene;
    const fresh = described?.length === preview?.nodes.length && described;
    const senses = preview ? fresh || this.sketches(preview, described) : explorer.scene.senses;
    const list = explorer.find("cards");
    if (word !== this.word || model !== this.model) {
      for (const field of this.fields) field.isDirty = false; // its draft waits for that word
      this.cards.clear();
      list.parentNode.scrollTop = 0;
      explorer.find("fold").open = false;
    }
    Object.assign(this, { word, model });
    const isOwn = ({ pos }) => pos !== NAME;
    const names = senses.some(isOwn) ? senses.filter((sense) => !isOwn(sense)) : [];
    const own = senses.filter((sense) => !names.includes(sense));
    list.classList.toggle("crowded", own.length >= CROWDED);
    this.cards = new Map(
      senses.map(({ number }) => [number, this.cards.get(number) ?? new Card(explorer)]),
    );
    this.place(own, list);
    this.place(names, explorer.find("names"));
    this.drawFold(names);
    this.drawUnlisted();
    for (const sense of senses)
      this.cards.get(sense.number).show(sense, isOwn(sense) ? own.length : senses.length, Boolean(preview));

    const gone = preview ? [] : discarded;
    redraw(explorer.find("discarded"), gone, () =>
      gone.map(({ id, label }) =>
        element(
          "p",
          {},
          `Discarded: ${id} ${label}`,
          explorer.canEdit && explorer.button("Restore", "restore", { sense: id }),
        ),
      ),
    );
  }
}
