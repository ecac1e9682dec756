// The cards and lines of the cut that a held slider is at. `pages/word/previews.py` is the other end.

class Previews extends EventTarget {
  known = new Map();

  /** What was fetched for an earlier scene may be out of date. */
  reset({ session, k, tree }) {
    Object.assign(this, { session, served: k, most: tree.frames.length, known: new Map() });
  }

  /** One request at a time, so that a quick drag skips the cuts that it has passed. */
  async fetchNear() {
    const { known, k, most, served } = this;
    const isWanted = (each) => each >= 1 && each <= most && each !== served && !known.has(each);
    const next = [k, k + 1, k - 1].find(isWanted);
    if (this.isFetching || !next) return;
    this.isFetching = true;
    const address = new URL(`../previews/${this.session}/${next}`, import.meta.url);
    // Without an answer, the sketch stays until the slider is let go.
    known.set(next, await fetch(address).then((answer) => answer.json()).catch(() => null));
    this.isFetching = false;
    if (next === this.k) this.announce();
    this.fetchNear();
  }

  follow(k) {
    this.k = k;
    this.fetchNear();
    this.announce();
  }

  /** The listeners get null when the slider is back at the cut that the page was sent. */
  announce() {
    const detail = this.known.get(this.k) ?? null;
    if (detail || this.k === this.served) this.dispatchEvent(new CustomEvent("change", { detail }));
  }
}

export const previews = new Previews();
