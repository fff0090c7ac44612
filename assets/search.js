// The explorer's forms: suggestions while typing, `/` to reach the search, and values that are the page's own.

const box = /** @type {HTMLInputElement} */ (document.querySelector("#search"));
const suggestions = /** @type {HTMLDataListElement} */ (document.querySelector("#suggestions"));

box.addEventListener("input", async () => {
  const typed = box.value;
  const snapshot = new URLSearchParams(location.search).get("snapshot") ?? "";
  // Suggestions are a help, and the form works without them.
  const response = await fetch(`/api/words?${new URLSearchParams({ q: typed, snapshot })}`).catch(() => null);
  /** @type {{words: {word: string}[]} | null} */
  const found = response?.ok ? await response.json().catch(() => null) : null;
  if (found && box.value === typed) {
    suggestions.replaceChildren(...found.words.map(({ word }) => new Option("", word)));
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !(event.target instanceof HTMLInputElement) && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    box.focus();
  }
});

// After Back, a form would still show what led away from the page.
window.addEventListener("pageshow", (event) => event.persisted && [...document.forms].forEach((form) => form.reset()));

// On a narrow screen, a concordance opens at its matches.
const match = document.querySelector("th.match");
const lines = match?.closest(".scrolls");
if (match && lines) {
  const { left, width } = match.getBoundingClientRect();
  lines.scrollLeft += left + width / 2 - innerWidth / 2;
}
