// What the explorer's pages do when they are shown.

// After Back, a form would still show what led away from the page.
window.addEventListener("pageshow", (event) => event.persisted && [...document.forms].forEach((form) => form.reset()));

// On a narrow screen, a concordance opens at its matches.
const match = document.querySelector("th.match");
const lines = match?.closest(".scrolls");
if (match && lines) {
  const { left, width } = match.getBoundingClientRect();
  lines.scrollLeft += left + width / 2 - innerWidth / 2;
}
