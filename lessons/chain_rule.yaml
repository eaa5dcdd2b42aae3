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
      - question: |
          Three gears are joined in a row. The second turns 2 times as fast as the first, and the
          third turns 3 times as fast as the second. How many times as fast as the first is the third?
        number: 2 * 3
        wrong:
          2 + 3: Turn the first once. The second turns twice, and each of those turns the third 3 times.
          "3": That is against the second gear. The second is already faster than the first.
      - |
        The rates multiply, and that is the chain rule.

        {A building} is a row of gears too. {A dial} moves a score, the score moves a chance, and
        the chance moves the {wrongness}. Find the rate of each link, multiply, and you have the
        {dial}'s {slope}.

  - title: One wire
    trace: [forward, loss]
    intro: |
      The thinnest {building} with two {rooms}: one {clerk} in each. Go forward first, and keep
      every number. We will want them on the way back.
    tour: [a1_1, z2_1, loss]

  - title: Measure a link
    digits: 6
    intro: |
      Start at the far end, with the link from the chance p to the {wrongness}, −ln p. We do not know
      its rate yet, so wiggle p, and divide the change by the wiggle.
    work:
      p: {value: a2_1, title: chance p}
      wiggle: 0.001
      before: {value: -ln(p), why: "The {wrongness} now."}
      after: {value: -ln(p + wiggle), why: "The {wrongness}, with the chance a wiggle higher."}
      ratio:
        value: (after - before) / wiggle
        title: the link's rate
        why: Find the change, after less before. Then divide it by the wiggle.
      compare:
        value: -1 / p
        title: −1/p
        why: Now divide −1 by the chance.
    tour: [before, after, compare]
    ask: ratio
    say: |
      Nearly the same, and it is so for any p. The rate of this link is −1/p. When p is tiny, that
      is huge: it is the wall that you saw.
    expect: {ratio: -1.246}

  - title: Three links
    intro: Take the last {dial}. Three links lie between it and the {wrongness}.
    work:
      p: {value: a2_1, title: chance p}
      y: {value: y1, title: truth y}
      link1:
        value: -1 / p
        title: link 1
        why: Chance to {wrongness}. You have just measured it.
        say:
          - when: y = 0
            text: This page takes the truth to be 1. Press {key u} to put it back.
      link2:
        value: p * (1 - p)
        title: link 2
        why: Score to chance. That is the {S-curve}'s steepness, p(1 − p).
      link3:
        value: a1_1
        title: link 3
        say: |
          Link 3, {dial} to score. The {dial} is multiplied by {link3}, so that is how fast it moves
          the score.
      chain:
        value: link1 * link2 * link3
        title: "{dial}'s {slope}"
        why: Rates in a chain multiply, all three of them.
        slips:
          link1 + link2 + link3: Rates in a chain multiply, as the gears did.
      first_two: {value: link1 * link2, title: links 1 × 2, why: Now look at just the first two links.}
      miss: {value: p - y, title: p − y, why: "And compare the plain miss: the chance, less the truth."}
    ask: chain
    say:
      - when: [y = 1, first_two = miss]
        text: The same number. Is that luck?
      - when: [y = 1, abs(first_two - miss) > 0]
        text: The same number, but for rounding. Is that luck?
    expect: {link1: -1.247, link2: 0.159, link3: 0.8, first_two: -0.198, chain: -0.158, miss: -0.198}

  - title: The shortcut
    algebra: {derive: sigmoid_shortcut}
    intro: |
      It is not luck. One link divides by what the other multiplies by. To cover both truths at once,
      sympy starts from the {wrongness} in one line, with y as the switch. You measured the rate of
      −ln p. That of −ln(1 − p) is its mirror image, 1/(1 − p).
    say:
      - So the way back can start from p − y, the plain miss. It is links 1 and 2 together.
      - question: |
          A last {clerk} says 0.001, and the truth is 1. The {S-curve} is almost flat there. Does it
          get much {blame}?
        right: "Yes: p − y is nearly −1."
        wrong:
          "No: the flat curve lets little through.": Link 2 is tiny, but link 1 is −1/0.001. What is their product?
          "No: p − y must still be multiplied by p(1 − p).": That link is already inside p − y. Do not count it twice.
        explain: The wall makes up for the flat curve exactly. That is why these two are used together.

  - title: All the way back
    trace: [backward, update]
    intro: |
      The other {slopes} have longer chains, but they all begin with the same links. So we multiply
      as we go, and carry the product back with us. That running product is the {blame}, and each
      of the three rules is one more link.
    tour: [dz2_1, dw2_1_1, dz1_1, w1_1_1@1]
    ask: [da1_1, dw1_1_1]
    say:
      - when: loss@1 < loss
        text: |
          With the new numbers the {wrongness} falls, from {loss:exact} to {loss@1:exact}. Those are
          with nothing rounded on the way. Press {key x} to see such exact values on any page.
        otherwise: |
          With nothing rounded, the {wrongness} goes from {loss:exact} to {loss@1:exact}.
          Press {key e} and try another {step size}.
    expect: {loss: 0.220417, loss@1: 0.203491, dw1_1_1: -0.148362}

  - title: The longest chain
    algebra: {chain: w1_1_1}
    intro: |
      Here is the first {dial}'s whole chain as a book would write it. Read ∂a/∂z as "how fast a
      moves when z does". It says nothing new, so press {key ]} if you would rather go on.

  - title: Wiggle to check
    digits: 6
    intro: Does the old way agree? Wiggle the last {dial}, and run the pass again.
    work:
      before: loss
      wiggle: 0.001
      score:
        value: (w2_1_1 + wiggle) * a1_1 + b2_1
        why: "The score, with the {dial} wiggled."
      chance: sigmoid(score)
      after: {value: -ln(chance), why: "The {wrongness} of the new chance."}
      ratio: {value: (after - before) / wiggle, why: "The change, over the wiggle."}
    tour: [after, ratio]
    say:
      - when: y1 = 1
        text: |
          Wiggling gives {ratio}, and the chain, with more digits, gives {dw2_1_1}. A wiggle is only an
          estimate, so their last digits can differ.
        otherwise: This page takes the truth to be 1. Press {key u} to put it back.
    expect: {ratio: -0.158}

  - title: All four
    algebra: gradients
    intro: The same check, with a far finer wiggle, for every {dial} and {nudge}.

  - title: Why not wiggle?
    intro: |
      If wiggling works, why learn the chain? Count the trips through the {building}: for ours, with
      {numbers_1} numbers to set; for the doctor's real one, with {numbers_2}; and for a large one.
    work:
      numbers: {value: [[4], [641], [1000000]], rows: &sizes [ours, real, large]}
      trips:
        value: numbers + 1
        rows: *sizes
        why: Wiggling takes one trip to start with, and one more for each number.
        say:
          - question: How many trips does the chain rule need for the large one?
            right: "Two: one forward, and one back."
            wrong:
              One for each number.: That is wiggling. One walk back gave us every {slope} at once.
              One for each {room}.: One walk back goes through all the {rooms}.
      days: {value: trips_3 / 86400, why: "Suppose that a trip takes a second. A day has 86,400."}
    say: |
      With {numbers_3:,} {dials}, one update takes {days} days by wiggling, and a few seconds by the
      chain rule. That is why backpropagation matters.
    expect: {trips: [5, 642, 1000001], days: 11.574}

  - title: Spot the slip
    examples: [{inputs: [1.0], target: 0}]
    text:
      - question: |
          On the same wire, a benign lump gets a guess of {a2_1}. The first {clerk} said {a1_1}. A
          friend starts back, to find the last {dial}'s {slope}. Which is the first line that goes wrong?
        wrong_line: [dz2_1, dw2_1_1]
        slip: weight_for_input
    expect: {a2_1: 0.896, dz2_1: 0.896, dw2_1_1: 1.165, da1_1: 1.344, dw1_1_1: 1.344}

  - title: Your turn
    examples: [{inputs: [0.4], target: 1}]
    trace: [forward, backward]
    intro: One more {patient}, whose truth is {y1}. We go forward together, and the way back is yours.
    tour: a1_1
    ask: [dz2_1, dw2_1_1, da1_1, dw1_1_1]
    say:
      - solved: You have done backpropagation by hand, along one wire. Next, the wire forks.
        partly: Part of that way back was yours. Press {key n} for new numbers, and try for all four.
        watched: You have watched the way back. Press {key n} for new numbers, and walk it yourself.
        of: page
    expect: {dz2_1: -0.223, dw2_1_1: -0.156, da1_1: -0.335, dw1_1_1: -0.134}
