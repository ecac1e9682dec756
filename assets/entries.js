// On a sense's card: the dictionary entry that fits it best, or the ones that it is linked to.

import { menu } from "./actions.js";
import { element } from "./dom.js";

const BRIEF = 90; // characters of a definition in a menu
const FIT = "How near the entry's definition is to this sense's lines, from 0 to 1";

const note = (text, title = "") => element("small", { title }, text);

function choice({ id, pos, definition }) {
  const brief = definition.length > BRIEF ? `${definition.slice(0, BRIEF)}…` : definition;
  return `${pos && `(${pos}) `}${brief} [${id}]`;
}

export function entryBox(explorer, sense, canEdit) {
  const { match, links = [] } = sense;
  if (!match && !links.length) return null;
  const { dictionary } = explorer.scene;
  const linking = ({ id, definition }) => ({ sense: sense.id, dictionary, entry: id, definition });
  const [best, ...rest] = match?.entries ?? [];
  const others =
    canEdit &&
    rest.length > 0 &&
    menu(
      "Other…",
      rest.map((entry) => [choice(entry), () => explorer.send("link", linking(entry))]),
      { title: "Take another of this word's entries" },
    );
  const row = (...children) => element("div", {}, ...children);

  const linked = () =>
    row(
      note(`✓ ${links.map((link) => `${link.entry} of ${link.dictionary}`).join(", ")}`),
      match?.linked > 0 && others,
      canEdit && explorer.button("Unlink", "unlink", { sense: sense.id }),
    );
  const offered = () => [
    row(
      note(`${match.isDoubtful ? "No entry fits well. Nearest:" : "Entry"} ${best.id}`, dictionary),
      note(`fit ${best.fit.toFixed(2)}`, FIT),
      others,
      canEdit &&
        explorer.button(sense.definition ? "Take instead" : "Take", "link", linking(best), {
          title: "Make this the sense's definition, and link the two",
        }),
    ),
    element("p", { dir: "auto" }, best.pos && element("i", {}, `${best.pos} `), best.definition),
  ];
  return element(
    "div",
    { className: match?.isDoubtful ? "entry doubtful" : "entry" },
    links.length > 0 && linked(),
    best && !match.linked && offered(),
  );
}
