// The cards and lines of the cut that a held slider is at. `pages/word/previews.py` is the other end.

const REST = 50; // ms at one cut before its lines are drawn, which takes more than a frame

class Previews extends EventTarget {
  known = new Map();

  /** What was fetched for an earlier scene may be out of date. */
  reset({ session, k, tree }) {
    Object.assign(this, { session, served: k, most: tree.frames.length, known: new Map() });
    this.latest = null;
  }

  /** One request at a time, and none while the slider moves. */
  async fetchNear() {
    const { known, k, most, served } = this;
    const isWanted = (each) => each >= 1 && each <= most && each !== served && !known.has(each);
    const next = [k, k + 1, k - 1].find(isWanted);
    if (this.isFetching || this.moving || !next) return;
    this.isFetching = true;
    const address = new URL(`../previews/${this.session}/${next}`, import.meta.url);
    // Without an answer, the sketch stays until the slider is let go.
    known.set(next, await fetch(address).then((answer) => answer.json()).catch(() => null));
    this.isFetching = false;
    if (next === this.k && !this.moving) this.announce();
    this.fetchNear();
  }

  /** Null stops it. */
  follow(k) {
    this.k = k;
    clearTimeout(this.moving);
    if (k === null) return;
    this.moving = setTimeout(() => {
      this.moving = null;
      this.fetchNear();
      this.announce();
    }, REST);
  }

  /** The listeners get null when the slider is back at the cut that the page was sent. */
  announce() {
    const detail = this.known.get(this.k) ?? null;
    if (!detail && this.k !== this.served) return;
    this.latest = detail;
    this.dispatchEvent(new CustomEvent("change", { detail }));
  }
}

export const previews = new Previews();
