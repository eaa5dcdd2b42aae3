title: Why the nudge?
summary: Without it, the average patient is always a coin toss.
remarks: false
words: pencil
input_names: [size, texture]
classes: [benign, malignant]
layers:
  - activation: relu
    weights: [[2.0, 1.0], [-1.0, 0.5]]
  - activation: sigmoid
    weights: [[3.0, -2.0]]
examples:
  - inputs: [0, 0]
pin: [X]
expect:
  Z1: [0, 0]
  z2_1: 0
  a2_1: 0.5

pages:
  - title: Take them away
    trace: forward
    intro:
      - when: &average [x1 = 0, x2 = 0]
        text: |
          The {dials} listen to the {patient}. The {nudges} listen to nobody. Do we need them? Here
          is our first {building} without any, and a perfectly average {patient}. We count from the
          average, so both {measurements} are 0.
        otherwise: |
          Here is our first {building} with no {nudges}. This {patient} is {X}. Press {key e} and
          set both {measurements} to 0, to meet the perfectly average one.
    tour: [A1, z2_1]
    say:
      - question: |
          It says {a2_1:%}. Perhaps the {dials} are badly set. Turn the very first one up to 100.
          Which way does the guess go?
        predict: a2_1
        set: {w1_1_1: 100}
        wrong:
          up: &times That {dial} multiplies the size, which is {x1}. What is 100 times that?
          down: *times

  - title: Every setting
    algebra: {identity: "a2_1 = 0.5", free: [weights]}
    intro: |
      You could turn {dials} all day. Algebra can try every setting at once: put a letter in place
      of each {dial}, and see whether any letter is left in the answer. A ✓ means that sympy, an
      algebra program, has checked the line.
    say:
      - when: *average
        text: Anything times 0 is 0. No training could ever move this answer from a coin toss.

  - title: But it is not 50%
    layers: &one
      - activation: sigmoid
        weights: [[2.0, 1.0]]
        biases: [0]
    show: outputs
    text:
      - |
        Is a coin toss so bad? Of the doctor's 569 old cases, only 212 were malignant: 37%. Knowing
        nothing else about someone, that is the honest answer. So here is one {clerk} with {a nudge}.
      - question: Turn its {nudge} until the guess is between 0.36 and 0.38.
        when: [x1 = 0, x2 = 0, b1_1 = 0]
        turn: b1_1
        goal: [a1_1 >= 0.36, a1_1 <= 0.38]
        between: [-2, 2]

  - title: The exact setting
    intro: |
      We can also work it out, from the odds: how many malignant cases there are for each benign
      one. The {S-curve} reads a score z as odds of e^z. So find the odds, and go back to the score.
    work:
      cases: 569
      malignant: 212
      share: {value: malignant / cases, why: The share of all cases that were malignant.}
      benign: {value: cases - malignant, why: The rest were benign.}
      odds:
        value: malignant / benign
        title: the odds
        why: "The odds: how many malignant cases there are for each benign one."
        slips:
          share: That is the chance. Odds set the malignant against the benign, not against all.
          benign / malignant: Those are the odds of benign. Turn the fraction over.
      score:
        value: ln(odds)
        why: "The ln key undoes e^z: it gives the score that has these odds."
      chance:
        value: sigmoid(score)
        intro: |
          Make the {nudge} {score}. For the average {patient} that is the whole score. Send it
          through the {S-curve}.
    tour: [share, benign, score, chance]
    ask: odds
    say: |
      {chance:%}, just as the records say. The {nudge} is what {a clerk} believes before it has seen
      anything.
    expect: {share: 0.37, benign: 357, score: -0.521, chance: 0.373}

  - title: Tilt and height
    plot:
      over: x
      x_range: [-1, 2]
      y_label: score
      y:
        - formula: 2 * x
          name: 2x
          say: |
            Here is {a clerk} with one {measurement}, x, and {a dial} of 2. Read x along the bottom,
            and the score up the side.

            The {dial} sets how steep the line is. However you tilt it, it scores 0 at x = 0.
        - formula: 2 * x + 3
          name: 2x + 3
          say: Now the same {clerk}, with {a nudge} of 3.
      marks:
        - at: 0
        - at: 1
        - {at: 0, y: 2 * x + 3, say: "With the {nudge}, x = 0 scores {height_3}…"}
        - {at: 1, y: 2 * x + 3, say: "…and x = 1 scores {height_4}."}
    say:
      - question: What does {a nudge} do to the line?
        right: It lifts all of it alike.
        wrong:
          It makes it steeper.: Both lines climb by 2 from x = 0 to x = 1. The tilt is the {dial}'s job.
          It lifts it only at x = 0.: Compare the two lines at x = 1 as well.
    expect: {height: [0, 2, 3, 5]}

  - title: Always times 1
    layers: *one
    examples:
      - inputs: [0, 0]
        target: 0
    trace: all
    intro: |
      Can {a nudge} be learnt from the average {patient}? Ours starts at {b1_1}, and this lump turns
      out benign: the truth is {y1}. {A dial} is multiplied by its {measurement}, but {a nudge}
      always counts in full, as if multiplied by 1.
    tour:
      - at: dz1_1
        say:
          - question: The {clerk}'s {blame} is {dz1_1}. Which way will the update move its {nudge}?
            predict: b1_1@1
            from: b1_1
            wrong:
              up: An update goes against the {slope}, and the {nudge}'s {slope} is the whole {blame}.
              same: That is true of the {dials}, which multiplied 0. The {nudge} takes the whole {blame}.
      - b1_1@1
    say:
      - when: *average
        text: |
          The {dials} multiplied 0, so their {slopes} are 0 and they stay put. The {nudge} moved to
          {b1_1@1}, and the guess from {a1_1:%} to {a1_1@1:%}.
        otherwise: |
          Each {dial}'s {slope} is the {blame} times its {measurement}: {dW1}. The {nudge}'s is the
          {blame} times 1: {db1_1}.
    expect: {dW1: [0, 0], dz1_1: 0.5, db1_1: 0.5, b1_1@1: -0.05}

  - title: Your turn
    intro: |
      {A clerk} has {a dial} of {w} and {a nudge} of {b}. We find its score when x is 0. You
      find it when x is 2.
    work:
      w: {value: 1.5, title: "{dial}", vary: true}
      b: {value: -4, title: "{nudge}", vary: true}
      at_zero:
        value: w * 0 + b
        title: score at 0
        why: At x = 0 the {dial} counts for nothing, and only the {nudge} is left.
      at_two:
        value: w * 2 + b
        title: score at 2
        why: Multiply x by the {dial}, then add the {nudge}.
        slips:
          w * (2 + b): Multiply first. The {nudge} is added afterwards.
    ask: at_two
    say:
      - solved: All your own work. With {a dial} and {a nudge}, {a clerk} can draw any straight line. Is that enough?
        watched: With {a dial} and {a nudge}, {a clerk} can draw any straight line. Is that enough?
    expect: {at_zero: -4, at_two: -1}
