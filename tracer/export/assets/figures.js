// Sharing the window between the figures and the paper. A figure scrolls before it gets too small.

const LEAST_SCALE = 0.88; // its smallest letters are then 10 pixels high
const MOST_SCALE = 1.3; // times the size of the page's own text
const SCROLLBAR = 14;

const remSize = () => parseFloat(getComputedStyle(document.documentElement).fontSize);
const mostScale = () => (MOST_SCALE * remSize()) / 16;
const sizeOf = (figure) =>
  markup(figure[0])
    .match(/viewBox="0 0 (\d+) (\d+)"/)
    .slice(1)
    .map(Number);
const overflows = (pane) =>
  pane.scrollWidth > pane.clientWidth || pane.scrollHeight > pane.clientHeight;

/** It goes by the page's largest figure, so that the paper holds still from step to step. */
function chooseLayout(main) {
  const { clientWidth: width, clientHeight: height } = main;
  const sizes = sheet()
    .steps.filter(({ figures }) => figures.length)
    .map(({ figures }) => sizeOf(figures[0]));
  const [wide, tall] = [0, 1].map((side) => Math.max(...sizes.map((size) => size[side])));
  const above = Math.min(width / wide, (0.46 * height) / tall, mostScale());
  const beside = Math.min((0.52 * width) / wide, height / tall, mostScale());
  const needed = tall * Math.max(above, LEAST_SCALE) + SCROLLBAR;
  const row = needed <= 0.58 * height ? needed : 0.46 * height;
  main.style.setProperty("--row", `${Math.ceil(row)}px`);
  if (width < 40 * remSize() || width < height) return "strip";
  if (beside >= 0.95 * above || height < 22 * remSize()) return "beside";
  return width >= 62 * remSize() && sheet().steps.some(({ figures }) => figures.length > 1)
    ? "above"
    : "strip";
}

function drawFigures(figures, areSpare) {
  const main = document.querySelector("main");
  main.className = figures.length ? chooseLayout(main) : "alone";
  const split = main.className === "above" ? 1 : figures.length;
  fill(byId("figures"), figures.slice(0, split), areSpare, mostScale());
  fill(byId("others"), figures.slice(split), areSpare, mostScale() / 1.2);
}

/** All of them if they can be read so. Else the first at its best, and spare ones are left out. */
function fill(pane, figures, areSpare, most) {
  const { scrollLeft, scrollTop } = pane;
  pane.replaceChildren();
  const { clientWidth, clientHeight } = pane;
  if (!figures.length) return;
  pane.innerHTML = figures.map(markup).join("");
  const sizes = figures.map(sizeOf);
  const resize = (scale) =>
    sizes.forEach(([wide, tall], k) =>
      Object.assign(pane.children[k].style, {
        width: `${Math.floor(wide * scale)}px`,
        height: `${Math.floor(tall * scale)}px`,
      }),
    );
  const best = Math.max(
    LEAST_SCALE,
    Math.min(clientWidth / sizes[0][0], clientHeight / sizes[0][1], most),
  );
  const scales = [1, 0.9, 0.8].map((share) => Math.max(LEAST_SCALE, share * best));
  if (!scales.some((scale) => (resize(scale), !overflows(pane)))) resize(best);
  while (areSpare && pane.children.length > 1 && overflows(pane)) pane.lastChild.remove();
  pane.scrollTo(scrollLeft, scrollTop);
  showLit(pane);
}

/** The result, and its operands too if there is room. scrollIntoView would scroll a notebook. */
function showLit(pane) {
  const frame = pane.getBoundingClientRect();
  const lit = ["result", "second", "first"].map((tone) =>
    pane.querySelector(`text.${tone}`)?.getBoundingClientRect(),
  );
  const distance = (start, end) => {
    const room = frame[end] - frame[start];
    let [low, high] = [Infinity, -Infinity];
    for (const box of lit.filter(Boolean)) {
      const [from, to] = [Math.min(low, box[start]), Math.max(high, box[end])];
      if (to - from <= room) [low, high] = [from, to];
    }
    const margin = Math.min(room / 6, (room - high + low) / 2);
    return Math.min(0, low - margin - frame[start]) || Math.max(0, high + margin - frame[end]);
  };
  if (lit.some(Boolean)) pane.scrollBy(distance("left", "right"), distance("top", "bottom"));
}
