// The explorer's search box: suggestions while typing, and `/` to reach it.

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
