// One page of a word's lines. The server filters and sorts; this draws, selects and labels.

import { Part, counted, menu, number, option, redraw } from "./actions.js";
import { element } from "./dom.js";
import { previews } from "./previews.js";

const SIDE = 130; // characters: more than a line can show
const TYPING_PAUSE = 250; // ms
const CASES = { "": "Any case", upper: "Capitalised", lower: "Lower case" };

class Concordance extends Part {
  selected = new Set();
  widened = new Set();

  constructor(root) {
    super(root);
    this.search = this.find("search");
    this.search.oninput = () => {
      clearTimeout(this.typing);
      this.typing = setTimeout(() => {
        this.typing = null;
        this.send("look", { search: this.search.value });
      }, TYPING_PAUSE);
    };
    this.listening = new AbortController();
    const preview = ({ detail }) => this.preview(detail?.lines);
    previews.addEventListener("change", preview, { signal: this.listening.signal });
  }

  destroy() {
    this.listening.abort();
  }

  /** The server still holds the cut that it sent, so another cut's lines cannot be edited. */
  preview(lines) {
    this.scene = { ...this.served, ...lines };
    this.root.inert = Boolean(lines);
    this.draw();
  }

  /** Lines go by their index, which changes when the rest of a sample's lines have been read. */
  send(name, values = {}) {
    super.send(name, "lines" in values ? { ...values, among: this.scene.inCorpus } : values);
  }

  update() {
    const { view } = this.scene;
    const word = JSON.stringify([this.scene.model, this.scene.word, this.scene.inCorpus]);
    const filters = JSON.stringify({ ...view, page: null, order: null });
    if (word !== this.word) this.widened.clear();
    if (word !== this.word || !this.canEdit) this.selected.clear();
    if (filters !== this.filters) this.isAllSelected = false;
    Object.assign(this, { word, filters });
    if (!this.typing && !this.isWaiting) this.search.value = view.search;
    this.served = this.scene;
    this.preview(null);
  }

  draw() {
    this.drawTitle();
    this.drawSenses();
    this.drawRules();
    this.drawTools();
    this.drawMessage();
    this.drawLines();
    this.drawPager();
  }

  /** Lines that a bar or a collocation chose may lie well below it. */
  drawTitle() {
    const node = this.find("title");
    const text = this.scene.title && `Lines of ${this.scene.title}`;
    if (node.textContent === text) return;
    node.textContent = text;
    if (text) node.scrollIntoView({ behavior: "smooth", block: "center" });
  }

  drawSenses() {
    const { senses, senseless, view, leaf, title } = this.scene;
    const chip = (sense, label, count) => {
      const parts = [
        sense !== null && this.badge(sense),
        element("bdi", {}, label),
        element("small", {}, number(count)),
      ];
      return this.button(parts, "look", { sense }, { ariaPressed: view.sense === sense });
    };
    redraw(this.find("senses"), [senses, senseless, view.sense, view.leaf], () => [
      chip(
        null,
        "All senses",
        senses.reduce((sum, { count }) => sum + count, senseless),
      ),
      senses.map(({ number, label, count }) => (count > 0 || !title) && chip(number, label, count)),
      senseless > 0 && chip(0, "No sense", senseless),
      view.leaf !== null &&
        this.button(`Leaf: ${leaf ?? "none"} ✕`, "look", { leaf: null }, { ariaPressed: true }),
    ]);
  }

  /** The pattern that the lines are filtered by, and the rules that were made of patterns. */
  drawRules() {
    const { pattern, rules, senses, view } = this.scene;
    const of = senses.find(({ number }) => number === view.sense)?.id ?? null;
    const rule = ({ key, text, sense }) =>
      element(
        "span",
        { className: "rule" },
        this.button(text, "look", { pattern: key, sense: null }, { title: "Show its lines" }),
        " → ",
        this.badge(sense),
        this.canEdit &&
          this.button("✕", "remove_rule", { pattern: key }, { ariaLabel: `Remove the rule for ${text}` }),
      );
    const saver = () =>
      menu("Save as a rule: move to…", [
        ...this.destinations((to) => this.send("add_rule", { pattern: pattern.key, to, of })),
        ["A new sense", () => this.send("create_by_rule", { pattern: pattern.key, of })],
      ]);
    redraw(this.find("rules"), [pattern, rules, senses, of, this.canEdit], () => [
      pattern && this.button(`Pattern: ${pattern.text} ✕`, "look", { pattern: "" }, { ariaPressed: true }),
      pattern?.isListed && this.canEdit && saver(),
      rules.length > 0 && element("small", {}, "Rules"),
      rules.map(rule),
    ]);
  }

