// Saving a figure as SVG or PNG. As a component: the two buttons under a Streamlit chart.

import { element, library, save, shape } from "./dom.js";

const PNG_SCALE = 3;
const FONT = "Arial, Helvetica, sans-serif"; // the page's own font is not on other machines
const PADDING = 6;

export const themeColour = (node, name) =>
  getComputedStyle(node).getPropertyValue(`--st-${name}-color`).trim();

/** An SVG element as a data URL, on a solid background that is large enough for every label. */
export function uncropped(picture, background) {
  for (const text of picture.querySelectorAll("text")) text.style.fontFamily = FONT;
  const stage = element("div", { style: "position:fixed;left:0;top:0;opacity:0" }, picture);
  document.body.append(stage);
  const boxes = [picture, ...picture.querySelectorAll("text:not([clip-path] *)")].map((node) =>
    node.getBoundingClientRect(),
  );
  stage.remove();
  const [x, y] = ["left", "top"].map((side) => Math.min(...boxes.map((b) => b[side])) - PADDING);
  const width = Math.ceil(Math.max(...boxes.map(({ right }) => right)) + PADDING - x);
  const height = Math.ceil(Math.max(...boxes.map(({ bottom }) => bottom)) + PADDING - y);
  const whole = shape(
    "svg",
    { width, height, viewBox: [x, y, width, height].join(" ") },
    shape("rect", { x, y, width, height, fill: background }),
    shape("g", { "text-anchor": picture.getAttribute("text-anchor") ?? "start" }, ...picture.children),
  );
  return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(whole))}`;
}

/** A plotly chart as it is on screen, on a solid background, as a data URL. */
export async function plotlySvg(plot, background) {
  if (!window.Plotly) await library("plotly");
  const layout = { ...plot.layout, paper_bgcolor: background };
  const size = { width: plot.clientWidth, height: plot.clientHeight };
  const svg = await Plotly.toImage({ data: plot.data, layout }, { format: "svg", imageDataOnly: true, ...size });
  return uncropped(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement, background);
}

async function toPng(svg) {
  const image = element("img", { src: svg });
  await image.decode();
  const size = { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height };
  const canvas = element("canvas", size);
  canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
  return canvas.toDataURL("image/png");
}

/** `name()` gives the file's stem, and `draw()` an SVG data URL. */
export function saveButtons(name, draw) {
  return ["svg", "png"].map((format) => {
    const onclick = async () => {
      const svg = await draw();
      save(`${name()}.${format}`, format === "svg" ? svg : await toPng(svg));
    };
    const title = `Save the picture as ${format.toUpperCase()}`;
    return element("button", { onclick, title }, format.toUpperCase());
  });
}

export default function ({ data, parentElement }) {
  const { host } = parentElement;
  const plot = () => host.closest("[class*=st-key-chart_]").querySelector(".js-plotly-plot");
  const draw = () => plotlySvg(plot(), themeColour(host, "background"));
  parentElement.querySelector("span").replaceChildren(...saveButtons(() => data, draw));
}
