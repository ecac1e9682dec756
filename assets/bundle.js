// Streamlit sends and lists each file by itself, which takes minutes for a folder of a thousand.
// This joins them into one before the uploader sees them. wsi_core/library/uploads.py reads it.

const FEW = 6;

function bundle(named) {
  const index = named.map(([name, file]) => [name, file.size]);
  const tops = new Set(named.map(([name]) => name.split("/")[0]));
  const title = tops.size === 1 ? [...tops][0] : "my-corpus";
  const parts = [`${JSON.stringify(index)}\n`, ...named.map(([, file]) => file)];
  return new File(parts, `${title}.${named.length}-files`);
}

function fill(input, named) {
  const transfer = new DataTransfer();
  transfer.items.add(bundle(named));
  input.files = transfer.files;
}

async function* walk(entry) {
  if (entry.isFile) {
    yield [entry.fullPath.slice(1), await new Promise((ok, fail) => entry.file(ok, fail))];
    return;
  }
  const reader = entry.createReader();
  const next = () => new Promise((ok, fail) => reader.readEntries(ok, fail));
  for (let entries = await next(); entries.length; entries = await next()) {
    for (const child of entries) yield* walk(child);
  }
}

export default function ({ data: selector }) {
  const listening = new AbortController();
  const early = { capture: true, signal: listening.signal };

  function chosen({ target: input }) {
    if (!input.closest(selector) || !(input.files?.length > FEW)) return;
    fill(input, Array.from(input.files, (file) => [file.webkitRelativePath || file.name, file]));
  }

  async function dropped(event) {
    const input = event.target.closest(selector)?.querySelector("input[type=file]");
    const entries = Array.from(event.dataTransfer.items, (item) => item.webkitGetAsEntry());
    if (!input || entries.includes(null)) return;
    if (entries.length <= FEW && entries.every((entry) => entry.isFile)) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.dispatchEvent(new DragEvent("dragleave", { bubbles: true }));
    const named = [];
    for (const entry of entries) for await (const pair of walk(entry)) named.push(pair);
    fill(input, named);
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }

  document.addEventListener("change", chosen, early);
  document.addEventListener("drop", dropped, early);
  return () => listening.abort();
}
