// Makes a drawing zoom, drag, search and filter. The layout is in its SVG already, and text only moves as text.

/**
 * @typedef {{element: SVGGElement, label: string, x: number, y: number}} Dot
 * @typedef {{element: SVGGElement, ends: Dot[], strength: number, note: string}} Line
 * @typedef {{dots: Dot[], lines: Line[]}} Marks
 * @typedef {{find: string, group: string, least: string, open: string, view: string}} Choices
 */

const ZOOM_STEP = 1.4;
const ZOOM_RANGE = [0.5, 30];
/** A pointer that moves less than this many pixels has clicked. */
const CLICK_SLACK = 4;
/** On a narrow screen the drawing starts at this scale, at which its words can be read. */
const READABLE_SCALE = 0.7;
/** Browsers refuse to rewrite an address as often as a pointer moves. */
const SAVING_DELAY_MS = 150;
/** An inflection ends in at most so many letters that its word lacks, and lacks one at most. */
const LONGEST_ENDING = 4;

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 */
function all(parent, selector, kind) {
  return /** @type {T[]} */ ([...parent.querySelectorAll(selector)].filter((element) => element instanceof kind));
}

/** @param {Element} figure @returns {Marks} */
function readMarks(figure) {
  const dots = all(figure, ".dot", SVGGElement).map((element) => {
    const { e: x, f: y } = element.transform.baseVal[0].matrix;
    return { element, label: element.querySelector("text")?.textContent ?? "", x, y };
  });
  const lines = all(figure, ".line", SVGGElement).map((element) => {
    const { ends = "", strength, note = "" } = element.dataset;
    // A line is too thin to hit.
    const [path] = all(element, "path", SVGPathElement);
    const target = /** @type {SVGPathElement} */ (path.cloneNode());
    target.classList.add("target");
    path.after(target);
    return { element, ends: ends.split(" ").map((end) => dots[Number(end)]), strength: Number(strength), note };
  });
  return { dots, lines };
}

/** All that the reader has chosen. The controls and the picture both follow it, and the address keeps it. */
class State {
  /** @type {Choices} */
  choices = { find: "", group: "", least: "", open: "", view: "" };
  /** @type {((choices: Choices) => void)[]} */
  followers = [];
  saving = 0;

  /** @param {Partial<Choices>} changes */
  set(changes) {
    Object.assign(this.choices, changes);
    this.followers.forEach((follow) => follow(this.choices));
    this.saveSoon();
  }

  load() {
    const saved = new URLSearchParams(location.hash.slice(1));
    const names = /** @type {(keyof Choices)[]} */ (Object.keys(this.choices));
    names.forEach((name) => (this.choices[name] = saved.get(name) ?? ""));
    this.followers.forEach((follow) => follow(this.choices));
  }

  saveSoon() {
    this.saving ||= setTimeout(() => this.save(), SAVING_DELAY_MS);
  }

  save() {
    if (!this.saving) return;
    clearTimeout(this.saving);
    this.saving = 0;
    const address = new URL(location.href);
    address.hash = String(new URLSearchParams(Object.entries(this.choices).filter(([, value]) => value)));
    history.replaceState(null, "", address);
  }
}

/** Where the drawing is looked at from. */
class Camera {
  scale = 1;
  x = 0;
  y = 0;

  /** @param {SVGSVGElement} canvas @param {State} state */
  constructor(canvas, state) {
    this.canvas = canvas;
    this.state = state;
    this.view = all(canvas, ".view", SVGGElement)[0];
    const { width, height } = canvas.viewBox.baseVal;
    this.middle = new DOMPoint(width / 2, height / 2);
  }

  /** @param {{clientX: number, clientY: number}} pointer */
  pointAt({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.canvas.getScreenCTM()?.inverse());
  }

