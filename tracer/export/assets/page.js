"use strict";
const byId = (id) => document.getElementById(id);
const { pieces, pages } = JSON.parse(byId("steps").textContent);
const sections = [...document.querySelectorAll("#paper section")];
const written = sections.map((section) => [...section.querySelectorAll(".step")]);
const STRIDES = ["operation", "unit", "layer", "pass"];

let page = 0;
let step = 0;
let stride = 0;
let addressing;
let trail = []; // the steps that "why?" has come from

const markup = (numbers) => numbers.map((number) => pieces[number]).join("");
const clamp = (value, count) => Math.max(0, Math.min(value, count - 1));

function show(toPage, toStep) {
  if (toPage !== page) trail = [];
  page = clamp(toPage, pages.length);
  step = clamp(toStep, pages[page].length);
  const steps = pages[page];
  const now = steps[step];
  sections.forEach((section, k) => (section.hidden = k !== page));
  written[page].forEach((line, k) => {
    line.hidden = k > step;
    line.ariaCurrent = k === step ? "step" : null;
  });
  byId("figures").innerHTML = markup(now.figures);
  byId("why").innerHTML = markup(now.why);
  byId("spoken").textContent = written[page][step].innerText;
  byId("count").textContent = `step ${step + 1} of ${steps.length}`;
  byId("pages").selectedIndex = page;
  byId("stride").lastChild.textContent = `by ${STRIDES[stride]}`;
  byId("origin").disabled = !now.origins.length;
  Object.assign(byId("slider"), { max: steps.length, value: step + 1 });
  showPhases(steps, now);
  written[page][step].scrollIntoView({ block: "nearest" });
  // Browsers limit how often the address may change, and a key may be held down.
  clearTimeout(addressing);
  addressing = setTimeout(() => history.replaceState(null, "", `#${page + 1}.${step + 1}`), 300);
}

function showPhases(steps, now) {
  const phases = new Set(steps.map((each) => each.phase).filter(Boolean));
  const items = [...phases].map((phase) =>
    Object.assign(document.createElement("li"), {
      textContent: phase,
      ariaCurrent: phase === now.phase ? "step" : null,
    }),
  );
  byId("phases").replaceChildren(...items);
}

function move(by, size = stride, isTouring = false) {
  const steps = pages[page];
  let to = step + by;
  while (size && steps[to] && !steps[to].ends[size - 1]) to += by;
  while (isTouring && !size && steps[to]?.skipped) to += by;
  if (steps[to]) show(page, to);
  else if (pages[page + by]) show(page + by, by > 0 ? 0 : Infinity);
  else show(page, to);
}

function why() {
  const [origin] = pages[page][step].origins;
  if (origin === undefined) return;
  trail.push(step);
  show(page, origin);
}

const retrace = () => show(page, trail.pop() ?? step);
const turn = (by) => pages[page + by] && show(page + by, 0);

function changeStride() {
  stride = (stride + 1) % STRIDES.length;
  show(page, step);
}

function followAddress() {
  const [, toPage, toStep] = location.hash.match(/^#(\d+)\.(\d+)$/) ?? ["", 1, 1];
  show(toPage - 1, toStep - 1);
}

const KEYS = {
  " ": () => move(1, stride, true),
  ArrowRight: () => move(1),
  ArrowLeft: () => move(-1),
  ArrowDown: () => move(1, 1),
  ArrowUp: () => move(-1, 1),
  Home: () => show(page, 0),
  End: () => show(page, Infinity),
  "[": () => turn(-1),
  "]": () => turn(1),
  PageUp: () => turn(-1),
  PageDown: () => turn(1),
  w: why,
  b: retrace,
  Backspace: retrace,
  s: changeStride,
  "?": () => byId("help").showModal(),
};

// These keep their usual meaning for a reader who has reached such an element with Tab.
const SCROLLING = "[role=region]:focus-visible";
const CLAIMED_BY = { " ": "button", ArrowDown: SCROLLING, ArrowUp: SCROLLING };

document.addEventListener("keydown", (event) => {
  const isTaken = event.target.closest(`dialog, select, ${CLAIMED_BY[event.key] ?? "dialog"}`);
  if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});
for (const button of document.querySelectorAll("[data-key]")) {
  button.addEventListener("click", (event) => {
    if (event.detail) button.blur(); // after a click with the mouse, space still means next
    KEYS[button.dataset.key]();
  });
}
byId("pages").addEventListener("change", ({ target }) => {
  if (target.matches(":hover")) target.blur();
  show(target.selectedIndex, 0);
});
byId("slider").addEventListener("input", ({ target }) => show(page, target.value - 1));
window.addEventListener("hashchange", followAddress);
document.body.className = "stepping";
followAddress();
