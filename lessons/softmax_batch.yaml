title: A batch at once
summary: The same sums, cell by cell and then as whole matrices.
words: pencil
input_names: [fever, sneezes]
classes: [cold, flu, allergy]
layers:
  - activation: relu
    weights: [[1.0, -0.5], [-0.5, 1.0]]
    biases: [0, 0.5]
  - activation: softmax
    weights: [[0.5, 0.2], [1.0, -0.6], [-1.0, 0.6]]
    biases: [0, 0, 0]
examples:
  - {inputs: [1, 1], target: cold}
  - {inputs: [2, 0], target: flu}
  - {inputs: [0, 2], target: allergy}
  - {inputs: [2, 1], target: flu}
training:
  learning_rate: 0.5
expect:
  loss: 0.521

pages:
  - title: Four at a time
    show: [X, Y]
    text:
      - |
        Learning from one {patient} at a time is jumpy: each pulls the {dials} its own way. So we
        take a few together, a batch, and follow their mean pull.

        Here are four, a row each: their {measurements} X, and their one-hot truths Y.
      - question: "{Room} 1 has two {clerks}. With a row for each {patient}, what shape will its scores have?"
        shape: Z1
        wrong:
          4x3: That is the shape of Y, with a column for each class. {Room} 1 has two {clerks}.
          2x2: That is the shape of its {dials}. Every {patient} gets a row of scores.

  - title: Cell by cell
    trace: all
    intro: |
      First the long way: one number, or cell, of each grid at a time. It is over 300 lines, and you
      know every kind, so we stop only at what is new. To read the rest, press {key right} or {key left}.
    tour:
      - at: "loss#4"
        say: Each {patient} has gone forward through the same {dials}, and has {a wrongness} of its own.
      - at: loss
        say: The batch's {wrongness} is their mean, {loss}. Going back, each {patient} gets its own three {blames}, p − y.
      - at: dw2_1_1
        every_line: true
        intro: |
          Every {patient} went through the same {dial}, and each has its own pull on it: rule 1, four
          times over. The {slope} is their mean.
      - at: "da1_1#1"
        every_line: true
        intro: Now back to {room} 1. Each of its {clerks} fed three others, so it adds up three paths.
      - at: w2_1_1@1
        say: One update serves all four, and takes the {wrongness} from {loss} to {loss@1}.
    ask: ["da1_2#1", db2_2]
    say: Nobody wants to write all that twice. Now the same numbers, a whole grid at a time.

  # `X@0` is the network's own X, so that these pages can keep the usual letters for its transpose.
  - title: Forward, as grids
    work:
      X:
        value: transpose(X@0)
        rows: [fever, sneezes]
        say: |
          Stand each {patient} upright, as a column. X is 2×4: two
          {measurements}, four {patients}. Every grid of results will keep those
          four columns.

          A capital letter is a whole grid: W for {dials}, B for {nudges}, Z for scores and A for
          outputs. Its number is its {room}.
      W1: W1@0
      B1: transpose(B1@0)
      Z1:
        value: W1 @ X + B1
        title: "{room} 1 scores"
        at_once: true
        why: 2×2 meets 2×4 and gives 2×4. The same {nudges} are added to every column.
      A1:
        value: relu(Z1)
        title: "{room} 1 outputs"
        at_once: true
        why: The {bend}, on each cell by itself.
      W2: W2@0
      B2: transpose(B2@0)
      Z2:
        value: W2 @ A1 + B2
        title: "{room} 2 scores"
        at_once: true
        why: "3×2 meets 2×4 and gives 3×4: a score for each class, for each {patient}."
      E:
        value: exp(Z2)
        title: raised
        at_once: true
        why: Softmax begins by raising e to every score.
      A2:
        value: E / total_down(E)
        title: chances
        at_once: true
        why: Σ means a total. Each cell is divided by its column's, so each column is three chances.
    say:
      - The whole forward pass, for everyone, in five lines.
      - question: Suppose that the batch had 50 {patients}. Which grid would grow?
        right: The chances, A⁽²⁾.
        wrong:
          The {dials}, W⁽¹⁾.: Every {patient} meets the same {dials}. Which grids have a column for each?
          The {nudges}, B⁽²⁾.: There is one {nudge} for each {clerk}, however many {patients} come.
    expect:
      Z1: [[0.5, 2.0, -1.0, 1.5], [1.0, -0.5, 2.5, 0.5]]

  - title: Back, as grids
    intro: A d in front makes a grid of {slopes}, so dZ holds the {blames}. m is the number of {patients}.
    work:
      A2: transpose(A2@0)
      Y: transpose(Y@0)
      m: 4
      dZ2:
        value: A2 - Y
        title: "{room} 2, going back"
        at_once: true
        why: "p − y, for every class and every {patient}: 3×4 less 3×4."
      A1: transpose(A1@0)
      dW2:
        value: dZ2 @ transpose(A1) / m
        title: "{room} 2 {dials}: {slopes}"
        at_once: true
        why: ᵀ turns a grid over, so 3×4 meets 4×2. The handshake adds over the {patients}, and dividing by m makes a mean.
      dB2:
        value: total(dZ2) / m
        title: "{room} 2 {nudges}: {slopes}"
        at_once: true
        why: "Σ adds along each row. Divide by m: one {slope} for each {clerk}'s {nudge}."
      W2: W2@0
      Z1: transpose(Z1@0)
      dZ1:
        value: (transpose(W2) @ dZ2) * gate(Z1)
        title: "{room} 1, going back"
        at_once: true
        why: 2×3 meets 3×4 to send the {blame} back. ⊙ then multiplies each cell by its own gate.
      X: transpose(X@0)
      dW1:
        value: dZ1 @ transpose(X) / m
        title: "{room} 1 {dials}: {slopes}"
        at_once: true
        why: The same rule, one {room} earlier. 2×4 meets 4×2.
      dB1:
        value: total(dZ1) / m
        title: "{room} 1 {nudges}: {slopes}"
        at_once: true
        why: And the same rule for its {nudges}.
      new:
        value: W2 - rate * dW2
        title: the update
        at_once: true
        why: Every grid of {dials} or {nudges} steps against its own {slopes}, like this one.
    say: |
      These are the numbers that you got cell by cell.

      A useful check: a grid of {slopes} always has the shape of the grid that
      it will change.
    expect:
      dW2: [[0.210, 0.071], [-0.274, 0.030], [0.064, -0.101]]
      dB2: [[0.089], [-0.108], [0.019]]
      dW1: [[-0.312, -0.159], [0.168, 0.001]]
      dB1: [[-0.198], [0.037]]
      new: [[0.395, 0.165], [1.137, -0.615], [-1.032, 0.650]]

  - title: "Your turn: sums"
    work:
      dZ2:
        value: transpose(dZ2@0)
        say: |
          Two slips are common when people write this as a program. Here is the first: for the
          {slope} of the {nudges}, they add up all of dZ⁽²⁾. Watch. (A narrow screen shows only three
          of its four columns.)
      rows:
        value: total(dZ2)
        title: each row
        at_once: true
        why: First the total of each row.
      slip:
        value: total_down(rows)
        title: all of it
        say: |
          0, but for rounding, and it always is. In each column the chances add up to 1, and so do
          the truths. These {nudges} would never learn.

          Do it properly: each row's own total, over the 4 {patients}.
      answer:
        value: rows / 4
        title: the {slopes}
        rows: [cold, flu, allergy]
        at_once: true
        why: Add along one row only, then divide by the number of {patients}.
      cold:
        value: [0.3, -0.7, 0.2, -0.6, 0.4]
        say: Another batch gives cold's {clerk} this row of {blames}. What is the {slope} of its {nudge}?
      yours:
        value: total(cold) / 5
        title: your {slope}
        why: Add along the row, then divide by the number of {patients}.
        slips:
          total(cold): That is the row's total. A mean divides it by the number of {patients}.
          total(cold) / 4: Count the {patients} again. This is a new batch.
          total(cold) / 3: You divided by the 3 classes. Divide by the number of {patients}.
    ask: yours
    expect: {slip: 0, answer: [0.089, -0.108, 0.019], yours: -0.08}

  - title: "Your turn: m"
    work:
      dZ2: transpose(dZ2@0)
      A1: transpose(A1@0)
      pulls:
        value: dZ2 @ transpose(A1)
        title: total pulls
        rows: [cold, flu, allergy]
        columns: ["{clerk} 1", "{clerk} 2"]
        at_once: true
        intro: |
          The second slip is to divide by the wrong count, m: the number of rows, say, or of all the
          doctor's cases.
        why: Each {dial}'s pulls, added over the batch.
        say: Take the top left {dial}.
      answer:
        value: pulls_1_1 / 4
        title: the {slope}
        why: m is the number of {patients} in this batch, and nothing else.
      slip:
        value: pulls_1_1 / 3
        title: with m = 3
        why: "Dividing by the three rows, by mistake."
        say: |
          The wrong m gives {slip} for {answer}. It points the same way, so training still seems to
          work, and the slip hides. It has only changed your {step size} without telling you.
      pull:
        value: 1.8
        title: new pull
        say: |
          Another clinic has 60 cases, in 3 classes. A batch of 12 gives one {dial} a total pull of
          {pull}. What is its {slope}?
      yours:
        value: pull / 12
        title: your {slope}
        why: Divide by the number of {patients} in the batch.
        slips:
          pull: That is the total pull. A mean divides it by the number of {patients}.
          pull / 3: That is this page's very slip. Count the {patients}, not the classes.
          pull / 60: Only the {patients} in this batch pulled.
    ask: yours
    expect: {answer: 0.210, yours: 0.15}

  - title: The proof
    algebra: gradients
    intro: Wiggling each number would catch either slip. Here is that check, for every {slope}.
    say:
      - solved: You found every answer yourself, and can work a batch by hand.
        watched: That is a batch. Press {key n} to work one with new numbers.
