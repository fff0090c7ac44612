// All that the reader has chosen. The controls and the picture both follow it, and the address keeps it.

/** @typedef {{find: string, group: string, least: string, open: string, view: string}} Choices */

/** Browsers refuse to rewrite an address as often as a pointer moves. */
const SAVING_DELAY_MS = 150;
/** @type {Choices} */
const NO_CHOICES = { find: "", group: "", least: "", open: "", view: "" };

export class State {
  choices = NO_CHOICES;
  /** @type {{names: (keyof Choices)[], update: (choices: Choices) => void}[]} */
  followers = [];
  saving = 0;

  /** Followers are called in the order in which they came. @param {(keyof Choices)[]} names @param {(choices: Choices) => void} update */
  follow(names, update) {
    this.followers.push({ names, update });
  }

  /** A colour lights its marks, and so do a search and a panel. The one ends the others. @param {Partial<Choices>} changes */
  set(changes) {
    const [last, { group, find, open }] = [this.choices, changes];
    this.choices = { ...last, ...(group ? { find: "", open: "" } : find || open ? { group: "" } : {}), ...changes };
    for (const { names, update } of this.followers) {
      if (names.some((name) => last[name] !== this.choices[name])) update(this.choices);
    }
    this.saving ||= setTimeout(() => this.save(), SAVING_DELAY_MS);
  }

  load() {
    const saved = new URLSearchParams(location.hash.slice(1));
    if (saved.get("find") || saved.get("open")) saved.delete("group");
    this.choices = { ...NO_CHOICES, ...Object.fromEntries([...saved].filter(([name]) => Object.hasOwn(NO_CHOICES, name))) };
    this.refresh();
  }

  refresh() {
    this.followers.forEach(({ update }) => update(this.choices));
  }

  save() {
    clearTimeout(this.saving);
    this.saving = 0;
    const address = new URL(location.href);
    address.hash = String(new URLSearchParams(Object.entries(this.choices).filter(([, value]) => value)));
    history.replaceState(null, "", address);
  }

  /** Loads the address now, and again whenever the browser brings another. */
  start() {
    this.load();
    // Back may have put other values into the controls.
    window.addEventListener("pageshow", (event) => event.persisted && this.load());
    // The link that skips to the content chooses nothing.
    window.addEventListener("hashchange", () => (document.getElementById(location.hash.slice(1)) ? this.save() : this.load()));
    // Before a link or a form leaves the page.
    for (const name of ["click", "submit"]) document.addEventListener(name, () => this.saving && this.save());
  }
}
