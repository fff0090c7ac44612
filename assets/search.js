// Suggests words under the search box. A datalist would hide those that do not contain what was typed.

const box = /** @type {HTMLInputElement} */ (document.querySelector("#search"));
const form = /** @type {HTMLFormElement} */ (box.form);
const list = /** @type {HTMLElement} */ (document.querySelector("#suggestions"));
/** The place of the suggestion that the arrow keys have reached, or -1 for the box itself. */
let active = -1;
let asking = new AbortController();

/** @param {number} place */
function activate(place) {
  active = place;
  [...list.children].forEach((option, own) => (option.ariaSelected = String(own === place)));
  box.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
}

/** @param {string} word */
function choose(word) {
  box.value = word;
  form.requestSubmit();
}

/** @param {string[]} words */
function suggest(words) {
  const options = words.map((word, place) => {
    const option = Object.assign(document.createElement("li"), { id: `suggestion-${place}`, role: "option", dir: "auto", textContent: word });
    option.addEventListener("click", () => choose(word));
    return option;
  });
  list.replaceChildren(...options);
  list.hidden = words.length === 0;
  box.ariaExpanded = String(!list.hidden);
  activate(-1);
}

function close() {
  asking.abort();
  suggest([]);
}

Object.assign(box, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" }).setAttribute("aria-controls", list.id);
box.addEventListener("input", async () => {
  if (!box.value.trim()) return close();
  asking.abort();
  activate(-1);
  const { signal } = (asking = new AbortController());
  const question = new URLSearchParams({ q: box.value, snapshot: String(new FormData(form).get("snapshot") ?? "") });
  // Suggestions are a help, and the form works without them.
  /** @type {{words?: {word: string}[]}} */
  const { words = [] } = await fetch(`/api/words?${question}`, { signal }).then((response) => response.json()).catch(() => ({}));
  if (!signal.aborted) suggest(words.map(({ word }) => word));
});
box.addEventListener("keydown", (event) => {
  if (list.hidden || event.isComposing) return;
  const places = list.children.length + 1;
  if (event.key === "ArrowDown") activate(((active + 2) % places) - 1);
  else if (event.key === "ArrowUp") activate(((active + places) % places) - 1);
  else if (event.key === "Enter" && active >= 0) choose(list.children[active].textContent ?? "");
  else if (event.key === "Escape") close();
  else return;
  event.preventDefault();
});
box.addEventListener("blur", close);
form.addEventListener("submit", close);
// The box keeps the focus, or the list would be gone before the click.
list.addEventListener("mousedown", (event) => event.preventDefault());

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !(event.target instanceof HTMLInputElement) && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    box.focus();
    box.select();
  }
});
