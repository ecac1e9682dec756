// What the components share.

/** Strings among the children become text nodes, so users' text is never read as HTML. */
export function element(tag, properties = {}, ...children) {
  const { dataset = {}, ...rest } = properties;
  const node = Object.assign(document.createElement(tag), rest);
  Object.assign(node.dataset, dataset);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

/** The same for SVG. */
export function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const pair of Object.entries(attributes)) node.setAttribute(...pair);
  node.append(...children);
  return node;
}

const libraries = {};

/** Load "plotly" or "vis-network" from this server, once. They define `Plotly` and `vis`. */
export function library(name) {
  return (libraries[name] ??= new Promise((onload, onerror) => {
    const src = new URL(`${name}.js`, import.meta.url);
    document.head.append(element("script", { src, onload, onerror }));
  }));
}

export function save(name, href) {
  element("a", { download: name, href }).click();
}
