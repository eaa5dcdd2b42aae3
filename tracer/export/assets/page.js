// The keys, and starting up. Every button and every key in the prose stands for one of these keys.

let lesson;
const habits = { words: "", exact: false, symbols: null, stride: 0, theme: "" };

const byId = (id) => document.getElementById(id);
const markup = (numbers = []) =>
  [numbers]
    .flat()
    .map((number) => lesson.pieces[number])
    .join("");
const showsSymbols = () => habits.symbols ?? sheet().symbols;
const isDark = () =>
  habits.theme ? habits.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;

/** Answers last as long as the tab does. A sandboxed frame has no storage, and does without. */
function store(name, value) {
  try {
    if (value) sessionStorage.setItem(`pencil-trace ${name}`, JSON.stringify(value));
    else return JSON.parse(sessionStorage.getItem(`pencil-trace ${name}`));
  } catch {}
}

function change(habit, value, notice = "") {
  habits[habit] = value;
  store("habits", { ...store("habits"), [habit]: value });
  go({}, { notice: notice && toned("term", notice) });
}

/** Not a form, which a notebook's sandbox would refuse to submit. */
function check() {
  if (byId("answer").value.trim()) submit(byId("answer").value);
  if (openQuestion()) byId("answer").focus({ preventScroll: true });
}

function enter() {
  if (moment.isOver) byId("ending").querySelector("a")?.click();
  else if (openQuestion()) check();
  else forward();
}

const openHelp = () => byId("help").open || byId("help").showModal();
const otherWords = () => (habits.words === "pencil" ? "standard" : "pencil");
const nextStride = () => (habits.stride + 1) % STRIDES.length;

const KEYS = {
  " ": () => forward(),
  Enter: enter,
  ArrowRight: () => forward(habits.stride),
  ArrowLeft: () => back(habits.stride),
  ArrowDown: () => forward(1),
  ArrowUp: () => back(1),
  Home: () => go({ step: 0 }),
  End: () => go({ step: Infinity }),
  "[": () => turnTo(at.page - 1),
  "]": () => turnTo(at.page + 1),
  PageUp: () => turnTo(at.page - 1),
  PageDown: () => turnTo(at.page + 1),
  w: why,
  b: retrace,
  Backspace: retrace,
  h: hint,
  "!": () => settle(),
  n: another,
  x: () =>
    change(
      "exact",
      !habits.exact,
      habits.exact ? "Written values only." : "Exact values stand beside the written ones.",
    ),
  t: () => change("words", otherWords(), `Now in ${otherWords()} words.`),
  f: () => change("symbols", !showsSymbols()),
  d: () => change("theme", isDark() ? "light" : "dark"),
  s: () => change("stride", nextStride(), `Each press now takes one ${STRIDES[nextStride()]}.`),
  v: openHelp,
  "?": openHelp,
};
const KEY_NAMED = {
  space: " ",
  enter: "Enter",
  home: "Home",
  end: "End",
  backspace: "Backspace",
  "←": "ArrowLeft",
  "→": "ArrowRight",
  "↑": "ArrowUp",
  "↓": "ArrowDown",
};

function actionOf(key) {
  const choice = key.length === 1 ? OPTION_KEYS.indexOf(key) : -1;
  if (openQuestion()?.options[choice]) return () => submit(`${choice + 1}`);
  if (moment.operands?.[choice]) return () => follow(moment.operands[choice]);
  return KEYS[key];
}

/** Whether a key keeps its usual meaning for the element that the reader has reached. */
function isClaimed({ key, target }) {
  if (byId("help").open) return !/^[xtfds]$/.test(key);
  if (target.id === "answer")
    return target.value ? !/^([h!?]|Enter)$/.test(key) : key === "Backspace";
  if (key === " " || key === "Enter")
    return target.matches(key === " " ? "button" : "button, a, select");
  if (target.id === "pages") return /^Arrow(Up|Down)/.test(key);
  if (target.matches("#dial, table, pre, .maths, #reason")) return /^Arrow|^Home|^End/.test(key);
  if (target.matches("#figures:focus-visible, #others:focus-visible"))
    return key.startsWith("Arrow");
  return target.matches("#paper:focus-visible") && /^Arrow(Up|Down)/.test(key);
}

