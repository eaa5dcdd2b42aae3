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
    text: |
      Learning from one {patient} at a time is jumpy: each pulls the {dials} its
      own way. So we take a few together, a batch, and follow their mean pull.

      Here are four, a row each: their {measurements} X, and their one-hot
      answers Y.

  - title: Cell by cell
    trace: all
    intro: |
      First the long way. Two things are new. {A clerk} in {room} 1 now feeds
      three others, so it adds up the {blame} from all three. And each {slope}
      is a mean over the four {patients}.

      It is a lot of lines. Once you have the rhythm, press ↓ to do a whole
      {clerk} at once, or End to go to the finish. Press m to see each line's
      place in the grids.
    say: |
      Nobody wants to write all that twice. Now the same numbers, a whole grid
      at a time.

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
        why: The {zero-out rule}, on each cell by itself.
      W2: W2@0
      B2: transpose(B2@0)
      Z2:
        value: W2 @ A1 + B2
        title: "{room} 2 scores"
        at_once: true
        why: "3×2 meets 2×4 and gives 3×4: a score for each class, for each {patient}."
      E:
        value: exp(Z2)
        title: exponentials
        at_once: true
        why: Softmax begins by raising e to every score.
      A2:
        value: E / total_down(E)
        title: chances
        at_once: true
        why: Each cell is divided by its column's total, so each column is three chances.
    say: The whole forward pass, for everyone, in five lines.
    expect:
      Z1: [[0.5, 2.0, -1.0, 1.5], [1.0, -0.5, 2.5, 0.5]]

  - title: Back, as grids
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
        why: ᵀ turns a grid over, so 3×4 meets 4×2. The handshake adds over the {patients}, and m = 4 makes it a mean.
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
          Two slips are common in tutorials. Here is the first: for the {slope}
          of the {nudges}, they add up all of dZ₂. Watch.
      rows:
        value: total(dZ2)
        title: each row
        at_once: true
        why: First the total of each row.
      slip:
        value: total_down(rows)
        title: all of it
        say: |
          0, but for rounding, and it always is. In each column the chances add
          up to 1 and so do the answers. These {nudges} would never learn.

          Do it properly: each row's own total, over the 4 {patients}.
      dB2:
        value: total(dZ2) / 4
        title: the {slope}
        rows: [row 1, row 2, row 3]
        why: Add along one row only, then divide by the number of {patients}.
        slips:
          total(dZ2): That is the row's total. A mean divides it by the number of {patients}.
          total(dZ2) / 3: You divided by the 3 rows. Divide by the number of {patients}.
    ask: dB2
    expect: {slip: 0, dB2: [0.089, -0.108, 0.019]}

  - title: "Your turn: m"
    work:
      dZ2: transpose(dZ2@0)
      A1: transpose(A1@0)
      pulls:
        value: dZ2 @ transpose(A1)
        at_once: true
        intro: |
          The second slip is to divide by the wrong count, m: the number of
          rows, say, or the size of the whole data set.
        why: Each {dial}'s pulls, added over the batch.
        say: What is the {slope} of the top left {dial}?
      dW:
        value: >-
          (dZ2_1_1 * A1_1_1 + dZ2_1_2 * A1_1_2
          + dZ2_1_3 * A1_1_3 + dZ2_1_4 * A1_1_4) / 4
        title: the {slope}
        why: m is the number of {patients} in this batch, and nothing else.
        slips:
          pulls_1_1 / 3: That is this page's very slip. Count the {patients}, not the rows.
      slip:
        value: pulls_1_1 / 3
        title: with m = 3
        why: "Dividing by the three rows, by mistake."
    ask: dW
    expect: {dW: 0.210}
    say: |
      The wrong m gives {slip} for {dW}. It points the same way, so training
      still seems to work, and the slip hides. It has only changed your
      {step size} without telling you.

  - title: The proof
    algebra: gradients
    intro: Wiggling each number would catch either slip. Here is that check, for every {slope}.