  /** @param {number} x @param {number} y */
  move(x, y) {
    this.x += x;
    this.y += y;
    this.apply();
    this.state.choices.view = [this.x, this.y, this.scale].map((value) => Number(value.toFixed(3))).join("_");
    this.state.saveSoon();
  }

  apply() {
    this.view.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
  }

  /** To where the address says, or else to where the words can be read. */
  restore() {
    const [x, y, scale] = this.state.choices.view.split("_").map(Number);
    const enlarged = this.canvas.clientWidth < 600 ? READABLE_SCALE / (this.canvas.getScreenCTM()?.a || 1) : 1;
    if (Number.isFinite(x + y) && scale >= ZOOM_RANGE[0] && scale <= ZOOM_RANGE[1]) {
      Object.assign(this, { x, y, scale }).apply();
    } else if (enlarged > 1) {
      Object.assign(this, { x: this.middle.x * (1 - enlarged), y: this.middle.y * (1 - enlarged), scale: enlarged }).apply();
    }
  }

  /** @param {number} factor @param {DOMPoint} still */
  zoom(factor, still = this.middle) {
    const scale = Math.min(Math.max(this.scale * factor, ZOOM_RANGE[0]), ZOOM_RANGE[1]);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.move((this.x - still.x) * growth, (this.y - still.y) * growth);
  }

  fit() {
    this.scale = 1;
    this.move(-this.x, -this.y);
  }

  /** @param {Dot} dot */
  centreOn({ x, y }) {
    this.move(this.middle.x - x * this.scale - this.x, this.middle.y - y * this.scale - this.y);
  }

  /** @param {Dot} dot */
  reveal(dot) {
    const [own, frame] = [dot.element, this.canvas].map((element) => element.getBoundingClientRect());
    if (own.left < frame.left || own.right > frame.right || own.top < frame.top || own.bottom > frame.bottom) {
      this.centreOn(dot);
    }
  }
}

/** Dims all but a few marks. What is pointed at wins over what was chosen, while it lasts. */
class Light {
  /** @type {Marks | null} */
  chosen = null;

  /** @param {SVGSVGElement} canvas @param {Marks} marks */
  constructor(canvas, marks) {
    this.canvas = canvas;
    this.marks = marks;
  }

  /** @param {Marks | null} passing */
  show(passing = null) {
    const lit = passing ?? this.chosen;
    const members = new Set(lit ? [...lit.dots, ...lit.lines] : []);
    this.canvas.classList.toggle("has-light", lit !== null);
    for (const mark of [...this.marks.dots, ...this.marks.lines]) {
      mark.element.classList.toggle("is-lit", members.has(mark));
    }
  }

  /** @param {Marks | null} marks */
  choose(marks) {
    this.chosen = marks;
    this.show();
  }

  /** @param {Dot} dot @returns {Marks} */
  around(dot) {
    const lines = this.marks.lines.filter((line) => line.ends.includes(dot) && !line.element.matches(".is-weak"));
    return { dots: [dot, ...lines.flatMap((line) => line.ends)], lines };
  }
}

/** @param {Dot} dot @param {Line[]} lines @param {number} bend */
function redraw(dot, lines, bend) {
  dot.element.setAttribute("transform", `translate(${dot.x} ${dot.y})`);
  for (const { element, ends } of lines.filter((line) => line.ends.includes(dot))) {
    const [a, b] = ends;
    const control = `${(a.x + b.x) / 2 - bend * (b.y - a.y)} ${(a.y + b.y) / 2 + bend * (b.x - a.x)}`;
    element.querySelectorAll("path").forEach((path) => path.setAttribute("d", `M${a.x} ${a.y}Q${control} ${b.x} ${b.y}`));
  }
}

