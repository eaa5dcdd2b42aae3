// Where the reader is, and how they move. A press that is only habit gives no answer away.

const STRIDES = ["operation", "unit", "layer", "pass"];

let at = { page: 0, variant: "", step: 0 };
let trail = []; // the places that "why?" has come from
let moment = {}; // what holds only until the next move, such as a notice

const sheet = ({ page, variant } = at) => lesson.pages[page][habits.words][variant];
const variantsOf = (page) => Object.keys(lesson.pages[page][habits.words]);
const now = () => sheet().steps[at.step];
const clamp = (value, count) => Math.max(0, Math.min(value, count - 1));
const isAt = ({ page, variant, step }) =>
  page === at.page && variant === at.variant && step === at.step;

function go(to, passing = {}) {
  const before = at;
  at = { ...at, ...to };
  at.step = clamp(at.step, sheet().steps.length);
  const question = questionOf(now());
  if (isOpen(question)) at.step = question.first;
  else if (question && sheet().isClosedBook) at.step = question.last;
  passBy(at.step);
  if (trail.length && isAt(trail.at(-1))) trail = trail.slice(0, -1);
  const wasAnswering = byId("live").contains(document.activeElement);
  if (!isAt(before) || passing.isFresh) resetAnswer(openQuestion());
  moment = passing;
  draw();
  if (wasAnswering && (!isAt(before) || !openQuestion())) liveStep().focus({ preventScroll: true });
  remember();
}

const tell = (notice, more = {}) => go({}, { notice, isTold: true, ...more });

function resetAnswer(question) {
  byId("answer").value = "";
  if (question?.dial)
    Object.assign(byId("dial"), {
      max: question.dial.turns.length - 1,
      value: question.dial.start,
    });
}

/** The first step after this one that a stride, or else the tour, stops at. Questions stop both. */
function nextStop(after, stride) {
  const isTouring = sheet().isClosedBook || (stride === undefined && !habits.stride);
  const stops = (step) => (isTouring ? step.isStop : step.ends >= (stride ?? habits.stride));
  return sheet().steps.findIndex(
    (step, k) => k > after && (stops(step) || isOpen(questionOf(step))),
  );
}

const isAtEnd = () => at.page === lesson.pages.length - 1 && nextStop(at.step) < 0;

function forward(stride) {
  const question = openQuestion();
  if (question && !moment.isNudged) return go({}, { isNudged: true });
  if (question) attemptAt(question).wasPassed = true;
  else if (readOn()) return;
  const step = nextStop(question?.last ?? at.step, stride);
  if (step >= 0) go({ step });
  else if (lesson.pages[at.page + 1]) turnTo(at.page + 1);
  else go({}, { isOver: true, isNudged: Boolean(question) });
}

function back(stride) {
  const isWhole = openQuestion() || sheet().isClosedBook;
  const start = (isWhole && questionOf(now())?.first) || at.step;
  const step = sheet().steps.findLastIndex((each, k) => k < start && each.ends >= stride);
  if (step >= 0) go({ step });
  else if (at.page) turnTo(at.page - 1, Infinity);
  else go({ step: 0 });
}

function turnTo(page, step = 0) {
  if (lesson.pages[page]) jump({ page, variant: "", step }, []);
}

/** New numbers start at the page's first question, since any later step would show the answers. */
function another() {
  const variants = variantsOf(at.page);
  if (variants.length < 2) return tell("This page has no other numbers.");
  const variant = variants[(variants.indexOf(at.variant) + 1) % variants.length];
  jump({ variant, step: sheet({ ...at, variant }).questions[0]?.first ?? 0 }, []);
}

function why() {
  const operands = openQuestion() ? undefined : now().operands;
  if (!operands?.length)
    return tell("On a line of arithmetic, this goes to where each of its numbers came from.");
  const sourced = operands.filter(({ isOfTheRule }) => !isOfTheRule);
  if (sourced.length < 2) follow(sourced[0] ?? operands[0]);
  else tell("Which number would you like to follow back?", { operands: sourced });
}

function follow({ value, said, page, number }) {
  if (said) return tell(toned("term", markup(said)));
  const to = { page, variant: at.variant };
  jump({ ...to, step: stepNumbered(to, number) }, [...trail, at], {
    notice: toned("term", `This is where ${value} came from.`),
  });
}

const retrace = () =>
  trail.length ? jump(trail.at(-1), trail) : tell("There is nowhere to come back to yet.");

function stepNumbered(place, number) {
  const step = sheet(place).steps.findIndex((each) => each.number >= number);
  return step < 0 ? Infinity : step;
}

// The address is #page.step, and .variant if any. A jump is an entry in the history; a step is not.

const ownsHistory = window === window.top; // in a notebook, Back is the notebook's
let addressing;

function setAddress(how) {
  clearTimeout(addressing);
  const address = `#${[at.page + 1, now().number, at.variant].filter(Boolean).join(".")}`;
  if (ownsHistory && address !== location.hash) history[how]({ trail }, "", address);
}

function jump(to, newTrail, passing) {
  setAddress("replaceState");
  trail = newTrail;
  go(to, passing);
  setAddress("pushState");
}

function followAddress() {
  const [, pageNumber = 1, number = 1, name] =
    location.hash.match(/^#(\d+)(?:\.(\d+))?(?:\.(\w+))?$/) ?? [];
  const page = clamp(pageNumber - 1, lesson.pages.length);
  const to = { page, variant: variantsOf(page).includes(name) ? name : "" };
  trail = (history.state?.trail ?? []).filter(
    (place) => lesson.pages[place.page] && sheet(place)?.steps[place.step],
  );
  go({ ...to, step: stepNumbered(to, number) }, { isFresh: true });
}

/** Browsers limit how often the address may change, and a key may be held down. */
function remember() {
  clearTimeout(addressing);
  addressing = setTimeout(setAddress, 300, "replaceState");
  store(lesson.id, attempts);
}