function onKey(event) {
  const { key, altKey, ctrlKey, metaKey, repeat } = event;
  const isTypedWithAlt = altKey && /^[[\]?!]$/.test(key); // as on many keyboards
  if (metaKey || ((altKey || ctrlKey) && !isTypedWithAlt) || isClaimed(event)) return;
  if (!byId("answering").hidden && /^[-−+.,(\d]$/.test(key))
    return byId("answer").focus({ preventScroll: true });
  const act = actionOf(key);
  if (!act) return;
  event.preventDefault();
  if (!repeat || !openQuestion() || key === "ArrowLeft") act(); // a held key stops at a question
}

function onClick({ target, detail }) {
  const button = target.closest("button");
  if (detail) button?.blur(); // after a click with the mouse, space still means next
  const operand = target.closest("#written .line :is(.first, .second)");
  if (button?.id === "next" && moment.isOver) turnTo(0);
  else if (button?.dataset.key) actionOf(button.dataset.key)?.();
  else if (target.matches("#written kbd"))
    KEYS[KEY_NAMED[target.textContent] ?? target.textContent]();
  else if (operand) {
    const step =
      sheet().steps[[...byId("written").children].findIndex((each) => each.contains(operand))];
    const found = step.operands?.[operand.className === "first" ? 0 : 1];
    if (found) follow(found);
  }
}

function listen() {
  const on = (id, type, act) => byId(id).addEventListener(type, act);
  const answer = byId("answer");
  addEventListener("keydown", onKey);
  addEventListener("click", onClick);
  addEventListener("popstate", followAddress);
  addEventListener("resize", draw);
  addEventListener("beforeprint", () => {
    const pages = lesson.pages.map((_, page) =>
      sheet({ page, variant: page === at.page ? at.variant : "" }),
    );
    byId("whole")
      .querySelectorAll("section")
      .forEach((section, k) => (section.outerHTML = markup(pages[k].whole)));
  });
  on("slider", "input", ({ target }) => go({ step: Number(target.value) }));
  on("pages", "change", ({ target }) => {
    if (target.matches(":hover")) target.blur();
    turnTo(target.selectedIndex);
  });
  on("answer", "input", () => (byId("paper").scrollTop = byId("paper").scrollHeight));
  on("check", "click", check);
  on("close", "click", () => byId("help").close());
  on("sign", "click", () => {
    answer.value = /^[-−]/.test(answer.value) ? answer.value.slice(1) : `−${answer.value}`;
    answer.focus({ preventScroll: true });
  });
  on("dial", "input", ({ target }) => {
    const value = openQuestion().dial.turns[target.value];
    target.ariaValueText = answer.value = value;
    tell(`${toned("strong", value)} · ${judge(openQuestion(), value).said}`);
  });
  on("afresh", "click", () => {
    attempts = {};
    byId("help").close();
    turnTo(0);
  });
}

async function start() {
  const packed = byId("lesson").textContent;
  const bytes = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  lesson = await new Response(
    bytes.stream().pipeThrough(new DecompressionStream("deflate")),
  ).json();
  lesson.id = packed.slice(-16); // it ends in a checksum
  for (const { steps, questions } of lesson.pages.flatMap(Object.values).flatMap(Object.values)) {
    steps.forEach(
      ({ question }, k) =>
        question >= 0 &&
        Object.assign(questions[question], { first: questions[question].first ?? k, last: k }),
    );
  }
  Object.assign(habits, { words: lesson.words }, store("habits"));
  attempts = store(lesson.id) ?? {};
  document.body.classList.add("ready");
  listen();
  followAddress();
}

// A browser that is too old for this shows the whole lesson, as one without scripts does.
if (window.DecompressionStream) {
  document.documentElement.className = "stepping";
  addEventListener("DOMContentLoaded", start);
}
