title: Rulers and skips
summary: Two tricks that let a network be very deep.
remarks: false
words: pencil
pin: all

pages:
  - title: Drift
    model:
      gain: 3
      x: 0.5
      z: x * gain^5
    text:
      - |
        We put the {measurements} on one ruler before they came in: take away the mean,
        divide by the spread. But only the first {room} gets the good of that. The others
        must take whatever they are handed.
      - question: Say that each {room} makes its numbers {gain} times as large. In goes {x}. What comes out of the fifth?
        number: z
        wrong:
          x * gain * 5: Each {room} multiplies what the one before it made.
          x * gain^4: That is the fourth.
        explain: That far out, the {S-curve} and tanh are flat, and no {blame} gets through.
      - question: We could choose starting {dials} that keep the sizes steady. Why is that not enough?
        right: Training changes the {dials}.
        wrong:
          Small {dials} cannot learn.: They can. We have always started with small ones.
          The inputs would still be uneven.: Those are on one ruler already.
      - |
        The sizes drift as the {dials} learn. So we make a fresh ruler inside the
        {building}, on every pass.

  - title: Down the batch
    model: &batch
      x:
        value: [[3, 20], [9, 50], [11, 20], [17, 50]]
        title: scores
        rows: &patients [Ana, Ben, Cy, Di]
        columns: &clerks ["{clerk} 1", "{clerk} 2"]
      y: {value: "batch_norm(x, eps=0)", title: result, rows: *patients, columns: *clerks}
    trace: forward
    intro: |
      A batch of four {patients} has reached two {clerks}. Each {clerk} makes a ruler from its
      own column of scores. You know the steps. The mean of the squared gaps has a name, the
      {variance}, and its root is the spread.
    tour:
      - y_mean
      - y_gaps_1_1
      - y_gaps
      - y_variance
      - y_spread
      - y_1_1
      - at: y
        say: Each column now has a mean of 0 and a spread of 1. This is {batch norm}. "Norm" is short for making the sizes normal.
    ask: [y_variance_1, y_3_1]
    say:
      - question: Di leaves, and someone who scores 40 with {clerk} 1 takes her place. What happens to Cy's {y_3_1}?
        predict: y_3_1
        set: {x_4_1: 40}
        wrong:
          same: Cy's score is the same. But is the mean?
          up: The mean rises. Is Cy's {x_3_1} still above it?
        explain: So Cy's answer depends on who else is in the batch.
      - question: One {patient} walks in alone, as a batch of one. What would {batch norm} make of her scores?
        right: Every gap would be 0.
        wrong:
          They would stay as they are.: What is the mean of one number? Take it away from that number.
          They would all become 1.: The mean is taken away first. What is left?
      - |
        One {patient} cannot make a ruler. So after training, {batch norm} uses one that was
        saved from the {study pile}.
    expect: {y_mean: [10, 35], y_variance: [25, 225], y: [[-1.4, -1], [-0.2, 1], [0.2, -1], [1.4, 1]]}

  - title: Along the row
    model: &row
      x: {value: [2, 8, 10, 11, 14], title: scores}
      y:
        value: layer_norm(x, eps=0)
        title: result
        slips: &ruled
          x / y_spread: Take away the mean before you divide.
          y_gaps: That is the gap. Now count it in spreads.
          y_gaps / y_variance: Divide by the spread, which is the root of the {variance}.
      loss: (y[5] - 3.25)^2 / 2
    trace: forward
    intro: |
      There is a way that needs no company. Make the ruler from one {patient}'s own scores,
      across all the {clerks} of the {room}. This is {layer norm}. Here are five {clerks}.
    tour: [y_gaps, y_variance, y_spread, y_1, y]
    ask: [y_mean, y_5]
    say:
      - question: The {room} before drifts, and all five scores become 10 times as large. What happens to the last result?
        predict: y_5
        set: {x_1: 20, x_2: 80, x_3: 100, x_4: 110, x_5: 140}
        wrong:
          up: Its gap is 10 times as large. And the spread?
          down: The spread is 10 times as large. And its gap?
        explain: The drift is gone. Only the pattern of the scores gets through.
      - |
        Two details. A speck, ε, is added to the {variance}, in case it is 0. And each result
        then meets {a dial} and {a nudge} of its own, so that the {building} can learn
        another size if it wants one.
    expect: {y_mean: 9, y_variance: 16, y: [-1.75, -0.25, 0.25, 0.5, 1.25]}

  - title: Back through it
    model: *row
    trace: [loss, backward]
    intro:
      - question: Say that the last result should be higher, at 3.25. Wiggle the second score up. What does the last result do?
        predict: y_5
        set: {x_2: x_2 + 0.1}
        wrong:
          same: The second score helps to make the mean, and the last result is measured from that.
          up: The mean rises, so the last score is less far above it.
        explain: Every score has a hand in the ruler, so every score will be blamed.
    tour:
      - at: dy
        say: Only the last result has any {blame}. There is no new rule for the rest. It is only a graph, of means, squares and a root.
      - dy_spread
      - dy_gaps
      - dy_mean
      - at: dx
        say:
          - question: The five scores' {blames} are {dx}. Raising all five by 1 would change nothing. So what must they add up to?
            right: Zero.
            wrong:
              One.: Their total is the {slope} for raising all five together. How much does that do?
              The last result's {blame}.: Their total is the {slope} for raising all five together. How much does that do?
            explain: Add them and see. Only our rounding is left over.
    expect: {dy_5: -2, dx: [-0.12, 0.069, 0.13, 0.16, -0.24]}

  - title: A long corridor
    model:
      x: 5
      a: {value: 0.2, learn: true}
      b: {value: 0.1, learn: true}
      c: {value: 0.3, learn: true}
      h1: a * x
      h2: b * h1
      loss: c * h2
    trace: [forward, loss, backward]
    include: dx
    intro: |
      Many {rooms} bring a second trouble, which you met when reading word by word. Here are three in a row,
      cut down to one small {dial} each. Send back {a blame} of 1.
    tour: [loss, dh2, dh1]
    ask: dx
    say: After only three {rooms}. The first of fifty would never hear a thing.
    expect: {dx: 0.006, da: 0.15}

  - title: A way round
    model:
      x: 5
      a: {value: 0.2, learn: true}
      b: {value: 0.1, learn: true}
      c: {value: 0.3, learn: true}
      h1: x + a * x
      h2: h1 + b * h1
      loss: h2 + c * h2
    trace: [forward, loss, backward]
    include: dx
    intro: |
      The cure is the LSTM's: add, and do not rewrite. Each {room} now hands on what it was
      given, plus its own work. The wire that goes round it is called a skip, or a residual
      connection.
    tour:
      - h1
      - loss
      - at: dh2
        every_line: true
        say: "Two roads meet: {c} through the {room}, and the whole 1 along the skip."
      - dh1
    ask: dx
    say:
      - question: A new {room} is put in, with a skip, and with its {dial} at 0. What does it do to the answer?
        right: Nothing at all.
        wrong:
          It makes it 0.: That would be so with no skip. What does the skip carry?
          It doubles it.: The skip carries it once, and the {room} adds 0.
        explain: So an extra {room} starts out harmless, and need only learn a correction.
    expect: {h1: 6, dh2: 1.3, dh1: 1.43, dx: 1.716}

  - title: Find the slip
    model:
      x: [2, 5, 11]
      y: layer_norm(x, eps=0)
    show: [x, y_gaps]
    text:
      - question: A friend has found the gaps of x from its mean, and goes on to the {variance}. Which line goes wrong first?
        wrong_line: y_variance
        slip: n_minus_one
    expect: {y_variance: 14}

  - title: Your turn
    model:
      x: {value: [4, 12, 6, 18], title: scores, vary: true}
      w: {value: 0.5, title: "{dial}", vary: true}
      y: {value: "layer_norm(x, eps=0)", slips: *ruled}
      out:
        value: x + w * y
        title: result
        slips: {w * y: "Add the skip, which carries the score itself.", y + w * y: "The skip carries the score as it was before the norm."}
    trace: forward
    closed_book: true
    intro: |
      Both tricks together, as large {buildings} use them. Put the scores {x} through
      {layer norm}, multiply by the {dial} {w}, and add the skip. Follow the last score.
    ask: [y_mean, y_variance, y_4, out_4]
    say:
      - solved: All your own. A ruler keeps the numbers steady going forward, and a skip keeps the {blame} alive going back.
        watched: A ruler keeps the numbers steady going forward, and a skip keeps the {blame} alive going back. Press {key n} for new numbers.
        of: page
    expect: {y_mean: 10, y_variance: 30, y_4: 1.461, out_4: 18.73}
