// How the reader has done. Unaided means right at the first try, with no hint and no look ahead.

let attempts = {}; // by page, variant and the question's name

function attemptAt(question, { page, variant } = at) {
  const fresh = {
    wrong: [],
    advice: [],
    hints: 0,
    solvedBy: "",
    isSettled: false,
    wasPassed: false,
  };
  return (attempts[`${page} ${variant} ${question.name}`] ??= fresh);
}

const questionOf = (step) => sheet().questions[step.question];
const isOpen = (question) => Boolean(question) && !attemptAt(question).isSettled;
const openQuestion = () => (isOpen(questionOf(now())) ? questionOf(now()) : undefined);

/** From this step, the answers to the questions before it may be seen. */
function passBy(step) {
  for (const question of sheet().questions.filter(isOpen)) {
    if (question.last < step) attemptAt(question).wasPassed = true;
  }
}

function submit(typed) {
  const question = openQuestion();
  const attempt = attemptAt(question);
  const { outcome, said, mistake } = judge(question, typed);
  if (outcome === "right") {
    attempt.solvedBy = typed.trim();
    return settle(toned("good", said));
  }
  if (outcome === "wrong") {
    attempt.wrong.push(typed.trim());
    if (mistake) attempt.advice.push(question.advice[mistake]);
    byId("answer").value = "";
  }
  const tried = outcome === "wrong" && question.entry !== "option" ? `✗ ${escaped(typed)} · ` : "";
  tell(toned(outcome === "wrong" ? "bad" : "term", tried + said), { isVerdict: true });
}

function settle(notice = "") {
  const question = openQuestion();
  if (!question) return tell("That shows the answer when there is a question.");
  attemptAt(question).isSettled = true;
  go({ step: question.last }, { notice, isJustSettled: true });
}

function hint() {
  const question = openQuestion();
  if (!question) return tell("There is a hint when there is a question.");
  const attempt = attemptAt(question);
  if (attempt.hints === question.hints.length)
    return tell(attempt.hints ? "That is every hint." : "This one has no hint.");
  attempt.hints += 1;
  go(
    {},
    { notice: moment.isVerdict && moment.notice, isVerdict: moment.isVerdict, isHinted: true },
  );
}

const STANDINGS = ["unaided", "helped", "missed", "unanswered"];

/** Trying is how a goal is reached, so it may take any number of tries. */
function standing(question, { wrong, hints, solvedBy, wasPassed }) {
  if (!solvedBy) return wrong.length ? "missed" : "unanswered";
  return hints || wasPassed || (wrong.length && !question.dial) ? "helped" : "unaided";
}

/** Each question counts by its best attempt, with any numbers. */
function lessonRecord(until = { page: Infinity }) {
  return lesson.pages.flatMap((_, page) =>
    sheet({ page, variant: page === at.page ? at.variant : "" })
      .questions.filter(
        ({ first }) => page < until.page || (page === until.page && first < until.step),
      )
      .map((question) => ({
        question,
        tries: variantsOf(page).map((variant) => attemptAt(question, { page, variant })),
      })),
  );
}

const pageRecord = (until) =>
  sheet()
    .questions.filter(({ first }) => first < until)
    .map((question) => ({ question, tries: [attemptAt(question)] }));

function scoreOf(record) {
  const score = { unaided: 0, helped: 0, missed: 0, unanswered: 0, total: record.length };
  for (const { question, tries } of record) {
    score[
      STANDINGS.find((name) => tries.some((attempt) => standing(question, attempt) === name))
    ] += 1;
  }
  return score;
}

function earned({ unaided, helped, total }) {
  if (!unaided && !helped) return "watched";
  return unaided === total ? "solved" : "partly";
}

function inWords({ unaided, helped, missed, unanswered, total }) {
  if (unanswered === total) return `You watched, and answered 0 of ${total}.`;
  const rest = [
    [helped, "more with a hint or another try"],
    [missed, "missed"],
    [unanswered, "not answered"],
  ];
  const parts = rest.filter(([count]) => count).map((part) => part.join(" "));
  return [`You solved ${unaided} of ${total} unaided`, ...parts].join("; ") + ".";
}

/** The score, and what to do about each slip that was made. */
function report(record) {
  const advice = record.flatMap(({ tries }) => tries.flatMap((attempt) => attempt.advice));
  const items = [...new Set(advice)].map((said) => `<p class="item">${markup(said)}</p>`);
  return `<p class="verdict">${toned("strong", inWords(scoreOf(record)))}</p>${items.join("")}`;
}
