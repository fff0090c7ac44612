// The slider, the legend, and the box that finds a word. Each only sets the state, and then follows it.

import { all, make } from "./dom.js";
import { dotsLike, plain } from "./matching.js";
/** @import { Camera } from "./camera.js" */
/** @import { Drawing } from "./marks.js" */
/** @import { State } from "./state.js" */

/** Each step takes away the next weakest lines. @param {Drawing} drawing @param {State} state */
export function addSlider({ figure, lines }, state) {
  const [slider] = all(figure, ".strength input", HTMLInputElement);
  const [shown] = all(figure, ".strength output", HTMLOutputElement);
  const steps = [...new Set(lines.map((line) => line.strength))].sort((a, b) => a - b);
  slider.max = String(Math.max(steps.length - 1, 0));
  state.follow(["least"], (choices) => {
    slider.value = String(choices.least ? steps.filter((step) => step < Number(choices.least)).length : 0);
    const least = steps[slider.valueAsNumber] ?? 0;
    lines.forEach((line) => line.element.classList.toggle("is-weak", line.strength < least));
    shown.value = least.toLocaleString("en", { maximumFractionDigits: 2 });
    slider.setAttribute("aria-valuetext", shown.value);
  });
  slider.addEventListener("input", () => state.set({ least: slider.valueAsNumber > 0 ? String(steps[slider.valueAsNumber]) : "" }));
}

/** @param {Drawing} drawing @param {State} state */
export function addLegend({ figure }, state) {
  for (const button of all(figure, ".legend button", HTMLButtonElement)) {
    const own = button.dataset.group;
    state.follow(["group"], ({ group }) => (button.ariaPressed = String(group === own)));
    button.addEventListener("click", () => state.set({ group: state.choices.group === own ? "" : own }));
  }
}

/** To the explorer's own search, which a file lacks. @param {string} text */
function linksToWholeSearch(text) {
  return all(document, "form[role=search]", HTMLFormElement).map((form) => {
    const fields = all(form, "input", HTMLInputElement).map(({ name, value }) => [name, name === "q" ? text : value]);
    return Object.assign(make("a", ["Search all words"]), { href: `/search?${new URLSearchParams(fields)}` });
  });
}

/** @param {Drawing} drawing @param {State} state @param {Camera} camera */
export function addFind({ figure, dots }, state, camera) {
  const [box] = all(figure, ".find", HTMLInputElement);
  const [status] = all(figure, ".status", HTMLElement);
  state.follow(["find"], ({ find }) => {
    const found = dotsLike(dots, find);
    if (box.value !== find) box.value = find;
    dots.forEach((dot) => dot.element.classList.toggle("is-found", found.includes(dot)));
    const summary = make("span", [`${found.length || "None"} found in this drawing. `, ...linksToWholeSearch(find)]);
    status.replaceChildren(plain(find) && summary);
  });
  box.addEventListener("input", () => {
    state.set({ find: box.value, open: "" });
    dotsLike(dots, box.value).slice(0, 1).forEach((dot) => camera.reveal(dot));
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    // The key would go on to press what the click brings into focus.
    event.preventDefault();
    const first = dotsLike(dots, box.value).at(0)?.element.querySelector("text") ?? status.querySelector("a");
    first?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  });
}
