title: Three piles
summary: Study, practise, and open the exam only once.
words: pencil

pages:
  - title: Learning by heart
    text:
      - |
        A student who has seen the exam paper can get full marks and know
        nothing. So can {a building}. With enough {dials} it can learn every old
        case by heart, and still be no use on the next one.

        The only fair test is on cases that it has never seen. So before
        anything else, we shuffle the cases and hide some.

  - title: Seal the exam
    work:
      cases: 569
      exam:
        title: "{exam pile}"
        value: ceil(cases * 0.20)
        intro: The doctor has {cases} cases. A fifth go into a sealed envelope, the {exam pile:both}.
        why: A fifth of the cases. Nobody can be cut in two, so we round up.
      left: {value: cases - exam, why: These are all that we may look at.}
      practice:
        title: "{practice pile}"
        value: ceil(left * 0.25)
        intro: |
          We will want to try the machine out before the big day. So a quarter
          of what is left becomes the {practice pile:both}.
        why: A quarter of what is left, rounded up.
      study:
        title: "{study pile}"
        value: left - practice
        why: The rest are for learning from.
    say: |
      {study} cases make the {study pile:both}. Only they ever turn {a dial}.
    expect: {exam: 114, left: 455, practice: 114, study: 341}

  - title: Why three?
    text:
      - |
        There are two kinds of setting.

        - Training turns the {dials} and {nudges}, using the {study pile}.
        - You turn the {knobs:both}: how many {rooms}, how many {clerks}, what
          {step size}, when to stop. You try a few, and keep whichever does best
          on the {practice pile}.
      - |
        But choosing is a kind of learning too. Try fifty settings, and the
        winner is partly just lucky on those cases. Its mark there flatters it.
      - |
        So the {exam pile} is opened once, at the very end, and its mark is the
        one that you report. Go back and turn {a knob} after that, and it has
        become one more {practice pile}.

  - title: Your turn
    intro: |
      Another clinic has {cases} cases. Seal a fifth for the exam. Keep a
      quarter of the rest for practice. How many are in each pile?
    work:
      cases: 455
      exam:
        value: ceil(cases * 0.20)
        title: the {exam pile}
        why: A fifth of all the cases.
      left: {value: cases - exam, why: These are all that we may look at.}
      practice:
        value: ceil(left * 0.25)
        title: the {practice pile}
        why: A quarter of what is left, not of all the cases.
      study:
        value: left - practice
        title: the {study pile}
        why: The rest are for learning from.
    ask: [exam, practice, study]
    say: A quarter of four fifths is one fifth, so the piles are 60%, 20% and 20%.
    expect: {exam: 91, practice: 91, study: 273}