/** One pointer drags a word or the whole; two pinch. @param {Camera} camera @param {Marks} marks @param {number} bend */
function followPointers(camera, { dots, lines }, bend) {
  const { canvas } = camera;
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  /** @type {Dot | undefined} */
  let held;
  let hasDragged = false;
  /** @param {PointerEvent} a @param {PointerEvent} b */
  const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button === 0) {
      pointers.set(event.pointerId, event);
      held = dots.find((dot) => event.composedPath().includes(dot.element));
      hasDragged = false;
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || (!hasDragged && distance(last, event) < CLICK_SLACK)) return;
    hasDragged = true;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    const [from, to] = [camera.pointAt(last), camera.pointAt(event)];
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      camera.zoom(distance(event, other) / Math.max(distance(last, other), 1), camera.pointAt(other));
    } else if (held) {
      held.x += (to.x - from.x) / camera.scale;
      held.y += (to.y - from.y) / camera.scale;
      redraw(held, lines, bend);
    } else {
      camera.move(to.x - from.x, to.y - from.y);
    }
  });
  for (const name of /** @type {const} */ (["pointerup", "pointercancel"])) {
    window.addEventListener(name, (event) => pointers.delete(event.pointerId));
  }
  canvas.addEventListener("dragstart", (event) => event.preventDefault());
  /** @param {MouseEvent} event */
  const ignoreEndOfDrag = (event) => {
    if (hasDragged && event.detail > 0) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  canvas.addEventListener("click", ignoreEndOfDrag, { capture: true });
}

/** @param {Element} figure @param {Camera} camera */
function addZoom(figure, camera) {
  const { canvas } = camera;
  const stride = camera.middle.x / 8;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    in: () => camera.zoom(ZOOM_STEP),
    out: () => camera.zoom(1 / ZOOM_STEP),
    fit: () => camera.fit(),
    ArrowLeft: () => camera.move(stride, 0),
    ArrowRight: () => camera.move(-stride, 0),
    ArrowUp: () => camera.move(0, stride),
    ArrowDown: () => camera.move(0, -stride),
  };
  Object.assign(actions, { "+": actions.in, "=": actions.in, "-": actions.out, 0: actions.fit });
  for (const button of all(figure, "[data-zoom]", HTMLButtonElement)) {
    button.addEventListener("click", () => actions[button.dataset.zoom ?? ""]?.());
  }
  canvas.addEventListener("keydown", (event) => {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
    if (action) event.preventDefault();
    action?.();
  });
  /** In a page that scrolls, the wheel zooms only with Ctrl, as a pinch on a touchpad does. @param {WheelEvent} event */
  const zoomByWheel = (event) => {
    if (event.ctrlKey || event.metaKey || figure.closest(".alone")) {
      event.preventDefault();
      camera.zoom(ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / (event.deltaMode ? 3 : 100))), camera.pointAt(event));
    }
  };
  canvas.addEventListener("wheel", zoomByWheel, { passive: false });
}

/** Accents, half-spaces and Arabic or Persian letter forms make no other word. @param {string} text */
function plain(text) {
  return text.trim().toLowerCase().normalize("NFKD").replace(/\p{M}|\u200c/gu, "").replaceAll("ي", "ی").replaceAll("ك", "ک");
}

/** Those that contain what was typed, or else those that it may be an inflection of. @param {Dot[]} dots @param {string} text */
function dotsLike(dots, text) {
  const typed = plain(text);
  /** @param {string} word */
  const isInflected = (word) =>
    typed.length - word.length <= LONGEST_ENDING && typed.startsWith(word.length > 3 ? word.slice(0, -1) : word);
  const containing = dots.filter((dot) => typed && plain(dot.label).includes(typed));
  const found = containing.length > 0 ? containing : dots.filter((dot) => typed && isInflected(plain(dot.label)));
  return found.sort((a, b) => Math.abs(a.label.length - typed.length) - Math.abs(b.label.length - typed.length));
}

