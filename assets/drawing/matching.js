// The drawn words that are like what was typed.

/** @import { Dot } from "./marks.js" */

/** An inflection ends in at most so many letters that its word lacks, and lacks one at most. */
const LONGEST_ENDING = 4;

/** Accents, half-spaces and Arabic or Persian letter forms make no other word. @param {string} text */
export function plain(text) {
  return text.trim().toLowerCase().normalize("NFKD").replace(/\p{M}|\u200c/gu, "").replaceAll("ي", "ی").replaceAll("ك", "ک");
}

/**
 * Those that it is a form of or a part of, the closest first. Failing that, those that it may be a form of which no page had.
 * @param {Dot[]} dots @param {string} text
 */
export function dotsLike(dots, text) {
  const typed = plain(text);
  if (!typed) return [];
  /** @param {Dot} dot */
  const isForm = (dot) => dot.forms.some((form) => plain(form) === typed);
  /** @param {string} word */
  const mayBeForm = (word) => typed.length - word.length <= LONGEST_ENDING && typed.startsWith(word.length > 3 ? word.slice(0, -1) : word);
  /** @param {Dot} dot */
  const distance = (dot) => (isForm(dot) ? 0.5 : Math.abs(plain(dot.label).length - typed.length));
  const sure = dots.filter((dot) => plain(dot.label).includes(typed) || isForm(dot));
  return (sure.length > 0 ? sure : dots.filter((dot) => mayBeForm(plain(dot.label)))).sort((a, b) => distance(a) - distance(b));
}
