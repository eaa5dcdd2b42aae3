title: Three piles
summary: Study, practise, and open the exam only once.
words: pencil

pages:
  - title: Learning by heart
    text:
      - |
        A student who has seen the exam paper can get full marks and know nothing. So can
        {a building}. With enough {dials} it can learn every old case by heart. That is called
        overfitting.
      - question: It gets all of the doctor's old cases right. How can she tell whether it is any use?
        right: Try it on cases that it has never seen.
        wrong:
          Check that its {wrongness} on them is tiny.: Learning them by heart makes that tiny too.
          Train it for longer, and look again.: It would only know the same cases better.
        explain: So before anything else, we shuffle the cases and hide some.

  - title: Seal the exam
    work:
      cases: 569
      exam:
        title: "{exam pile}"
        value: ceil(cases * 0.20)
        intro: The doctor has {cases} cases. A fifth go into a sealed envelope, the {exam pile:both}.
        why: A fifth of the cases. Nobody can be cut in two, so we round up, which is written ceil.
      left: {value: cases - exam, why: These are all that we may look at.}
      practice:
        title: "{practice pile}"
        value: ceil(left * 0.25)
        intro: |
          We will want to try the machine out before the big day. So a quarter of what is left
          becomes the {practice pile:both}.
        why: A quarter of what is left, rounded up.
      study:
        title: "{study pile}"
        value: left - practice
        why: The rest are for learning from.
    say: "{study} cases make the {study pile:both}. Only they ever turn {a dial}."
    expect: {exam: 114, left: 455, practice: 114, study: 341}

  - title: How large an exam?
    intro: |
      Why give up so many? Suppose that the exam had only {exam} cases, and is marked out of 100.
    work:
      exam: {value: 20, title: cases}
      worth: {value: 100 / exam, title: points each, why: What one lucky guess adds to the mark.}
    say:
      - question: One lucky guess is worth {worth} points. Turn up the number of cases until it is worth 1 or less.
        when: worth > 1
        turn: exam
        goal: worth <= 1
        between: [10, 200]
        explain: Even then, a gap of a point or two between two machines is just luck.
    expect: {worth: 5}

  - title: Why three?
    text:
      - |
        There are two kinds of setting.

        - Training turns the {dials} and {nudges}, using the {study pile}.
        - You turn the {knobs:both}: how many {rooms}, how many {clerks}, what {step size}, when to
          stop. You try a few, and keep whichever does best on the {practice pile}.
      - question: You try fifty settings. The best gets 99 out of 100 in practice. What do you expect in the exam?
        right: A little less.
        wrong:
          Just the same.: Of fifty tries, the winner was partly just lucky on those cases.
          A little more.: Nothing favours it in the exam. In practice it was picked for doing well.
      - |
        Choosing is a kind of learning too. So the {exam pile} is opened once, at the very end, and
        its mark is the one that you report. Go back and turn {a knob} after that, and it has become
        one more {practice pile}.

  - title: Your turn
    intro: |
      Another clinic has {cases} cases. Seal a fifth for the exam, and keep a quarter of the rest for
      practice. How many are left to study?
    work:
      cases: {value: 455, title: the cases}
      exam:
        value: cases / 5
        title: the {exam pile}
        why: A fifth of all the cases.
        slips:
          cases / 4: A fifth for the exam. The quarter comes afterwards.
      left: {value: cases - exam, why: These are all that we may look at.}
      study:
        value: left - left / 4
        title: the {study pile}
        why: Take away a quarter of what is left, and not of all the cases.
        slips:
          left - cases / 4: The quarter is of what is left, and not of all the cases.
    ask: [exam, study]
    say:
      - solved: Right throughout. A quarter of four fifths is one fifth, so the piles are 60%, 20% and 20%.
        watched: A quarter of four fifths is one fifth, so the piles are 60%, 20% and 20%.
    expect: {exam: 91, study: 273}