/** @param {Element} figure @param {State} state @param {Camera} camera @param {Dot[]} dots */
function addSearch(figure, state, camera, dots) {
  const [box] = all(figure, ".find", HTMLInputElement);
  const [status] = all(figure, ".status", HTMLElement);
  const wholeSearch = all(document, "form[role=search]", HTMLFormElement).at(0);
  const wholeAddress = () => {
    const fields = all(/** @type {HTMLFormElement} */ (wholeSearch), "input", HTMLInputElement);
    return `/search?${new URLSearchParams(fields.map(({ name, value }) => [name, name === "q" ? box.value : value]))}`;
  };
  state.followers.push(({ find }) => {
    const found = dotsLike(dots, find);
    if (box.value !== find) box.value = find;
    dots.forEach((dot) => dot.element.classList.toggle("is-found", found.includes(dot)));
    status.textContent = plain(find) ? `${found.length || "None"} found in this drawing. ` : "";
    if (wholeSearch && plain(find)) status.append(Object.assign(make("a", ["Search all words"]), { href: wholeAddress() }));
  });
  box.addEventListener("input", () => {
    state.set({ find: box.value, group: "", open: "" });
    dotsLike(dots, box.value).slice(0, 1).forEach((dot) => camera.reveal(dot));
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const first = dotsLike(dots, box.value).at(0)?.element.querySelector("text") ?? status.querySelector("a");
    first?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  });
}

/** Each step of the slider takes away the next weakest lines. @param {Element} figure @param {State} state @param {Line[]} lines */
function addSlider(figure, state, lines) {
  const [slider] = all(figure, ".strength input", HTMLInputElement);
  const [shown] = all(figure, ".strength output", HTMLOutputElement);
  const steps = [...new Set(lines.map((line) => line.strength))].sort((a, b) => a - b);
  slider.max = String(Math.max(steps.length - 1, 0));
  state.followers.push((choices) => {
    slider.value = String(choices.least ? steps.filter((step) => step < Number(choices.least)).length : 0);
    const least = steps[slider.valueAsNumber] ?? 0;
    lines.forEach((line) => line.element.classList.toggle("is-weak", line.strength < least));
    shown.value = least.toLocaleString("en", { maximumFractionDigits: 2 });
    slider.setAttribute("aria-valuetext", shown.value);
  });
  slider.addEventListener("input", () => state.set({ least: slider.valueAsNumber > 0 ? String(steps[slider.valueAsNumber]) : "" }));
}

/** @param {Element} figure @param {State} state */
function addLegend(figure, state) {
  for (const button of all(figure, ".legend button", HTMLButtonElement)) {
    const own = button.dataset.group;
    state.followers.push(({ group }) => (button.ariaPressed = String(group === own)));
    button.addEventListener("click", () => state.set({ group: state.choices.group === own ? "" : own, find: "", open: "" }));
  }
}

/** The word or the line whose panel is open, unless the slider has taken it away. @param {Marks} marks @param {string} open */
function opened({ dots, lines }, open) {
  const [kind, place] = open.split("-");
  const line = kind === "line" ? lines[Number(place)] : undefined;
  return { dot: kind === "word" ? dots[Number(place)] : undefined, line: line?.element.matches(".is-weak") ? undefined : line };
}

/** @param {Light} light @param {Choices} choices @returns {Marks | null} */
function chosenMarks(light, { find, group, open }) {
  const [{ dot, line }, found] = [opened(light.marks, open), dotsLike(light.marks.dots, find)];
  if (line) return { dots: line.ends, lines: [line] };
  if (dot || found.length === 1) return light.around(dot ?? found[0]);
  if (plain(find)) return { dots: found, lines: [] };
  /** @param {Dot | Line} mark */
  const isMember = (mark) => mark.element.dataset.group === group;
  const lines = light.marks.lines.filter(isMember);
  return group ? { dots: [...light.marks.dots.filter(isMember), ...lines.flatMap((line) => line.ends)], lines } : null;
}