  drawTools() {
    const { view, orders, subsets, forms, labelled, untaught } = this.scene;
    const filter = (name, ariaLabel, choices) => {
      const onchange = ({ target }) => this.send("look", { [name]: target.value });
      const select = element(
        "select",
        { ariaLabel, onchange },
        choices.map((pair) => option(...pair)),
      );
      return Object.assign(select, { value: view[name] });
    };
    redraw(
      this.find("filters"),
      [view.order, view.form, view.case, view.only, subsets, forms],
      () => [
        filter(
          "order",
          "Sort by",
          Object.entries(orders).map(([key, name]) => [key, `Sort: ${name.toLowerCase()}`]),
        ),
        filter("form", "Written form", [
          ["", "Any form"],
          ...forms.map(([form, count]) => [form, `${form} (${number(count)})`]),
        ]),
        filter("case", "Case", Object.entries(CASES)),
        filter("only", "Show", Object.entries(subsets)),
      ],
    );
    const teach = {
      className: "primary",
      disabled: !untaught,
      onclick: ({ target }) => {
        Object.assign(target, { disabled: true, textContent: "Retagging every line…" });
        this.find("teaching").drawnFor = null;
        this.send("teach");
      },
      title: "Learn from your labels, and retag the other lines",
    };
    redraw(this.find("teaching"), [labelled, untaught, this.canEdit], () =>
      this.canEdit
        ? [
            labelled > 0 && element("small", {}, `${counted(labelled, "line")} labelled`),
            this.button("Label the least certain", "look", {
              only: "doubtful",
              order: "",
              sense: null,
              tab: "",
            }),
            labelled + untaught > 0 && element("button", teach, "Teach the tagger"),
          ]
        : [],
    );
  }

  message() {
    const { moves, view, total, inCorpus } = this.scene;
    if (moves) {
      const move = ([from, to, count]) =>
        `${number(count)} from ${from ?? "no sense"} to ${to ?? "no sense"}`;
      const moved = moves.reduce((sum, [, , count]) => sum + count, 0);
      if (!moved) return "The tagger has learned your labels, and no other line changed its sense.";
      return `Teaching retagged ${counted(moved, "line")}: ${moves.slice(0, 4).map(move).join(", ")}${moves.length > 4 ? ", and more" : ""}. Undo takes it back.`;
    }
    if (!total)
      return inCorpus
        ? "No line passes these filters."
        : "The articles at hand have no line with this word.";
    if (view.only === "doubtful" && this.canEdit) {
      return "Labels on these lines teach the most. Confirm a line with ✓, or click its number to move it. Then teach the tagger.";
    }
  }

  drawMessage() {
    const text = this.message();
    redraw(this.find("message"), [text], () => [text && element("p", { role: "status" }, text)]);
  }

  /** Each sense, and noise, as a place to move lines to. */
  destinations(move) {
    const senses = this.scene.senses.map(({ id, number, label }) => [
      `${number}. ${label}`,
      () => move(id),
    ]);
    return [...senses, ["No sense (noise)", () => move(null)]];
  }

  drawLines() {
    const { lines, senses, word } = this.scene;
    const list = this.find("lines");
    while (list.children.length > lines.length) list.lastChild.remove();
    lines.forEach((row, place) => {
      const node =
        list.children[place] ??
        list.appendChild(element("div", { className: "line", role: "listitem" }));
      const isWide = this.widened.has(row.line);
      Object.assign(node.dataset, { line: row.line, sense: row.sense });
      node.classList.toggle("wide", isWide);
      node.style = `--colour:${this.colours(row.sense)[0]}`;
      const names = senses.map(({ id, label }) => id + label);
      redraw(node, [word, row, isWide, this.canEdit, names], () => this.cells(row, isWide));
      if (this.canEdit) node.firstChild.checked = this.isAllSelected || this.selected.has(row.line);
    });
    this.drawSelection();
  }

