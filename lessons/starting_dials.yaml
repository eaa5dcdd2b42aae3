title: Where to start
summary: Three bad ways to set the first weights, and a good one.
remarks: false
words: pencil
layers:
  - activation: relu
    weights: [[0.5, 0.5], [0.5, 0.5]]
    biases: [0, 0]
  - activation: sigmoid
    weights: [[0.5, 0.5]]
    biases: [0]
examples:
  - {inputs: [1, 2], target: 0}
pin: [W1, B1, W2]
expect:
  dW1: [[0.409, 0.818], [0.409, 0.818]]

pages:
  - title: All the same
    trace: [forward, backward]
    intro: |
      Training turns the {dials}, but they have to start somewhere. The tidy thing would be to set
      them all alike. Compare the two {clerks} of {room} 1 as you go.
    tour: [A1, dZ1, dW1]
    say:
      - when: &twins [w1_1_1 = w1_2_1, w1_1_2 = w1_2_2, b1_1 = b1_2, w2_1_1 = w2_1_2]
        question: The same score going forward, and the same {slopes} coming back. What will training do?
        right: Move them both, but always alike.
        wrong:
          Leave them where they are.: Their {slopes} are not 0, so they do move.
          Part them, little by little.: The same {slopes} give the same update. What could ever part them?
        otherwise: |
          These two {clerks} differ, so they can learn different things. Set alike, they would get
          the same {slopes} and stay alike.

  - title: Twins for ever
    show: [W1, W1@1, W1@100]
    text:
      - |
        Here are {room} 1's {dials}, a row for each {clerk}: at the start, after one update (@1), and
        after a hundred (@100).
      - when: *twins
        text: |
          The rows change, but they never part. A thousand such {clerks} would know no more than one.

          Press {key e}, and change one {dial} a little.
        otherwise: The rows are not twins. Any difference at all is enough to start with.

  - title: Far below zero
    layers:
      - activation: relu
        weights: [[-5, -4], [-3, -6]]
        biases: [0, 0]
      - activation: sigmoid
        weights: [[0.5, -0.3]]
        biases: [0]
    trace: [forward, backward]
    intro: So make them differ. Will any numbers do? Here the first {dials} are large and negative.
    tour: [A1, dW1]
    say:
      - when: &shut [z1_1 <= 0, z1_2 <= 0]
        text: |
          Both gates are shut, so every {slope} in {room} 1 is 0. Large negative {dials} do that to
          everyone whose {measurements} are well above 0. Such {a room} is dead before training begins.
        otherwise: |
          A gate is open here. When every gate is shut for every {patient}, the {room} is dead
          before training begins.
      - question: Training cannot rescue it, but you can. Turn {clerk} 1's {dial} for {measurement} 2 until its gate opens.
        when: [z1_1 <= 0, z1_1 + (6 - w1_1_2) * x2 > 1]
        turn: w1_1_2
        goal: z1_1 > 0
        between: [-6, 6]
    expect: {Z1: [-13, -15], dW1: [[0, 0], [0, 0]]}

  - title: Far too large
    layers:
      - activation: sigmoid
        weights: [[4, 3], [2, 5]]
        biases: [0, 0]
      - activation: sigmoid
        weights: [[0.5, -0.3]]
        biases: [0]
    trace: [forward, backward]
    intro: |
      The {S-curve} has no gate to shut, so try it in {room} 1, with large {dials}. Going back, it
      multiplies the {blame} by its steepness. Only at the exit does the {wrongness} make up for that.
    tour: [Z1, da1_1, {at: dz1_1, every_line: true}]
    say:
      - when: abs(dz1_1) < abs(da1_1) / 100
        text: |
          {da1_1} arrived at {clerk} 1, and only {dz1_1} got through. The {slopes} have all but
          vanished, and learning would take an age.
        otherwise: "{da1_1} arrived at {clerk} 1, and {dz1_1} got through."
      - question: Halve both of {clerk} 1's {dials}. Which way does the share that gets through go?
        predict: a1_1 * (1 - a1_1)
        set: {w1_1_1: w1_1_1 / 2, w1_1_2: w1_1_2 / 2}
        wrong:
          down: Its score is {z1_1} now, and would move towards 0. Where is the {S-curve} steepest?
          same: The share is the curve's steepness, which depends on the score.
    expect: {Z1: [10, 12], dz1_1: 0.0000125}

  - title: Flat at the ends
    plot:
      over: z
      x_range: [-6, 6]
      x_label: score
      y_label: share let through
      y:
        - formula: sigmoid(z) * (1 - sigmoid(z))
          name: "{S-curve}"
          say: |
            This is how much {blame} the {S-curve} lets through at each score. Far from 0 the curve
            is flat, and almost none gets by. The {clerk} is said to be saturated.
        - formula: 1 - tanh(z)^2
          name: tanh
          say: |
            It has a cousin called tanh: the same S, stretched to run from −1 to 1. That lets more
            through, but has the same trouble. Both learn best when scores start near 0.

  - title: Small and random
    layers:
      - {activation: tanh, units: 3}
      - {activation: sigmoid, units: 1}
    show: [W1, dW1]
    text:
      - |
        So we want {dials} that differ, that have both signs, and that are small. The easy way to
        get all three is to pick small numbers at random.

        W1 holds such {dials}, and dW1 their {slopes}. Each {clerk} now has its own lesson to learn.
        The {nudges} can simply start at 0.
      - question: Another {clerk} has 1,000 wires coming in. How should its {dials} start?
        right: Smaller still.
        wrong:
          Larger.: Its score adds up 1,000 products. We want that score near 0.
          At exactly 0.: Then they would all be alike again, and so would its neighbours.
        explain: More products make a larger score, so each must be smaller.

  - title: Your turn
    intro: |
      Two {clerks} on the {S-curve} gave the outputs {p}. The same {blame}, {arriving}, arrives at
      each. How much gets through? We do the first. ⊙ multiplies two rows, cell by cell.
    work:
      p: {value: [0.5, 0.99], title: outputs, columns: &pair ["{clerk} 1", "{clerk} 2"]}
      arriving: 2
      through:
        value: arriving * (p * (1 - p))
        title: what gets through
        columns: *pair
        why: The curve's steepness, p(1 − p), scales the {blame} that arrives.
        slips:
          arriving * p: Multiply by the steepness, p(1 − p), and not by the output alone.
    ask: through_2
    say:
      - solved: All your own work. The unsure {clerk} learns 25 times as fast. Now for a whole update by yourself.
        watched: The unsure {clerk} learns about 25 times as fast. Next comes a whole update, by yourself.
    expect: {through: [0.5, 0.0198]}