/** @param {string} tag @param {(Node | string)[]} children @param {string} className */
function make(tag, children, className = "") {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * With no server to link to, a panel lists a word's lines, and a line's passages.
 * @param {HTMLElement} panel @param {State} state @param {Light} light
 */
function addDetails(panel, state, light) {
  const [body] = all(panel, "div", HTMLDivElement);
  const quotes = all(document, "template.quotes", HTMLTemplateElement);
  const { dots, lines } = light.marks;
  /** @type {Element | null} */
  let opener = null;
  /** @param {string} name */
  const open = (name) => {
    if (!panel.contains(document.activeElement)) opener = document.activeElement;
    state.set({ open: name, group: "" });
    Object.assign(panel, { tabIndex: -1, scrollTop: 0 }).focus();
  };
  const close = () => {
    if (panel.contains(document.activeElement)) /** @type {HTMLElement | null} */ (opener)?.focus();
    state.set({ open: "" });
  };
  /** @param {Line} line */
  const aboutLine = (line) => {
    const [a, b] = line.ends.map((dot) => make("bdi", [dot.label]));
    return [make("h2", [a, " and ", b]), make("p", [line.note], "note"), quotes[lines.indexOf(line)].content.cloneNode(true)];
  };
  /** @param {Dot} dot */
  const aboutDot = (dot) => {
    const items = light.around(dot).lines.reverse().map((line) => {
      const other = line.ends[line.ends[0] === dot ? 1 : 0];
      const button = make("button", [make("bdi", [other.label]), " ", make("bdi", [line.note], "note")]);
      button.addEventListener("click", () => open(`line-${lines.indexOf(line)}`));
      return make("li", [button]);
    });
    return [make("h2", [make("bdi", [dot.label])]), make("ul", items)];
  };
  state.followers.push((choices) => {
    const { dot, line } = opened(light.marks, choices.open);
    body.replaceChildren(...(dot ? aboutDot(dot) : line ? aboutLine(line) : []));
    panel.hidden = !dot && !line;
  });

  lines.forEach((line, place) => line.element.addEventListener("click", () => open(`line-${place}`)));
  for (const [place, dot] of dots.entries()) {
    Object.assign(dot.element, { tabIndex: 0, role: "button" });
    dot.element.addEventListener("click", () => open(`word-${place}`));
    dot.element.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && open(`word-${place}`));
  }
  panel.querySelector(".close")?.addEventListener("click", close);
  light.canvas.addEventListener("click", (event) => event.target === light.canvas && close());
  document.addEventListener("keydown", (event) => event.key === "Escape" && close());
}

for (const figure of all(document, ".drawing", HTMLElement)) {
  const [canvas] = all(figure, ".canvas", SVGSVGElement);
  const [marks, state] = [readMarks(figure), new State()];
  const [camera, light] = [new Camera(canvas, state), new Light(canvas, marks)];
  followPointers(camera, marks, Number(figure.dataset.bend));
  addZoom(figure, camera);
  // The others go by the lines that the slider leaves.
  addSlider(figure, state, marks.lines);
  addSearch(figure, state, camera, marks.dots);
  addLegend(figure, state);
  all(document, ".details", HTMLElement).forEach((panel) => addDetails(panel, state, light));
  state.followers.push((choices) => light.choose(chosenMarks(light, choices)));
  for (const dot of marks.dots) {
    dot.element.addEventListener("pointerenter", () => light.show(light.around(dot)));
    dot.element.addEventListener("pointerleave", () => light.show());
    dot.element.addEventListener("keyup", (event) => event.key === "Tab" && camera.reveal(dot));
  }
  const restore = () => {
    state.load();
    camera.restore();
  };
  restore();
  // Back may have put other values into the controls. The link that skips to the content chooses nothing.
  window.addEventListener("pageshow", (event) => event.persisted && restore());
  window.addEventListener("hashchange", () => location.hash.includes("=") && restore());
  // Before a link leaves the page.
  document.addEventListener("click", () => state.save());
}
