// Drawing the reader's place. All markup was escaped when the page was made, but for typed answers.

const OPTION_KEYS = "123456789abc";
const drawn = new WeakMap(); // what each element was last given

const toned = (tone, html) => `<span class="${tone}">${html}</span>`;
const escaped = (text) =>
  Object.assign(document.createElement("p"), { textContent: text }).innerHTML;

function write(element, html) {
  if (drawn.get(element) !== html) element.innerHTML = html;
  drawn.set(element, html);
}

function draw() {
  const question = openQuestion();
  const step = now();
  document.body.classList.toggle("backward", step.phase === "backward");
  document.body.classList.toggle("exact", habits.exact);
  document.body.classList.toggle("wordy", !showsSymbols());
  document.documentElement.className = `stepping ${habits.theme}`;
  drawControls(step, question);
  drawSteps();
  drawLive(step, question);
  drawFigures(question?.figures ?? step.figures, Boolean(step.phase));
  scrollPaper();
  const parts = moment.isHinted ? [byId("hints").lastChild] : [byId("notice"), byId("ending")];
  const news =
    moment.isHinted || moment.isTold
      ? parts
      : [liveStep(), byId("reason").querySelector("p"), ...parts];
  byId("spoken").textContent = news
    .filter((part) => part && !part.hidden)
    .map((part) => part.innerText)
    .join(" ");
}

const liveStep = () => byId("written").lastChild;

function drawSteps() {
  const written = byId("written");
  const { steps, note } = sheet();
  while (written.children.length > at.step + 1) written.lastChild.remove();
  let heading;
  steps.slice(0, at.step + 1).forEach((step, k) => {
    const element =
      written.children[k] ??
      written.appendChild(Object.assign(document.createElement("div"), { tabIndex: -1 }));
    const html = stepMarkup(step, k);
    const isHeaded = html && step.heading && step.heading !== heading && !sheet().isClosedBook;
    if (html) heading = step.heading;
    const opening = !k && note ? `<p class="note">${markup(note)}</p>` : "";
    write(element, opening + (isHeaded ? `<h3>${markup(step.heading)}</h3>` : "") + html);
    if (k === at.step) element.setAttribute("aria-current", "step");
    else element.removeAttribute("aria-current");
  });
}

function stepMarkup(step, k) {
  if (step.isScore) return report(pageRecord(k));
  if (step.earned) {
    const record = step.ofPage ? pageRecord(k) : lessonRecord({ page: at.page, step: k });
    return markup(step.earned[earned(scoreOf(record))]);
  }
  const question = questionOf(step);
  if (!question) return markup(step.text);
  return question.asks ? hiddenWorking(question, step, k) : writtenQuestion(question, k);
}

function markOf({ solvedBy, wrong, isSettled }) {
  if (solvedBy) return toned("good", "✓");
  if (wrong.length) return toned("bad", `✗ ${escaped(wrong.at(-1))}`);
  return toned("soft", isSettled ? "shown" : "not answered");
}

/** Nothing of the working is written until the question is settled. */
function hiddenWorking(question, step, k) {
  const attempt = attemptAt(question);
  const asked = (result) => `<p class="asked">${markup(question.asks)} = ${result}</p>`;
  if (!attempt.isSettled) {
    const isLive = question === openQuestion();
    return k === question.first
      ? asked(isLive ? toned("result", "?") : `? ${markOf(attempt)}`)
      : "";
  }
  if (sheet().isClosedBook && attempt.solvedBy) {
    return k === question.last
      ? asked(`${toned("strong", markup(question.answer))} ${markOf(attempt)}`)
      : "";
  }
  return k === question.last
    ? markup(step.text).replace(/<\/p>$/, () => ` ${markOf(attempt)}</p>`)
    : markup(step.text);
}

function writtenQuestion(question, k) {
  const attempt = attemptAt(question);
  if (!attempt.isSettled) {
    const passed = toned("soft", attempt.wrong.length ? "not solved" : "not answered");
    return k === at.step ? markup(question.prompt) : `${markup(question.settled)}<p>${passed}</p>`;
  }
  const answer =
    question.dial && attempt.solvedBy ? escaped(attempt.solvedBy) : markup(question.answer);
  const mark = attempt.solvedBy || !question.options.length ? markOf(attempt) : "";
  return `${markup(question.settled)}<p class="verdict">${toned("strong", answer)} ${mark}</p>${markup(question.explanation)}`;
}

