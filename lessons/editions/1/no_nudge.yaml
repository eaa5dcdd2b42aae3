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
      - |
        The {dials} listen to the {patient}. The {nudges} listen to nobody. Do
        we need them? Try the toy {building} with every {nudge} taken away.
      - when: [x1 = 0, x2 = 0]
        text: |
          Here is a perfectly average {patient}. We count from the average, so
          both {measurements} are 0.
        otherwise: |
          This one is {X}. Set both {measurements} to 0, with e, to meet the
          perfectly average {patient}.
    say:
      - when: [x1 = 0, x2 = 0]
        text: |
          {a2_1:%}: a coin toss.

          Perhaps the {dials} are badly set. Press e, turn any of them as far as
          you like, and watch this number. Press u to undo.
        otherwise: |
          {a2_1:%}. Away from the average, the {dials} have something to work
          with. At 0 and 0 they have nothing.

  - title: Every setting
    algebra: {identity: "a2_1 = 0.5", free: [weights]}
    intro: |
      You could turn {dials} all day. Algebra can try every setting at once: put
      a letter in place of each {dial}, and see whether any letter is left in
      the answer.
    say:
      - when: [x1 = 0, x2 = 0]
        text: |
          Anything times 0 is 0. No training could ever move this answer.

  - title: But it is not 50%
    intro: |
      Is a coin toss so bad? The doctor counts her old cases. Knowing nothing
      else about someone, the honest answer is the share that were malignant.
    work:
      cases: 569
      malignant: 212
      share:
        value: malignant / cases
        why: The share of all cases that were malignant.
        say: |
          About {share:%}, not 50%. We need a final score below 0 even when
          nothing comes in. Which score?
      benign: {value: cases - malignant, why: The rest were benign.}
      odds:
        value: malignant / benign
        why: "The odds: how many malignant cases there are for each benign one."
      b:
        value: ln(odds)
        title: "{nudge}"
        why: The {S-curve} reads a score z as odds of e^z. ln goes back from odds to score.
      p:
        value: sigmoid(b)
        title: chance
        intro: |
          Give the last {clerk} {a nudge} of {b}. On the average {patient} that
          is its whole score. Send it through the {S-curve}.
    say: |
      {p:%}, just as the records say. The {nudge} is what {a clerk} believes
      before it has seen anything.
    expect: {share: 0.37, benign: 357, b: -0.521, p: 0.373}

  - title: Tilt and height
    plot:
      over: m
      x_range: [-1, 2]
      y_label: score
      y:
        - formula: 2 * m
          name: 2m
          say: |
            Here is one {clerk} with one {measurement}, m, and {a dial} of 2.
            The {dial} sets how steep the line is. However you tilt it, it goes
            through 0 at m = 0.
        - formula: 2 * m + 3
          name: 2m + 3
          say: "{A nudge} of 3 lifts the whole line, and leaves its tilt alone."
      marks:
        - at: 0
        - at: 1
        - {at: 0, y: 2 * m + 3, say: "With the {nudge}, m = 0 scores {height_3}…"}
        - {at: 1, y: 2 * m + 3, say: "…and m = 1 scores {height_4}."}
    expect: {height: [0, 2, 3, 5]}

  - title: Always times 1
    layers:
      - activation: sigmoid
        weights: [[2.0, 1.0]]
        biases: [0]
    examples:
      - inputs: [0, 0]
        target: 0
    trace: all
    intro: |
      Can {a nudge} be learnt from such {a patient}? Here is a single {clerk}
      that has one, starting at {b1_1}. The biopsy said {y1}.

      {A dial} is multiplied by its {measurement}. {A nudge} is always
      multiplied by 1. Watch what that does on the way back.
    say:
      - when: [x1 = 0, x2 = 0]
        text: |
          The {dials} were multiplied by 0, so their {slopes} are 0 and they
          stay put. The {nudge} moved to {b1_1@1}, and the answer from {a1_1:%}
          to {a1_1@1:%}.
        otherwise: |
          Each {dial}'s {slope} is the {blame} times its {measurement}: {dW1}.
          The {nudge}'s is the {blame} times 1: {db1_1}.
    expect: {dW1: [0, 0], dz1_1: 0.5, db1_1: 0.5, b1_1@1: -0.05}

  - title: Your turn
    intro: |
      {A clerk} has {a dial} of {w} and {a nudge} of {b}. What does it score
      when m is 0? And when m is 2?
    work:
      w: {value: 1.5, title: "{dial}"}
      b: {value: -4, title: "{nudge}"}
      first:
        value: w * 0 + b
        title: the score at 0
        why: At m = 0 the {dial} counts for nothing, and only the {nudge} is left.
      second:
        value: w * 2 + b
        title: the score at 2
        why: Multiply m by the {dial}, then add the {nudge}.
    ask: [first, second]
    say: |
      With {a dial} and {a nudge}, {a clerk} can draw any straight line at all.
      Next: is a straight line enough?
    expect: {first: -4, second: -1}
