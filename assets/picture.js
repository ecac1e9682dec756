// Saving a figure as SVG or PNG. As a component: the two buttons under a Streamlit chart.

import { element, library, save } from "./dom.js";

const PNG_SCALE = 3;

export const themeColour = (node, name) =>
  getComputedStyle(node).getPropertyValue(`--st-${name}-color`).trim();

/** A plotly chart as it is on screen, on a solid background, as a data URL. */
export async function plotlySvg(plot, background, data = plot.data) {
  if (!window.Plotly) await library("plotly");
  const layout = { ...plot.layout, paper_bgcolor: background };
  const size = { width: plot.clientWidth, height: plot.clientHeight };
  return Plotly.toImage({ data, layout }, { format: "svg", ...size });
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
