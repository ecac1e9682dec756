// Actions on their way to the server. Each waits here until a scene says that it is done.

const MOVES = ["look", "open", "recut"]; // these save nothing
const FIRST_RETRY = 2000; // ms
const LAST_RETRY = 8000;

const RUNNING = "[data-test-script-state=running][data-test-connection-state=CONNECTED]";

const isEdit = (action) => !MOVES.includes(action.name);

class Outbox extends EventTarget {
  count = 0;
  waiting = [];

  get isSaving() {
    return this.waiting.some(isEdit);
  }

  /** `trigger` hands actions to Streamlit, which then runs the page. */
  receive({ done, session }, trigger) {
    const isNewSession = this.session !== session;
    Object.assign(this, { session, trigger, count: Math.max(this.count, done) });
    this.waiting = this.waiting.filter((action) => action.number > done);
    this.isOverdue &&= this.isSaving;
    if (isNewSession && this.waiting.length) setTimeout(() => this.deliver());
    this.dispatchEvent(new Event("change"));
  }

  add(action, trigger) {
    this.trigger = trigger;
    this.waiting.push({ number: ++this.count, ...action });
    this.deliver();
    this.dispatchEvent(new Event("change"));
  }

  /** Streamlit keeps only the last of several quick events, so each repeats those still undone. */
  deliver(patience = FIRST_RETRY) {
    clearTimeout(this.retry);
    const isRetry = patience > FIRST_RETRY;
    this.isOverdue ||= isRetry;
    // A new event would start a slow run of the page all over again.
    if (!(isRetry && document.querySelector(RUNNING))) this.trigger(this.waiting);
    if (!this.isSaving) return;
    // Streamlit drops an event when the page is left. A beacon arrives even then.
    const address = new URL(`../actions/${this.session}`, import.meta.url);
    navigator.sendBeacon(address, JSON.stringify(this.waiting));
    const again = () => this.isSaving && this.deliver(Math.min(2 * patience, LAST_RETRY));
    this.retry = setTimeout(again, patience);
  }

  /** The page is gone, so no scene will confirm what the beacon has carried. */
  rest() {
    clearTimeout(this.retry);
  }
}

export const outbox = new Outbox();