  cells(row, isWide) {
    const { line, labelled, starred, was, source, copies } = row;
    const lines = [line];
    const sense = this.scene.senses.find(({ number }) => number === row.sense);
    const mover = () =>
      menu(
        "Move this line to…",
        this.destinations((to) => this.send("move", { lines, to })),
      );
    const toggle = (sign, title, ariaPressed, action, values) =>
      this.button(sign, action, { lines, ...values }, { title, ariaLabel: title, ariaPressed });
    const onclick = (event) => this.select(line, event);
    return [
      this.canEdit && element("input", { type: "checkbox", ariaLabel: "Select line", onclick }),
      element(
        "span",
        { className: "sense", title: sense?.label ?? "No sense" },
        was !== null && [this.badge(was), " → "],
        this.badge(row.sense),
        this.canEdit && mover(),
      ),
      this.text(row, isWide),
      element(
        "small",
        { className: "source", title: source, dir: "auto" },
        copies > 1 &&
          element(
            "b",
            { title: `The corpus has this sentence ${number(copies)} times. It counts once.` },
            `×${number(copies)} `,
          ),
        source,
      ),
      this.canEdit && [
        labelled
          ? toggle("✓", "Remove your label", true, "unlabel")
          : toggle("✓", "Confirm this sense", false, "move", { to: sense?.id ?? null }),
        toggle(starred ? "★" : "☆", "Star as an example", starred, "star", { on: !starred }),
      ],
    ];
  }

  text({ line, parts: [left, word, right], metadata }, isWide) {
    const widen = () => {
      this.widened.delete(line) || this.widened.add(line);
      this.drawLines();
    };
    const onclick = () => getSelection().toString() || widen();
    const onkeydown = ({ key }) => key === "Enter" && widen();
    const facts = Object.entries(metadata).map((pair) => pair.join(": "));
    return element(
      "div",
      {
        className: "text",
        dir: "auto",
        tabIndex: 0,
        title: isWide ? "" : "Show the paragraph",
        onclick,
        onkeydown,
      },
      element("span", {}, isWide ? left : left.slice(-SIDE)),
      element("mark", {}, word),
      element("span", {}, isWide ? right : right.slice(0, SIDE)),
      isWide && element("small", {}, facts.join(" · ")),
    );
  }

  /** Shift extends the choice from the last line clicked. */
  select(line, { shiftKey, target }) {
    const shown = this.scene.lines.map((row) => row.line);
    const from = shiftKey && shown.includes(this.anchor) ? this.anchor : line;
    const [first, last] = [shown.indexOf(from), shown.indexOf(line)].sort((a, b) => a - b);
    if (this.isAllSelected) this.selected = new Set(shown);
    for (const each of shown.slice(first, last + 1))
      this.selected[target.checked ? "add" : "delete"](each);
    Object.assign(this, { anchor: line, isAllSelected: false });
    this.drawLines();
  }

  drawSelection() {
    const { total, senses } = this.scene;
    const size = this.isAllSelected ? total : this.selected.size;
    const choose = (isAllSelected) => {
      this.isAllSelected = isAllSelected;
      this.selected.clear();
      this.drawLines();
    };
    const act = (action, values) => {
      this.send(action, { lines: this.isAllSelected ? "all" : [...this.selected], ...values });
      choose(false);
    };
    const button = (label, onclick) => element("button", { onclick }, label);
    redraw(this.find("selection"), [size, total, senses], () => {
      const create = () => act("create", { label: label.value });
      const onkeydown = ({ key }) => key === "Enter" && create();
      const label = element("input", {
        type: "text",
        placeholder: "Label of a new sense",
        ariaLabel: "Label of a new sense",
        onkeydown,
      });
      if (!size) return [];
      return [
        element("b", {}, `${counted(size, "line")} selected`),
        menu(
          "Move to…",
          this.destinations((to) => act("move", { to })),
        ),
        label,
        button("Make a sense", create),
        button("Star", () => act("star")),
        button("Remove labels", () => act("unlabel")),
        size < total && button(`Select all ${number(total)}`, () => choose(true)),
        button("Clear", () => choose(false)),
      ];
    });
  }

  drawPager() {
    const {
      view: { page },
      pages,
      total,
      first,
      lines,
    } = this.scene;
    const turn = (label, to) =>
      this.button(label, "look", { page: to }, { disabled: to < 1 || to > pages });
    const range = `Lines ${number(first)} to ${number(first + lines.length - 1)} of ${number(total)}`;
    redraw(this.find("pager"), [page, total], () => [
      total > 0 && element("small", {}, range),
      pages > 1 && [turn("Previous", page - 1), turn("Next", page + 1)],
    ]);
  }
}

export default Concordance.component(".concordance");