function drawLive(step, question) {
  const attempt = question && attemptAt(question);
  const atHand = question?.atHand ? `<p>${markup(question.atHand)}</p>` : "";
  const isBrief = moment.operands || (sheet().isClosedBook && questionOf(step));
  write(byId("reason"), question ? atHand : isBrief ? "" : markup(step.why));
  write(byId("hints"), question ? markup(question.hints.slice(0, attempt.hints)) : "");
  write(byId("notice"), moment.notice || (question ? instruction(question) : ""));
  drawChoices(question, attempt);
  byId("answering").hidden = !question || question.entry === "option";
  byId("answer").inputMode = question?.entry === "number" ? "decimal" : "text";
  byId("sign").hidden = question?.entry !== "number";
  byId("turning").hidden = !question?.dial;
  byId("hint").hidden = !question?.hints.length;
  byId("show").hidden = !question;
  const isInviting =
    !question &&
    (moment.isOver ||
      step.isScore ||
      (questionOf(step) && at.step === sheet().questions.at(-1).last));
  byId("another").hidden = !isInviting || variantsOf(at.page).length < 2;
  byId("ending").hidden = !moment.isOver;
  const record = moment.isOver ? lessonRecord() : [];
  write(
    byId("outcome"),
    `<h3>That is the whole lesson.</h3>${record.length ? report(record) : ""}`,
  );
  for (const wide of document.querySelectorAll("#reason, #paper :is(table, pre, .maths)")) {
    if (overflows(wide)) wide.tabIndex = 0;
  }
}

function instruction({ entry, dial, asks }) {
  if (moment.isNudged)
    return `${toned("term", "This one is yours.")} Answer it, or go on again to skip it.`;
  const how = dial
    ? "Turn it and watch, or type a number."
    : asks
      ? "Work it out, and type it."
      : "Type your answer.";
  return `${toned("term", "Your turn.")} ${entry === "option" ? "Choose one." : how}`;
}

/** A question's options, or the numbers that "why?" might follow. */
function drawChoices(question, attempt) {
  const labels = question
    ? question.options.map(markup)
    : (moment.operands ?? []).map(({ value }) => value);
  write(
    byId("choices"),
    labels
      .map(
        (label, k) =>
          `<button data-key="${OPTION_KEYS[k]}"><b>${OPTION_KEYS[k]}</b> ${label}</button>`,
      )
      .join(""),
  );
  byId("choices").className = labels.some((label) => label.length > 12) ? "listed" : "";
  [...byId("choices").children].forEach((button, k) =>
    button.classList.toggle("tried", Boolean(attempt?.wrong.includes(`${k + 1}`))),
  );
}

function nextLabel(question) {
  if (moment.isOver) return "Start again";
  if (question) return "Skip";
  return isAtEnd() ? "Finish" : "Next";
}

function drawControls(step, question) {
  const { steps, count, isClosedBook } = sheet();
  const phases = [...new Set(steps.map(({ phase }) => phase).filter(Boolean))];
  write(
    byId("phases"),
    phases
      .map((phase) => `<li${phase === step.phase ? ' aria-current="step"' : ""}>${phase}</li>`)
      .join(""),
  );
  byId("pages").selectedIndex = at.page;
  byId("variant").textContent = at.variant ? `Variant ${at.variant}` : lesson.variant;
  const place = `step ${step.number.toLocaleString("en")} of ${count.toLocaleString("en")}`;
  byId("count").textContent = place;
  Object.assign(byId("slider"), { max: steps.length - 1, value: at.step, ariaValueText: place });
  const { unaided, helped, total } = scoreOf(lessonRecord());
  byId("score").textContent = total ? `${unaided + helped} of ${total} solved` : "";
  byId("back").disabled = !at.page && !at.step;
  byId("why").disabled = Boolean(question) || !step.operands?.length;
  byId("line").hidden = isClosedBook || steps.every(({ isStop }) => isStop);
  byId("next").lastChild.textContent = nextLabel(question);
  byId("next").className = question || moment.isOver ? "" : "primary";
  const from = trail.at(-1);
  byId("return").hidden = !from;
  if (from)
    byId("return").lastChild.textContent =
      `Back to ${from.page === at.page ? "" : `page ${from.page + 1}, `}step ${sheet(from).steps[from.step].number}`;
  const switches = {
    exact: habits.exact,
    standard: habits.words === "standard",
    symbols: showsSymbols(),
    dark: isDark(),
  };
  for (const [id, isOn] of Object.entries(switches)) byId(id).setAttribute("aria-pressed", isOn);
  byId("stride").lastChild.textContent = `One ${STRIDES[habits.stride]} at a time`;
}

/** To the foot of the paper, unless that would hide the start of a step that is new to the reader. */
function scrollPaper() {
  const paper = byId("paper");
  const foot = paper.scrollHeight - paper.clientHeight;
  const isNew = !(moment.isTold || moment.isHinted || moment.isNudged || moment.isOver);
  const start = (moment.isJustSettled && liveStep().querySelector(".verdict")) || liveStep();
  paper.scrollTop = isNew ? Math.min(foot, start.offsetTop - remSize()) : foot;
  moment.hasUnread = paper.scrollTop < foot;
}

/** Going on first shows the rest of a step that is taller than the paper. */
function readOn() {
  const paper = byId("paper");
  const left = paper.scrollHeight - paper.clientHeight - paper.scrollTop;
  if (!moment.hasUnread || left < 2 * remSize()) return false;
  paper.scrollTop += paper.clientHeight - 2 * remSize();
  return true;
}
