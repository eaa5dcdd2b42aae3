title: The chain rule
summary: Backpropagation on one wire, and why it beats wiggling.
words: pencil
classes: [benign, malignant]
layers:
  - activation: relu
    weights: [[1.0]]
    biases: [0.3]
  - activation: sigmoid
    weights: [[1.5]]
    biases: [0.2]
examples:
  - {inputs: [0.5], target: 1}
training:
  learning_rate: 0.1
pin: [Y]
expect:
  z1_1: 0.8
  z2_1: 1.4
  a2_1: 0.802
  loss: 0.221
  dw2_1_1: -0.158
  db2_1: -0.198
  db1_1: -0.297
  dw1_1_1: -0.149

pages:
  - title: Gears
    text:
      - |
        Three gears are joined in a row. The second turns 2 times as fast as the
        first, and the third turns 3 times as fast as the second. How fast is
        the third, against the first? Decide, then press space.
      - |
        Six times. You multiplied, and that is the chain rule.

        {A building} is a row of gears too. {A dial} moves a score, the score
        moves a chance, and the chance moves the {wrongness}. Find the rate of
        each link, multiply, and you have the {dial}'s {slope}.

  - title: One wire
    trace: [forward, loss]
    intro: |
      The thinnest {building} with two {rooms}: one {clerk} in each. Go forward
      first, and keep every number. We will want them on the way back.

  - title: Three links
    intro: |
      Take the last {dial}. Three links lie between it and the {wrongness}. We
      start at the far end.
    work:
      p: {value: a2_1, title: chance p}
      y: {value: y1, title: answer y}
      first:
        value: -1 / p
        title: link 1
        intro:
          - when: y = 1
            text: |
              Link 1, chance to {wrongness}. The rate of −ln p is −1/p: a higher
              chance is a lower {wrongness}.
            otherwise: |
              Link 1, chance to {wrongness}, is −1/p when the answer is 1. This
              page takes it to be 1, so press u to put it back.
        why: How fast the {wrongness} moves when the chance does.
      second:
        value: p * (1 - p)
        title: link 2
        intro: Link 2, score to chance. The {S-curve}'s steepness is p(1 − p).
        why: How fast the chance moves when the score does.
      third:
        value: a1_1
        title: link 3
        say: |
          Link 3, {dial} to score. The {dial} is multiplied by {third}, so that
          is how fast it moves the score.
      both: {value: first * second, title: links 1 × 2, why: Rates in a chain multiply.}
      g:
        value: both * third
        title: "{slope}"
        why: One more link reaches the {dial}.
      shortcut:
        value: p - y
        title: p − y
        intro: |
          The {slope} is {g}. Now look again at the first two links together,
          {both}, and try this.
        why: The chance, less the true answer.
    say:
      - when: [y = 1, both = shortcut]
        text: The same number. Is that luck?
      - when: [y = 1, abs(both - shortcut) > 0]
        text: The same number, but for rounding. Is that luck?
    expect: {first: -1.247, second: 0.159, third: 0.8, both: -0.198, g: -0.158, shortcut: -0.198}

  - title: The shortcut
    algebra: {derive: sigmoid_shortcut}
    intro: |
      It is not luck. One link divides by what the other multiplies by.
    say: |
      So when the {S-curve} is marked by −ln p, the way back can start from
      p − y, the plain miss.

  - title: All the way back
    trace: [backward, update]
    intro: |
      The other {slopes} have longer chains, but they all begin with the same
      links. So we multiply as we go, and carry the product back with us. That
      running product is the {blame}.
    say:
      - when: loss@1 < loss
        text: |
          With the new numbers the {wrongness} falls. Unrounded, it goes from
          {loss:exact} to {loss@1:exact}.
        otherwise: |
          Unrounded, the {wrongness} goes from {loss:exact} to {loss@1:exact}.
          Press e and try another {step size}.
    expect: {loss: 0.220417, loss@1: 0.203491, dw1_1_1: -0.148362}

  - title: The longest chain
    algebra: {chain: w1_1_1}
    intro: |
      Here is the first {dial}'s whole chain, in symbols and then in numbers.
      Read ∂a/∂b as "how fast a moves when b does".

  - title: Wiggle to check
    digits: 6
    intro: |
      Does the old way agree? Wiggle the last {dial}, and run the pass again. A
      hair's difference needs more digits, so here we keep six.
    work:
      before: loss
      h: {value: 0.001, title: wiggle}
      z:
        value: (w2_1_1 + h) * a1_1 + b2_1
        title: score
        why: "The score, with the {dial} wiggled."
      p: {value: sigmoid(z), title: chance}
      after:
        value: -ln(p)
        why: The {wrongness} of the new chance.
      ratio: {value: (after - before) / h, why: "The change, over the wiggle."}
    say:
      - when: y1 = 1
        text: |
          Wiggling gives {ratio}, and the chain gave {dw2_1_1}. A wiggle is only
          an estimate, so their last digits can differ.
        otherwise: This page takes the answer to be 1. Press u to put it back.
    expect: {ratio: -0.158}

  - title: All four
    algebra: gradients
    intro: The same check, with a far finer wiggle, for every {dial} and {nudge}.

  - title: Why not wiggle?
    intro: |
      If wiggling works, why learn the chain? Count the trips through the
      {building}: for ours, with {numbers_1} numbers to set; for the doctor's
      real one, with {numbers_2}; and for a large one.
    work:
      numbers: {value: [[4], [641], [1000000]], rows: &sizes [ours, real, large]}
      trips:
        value: numbers + 1
        rows: *sizes
        why: Wiggling takes one trip to start with, and one more for each number.
        say: |
          The chain rule takes two trips, whatever the size: one forward, and
          one back. Suppose that a trip takes a second.
      days: {value: trips_3 / 86400, why: "A day has 86,400 seconds."}
    say: |
      With {numbers_3:,} {dials}, one update takes {days} days by wiggling, and
      a few seconds by the chain rule. That is why backpropagation matters.
    expect: {trips: [5, 642, 1000001], days: 11.574}

  - title: Your turn
    examples:
      - {inputs: [1.0], target: 0}
    trace: [forward, backward]
    intro: |
      The same wire and a new {patient}, whose answer is {y1}. We go forward
      together. The way back is yours.
    ask: [dz2_1, dw2_1_1, da1_1, dw1_1_1]
    say: |
      You have done backpropagation by hand. Press n for new numbers, and p to
      be asked every line.
    expect: {a2_1: 0.896, dz2_1: 0.896, dw2_1_1: 1.165, da1_1: 1.344, dw1_1_1: 1.344}
