title: The handshake
summary: A row meets a grid, and every number needs a partner.
words: pencil
input_names: [size, texture]
layers:
  - weights: [[2.0, 1.0], [-1.0, 0.5], [0.5, 0.5]]
examples:
  - inputs: [0.5, -1.2]
expect:
  Z1: [-0.2, -1.1, -0.35]

pages:
  - title: Too many wires
    show: network
    text:
      - |
        One {patient}, two {measurements}, three {clerks}: six wires already. We leave out the
        {nudges} and the {bend} for now. Such a plain {clerk} is called linear.
      - question: |
          The doctor really has 30 {measurements}. How many wires would these three {clerks} need?
        number: 30 * 3
        wrong:
          30 + 3: Every {clerk} has its own wire from every {measurement}, so multiply.
          30 * 6: There are three {clerks}. The six was the wires for two {measurements}.
        hint: How many wires go into one {clerk}?
        explain: A ball of wool. We need a tidier way to write down who multiplies what.

  - title: Row meets grid
    work:
      row:
        value: X
        columns: &inputs [size, texture]
        say: |
          Write the {patient} as a row: one line of two numbers. Its shape is 1×2, said "one by
          two". The count of rows always comes first.
      grid:
        value: transpose(W1)
        rows: *inputs
        columns: &numbered [no. 1, no. 2, no. 3]
        say: |
          Write the {dials} as a 2×3 grid, or matrix. Each {clerk} has a column.

          Now the row meets each column in turn. First shakes hands with first, and second with
          second: multiply each pair, and add.

          Watch {clerk} 1. The others are yours.
      scores:
        value: row @ grid
        title: the score
        columns: &units ["{clerk} 1", "{clerk} 2", "{clerk} 3"]
        why: Multiply first by first and second by second, then add.
        slips: &pairs
          row_1 * grid[2] + row_2 * grid[1]: You crossed hands. The row's first number meets the top of the column.
          row_1 * grid[1] - row_2 * grid[2]: Mind the sign of the second product, and then add it.
    ask: [scores_2, scores_3]
    say: |
      Three {clerks}, three scores: {scores}.

      One row against one column is called a dot product. The whole meeting is a matrix
      multiplication. They are the same sums as before, in a smaller box.
    expect: {scores: [-0.2, -1.1, -0.35]}

  - title: No partner
    intro:
      - question: |
          A new {clerk} turns up with three {dials}. Our {patient} still has two {measurements}.
          What is its score?
        right: There is none.
        wrong:
          Use the first two {dials}.: Who says that those are the right two? Every {dial} needs a partner.
          Add the spare {dial} on.: Then it would be {a nudge}. {A dial} must multiply something.
    work:
      row: {value: X, columns: *inputs}
      newcomer: [[2.0], [1.0], [0.7]]
      score:
        value: row @ newcomer
        fits: false
        why: The third {dial} has nothing to multiply, so there is no score at all.
    say: |
      That is the only rule. The two inner numbers must match, and the outer two are the shape of
      the answer.

        1×2 meets 2×3: gives 1×3
        1×2 meets 3×1: no answer

  - title: Many at once
    layers: [{units: 5}]
    examples: [{inputs: [3, 2]}, {inputs: [2, 4]}, {inputs: [5, 3]}, {inputs: [4, 6]}]
    text:
      - question: |
          Four {patients} come in together, a row each, with two {measurements}. They meet a grid of
          five {clerks}. What is the shape of the grid of scores? Its two axes are its rows and its columns.
        shape: Z1
        wrong:
          4x2: That is the shape of the {patients}. Each of them gets a score from every {clerk}.
          2x5: That is the shape of the {dials}. The 2s shake hands, and are used up.
          2x2: The inner numbers only have to match. The outer two are the answer's shape.
        hint: Write the two shapes side by side, 4×2 and 2×5.

  - title: Turned over
    work:
      grid: {value: transpose(W1), rows: *inputs, columns: *numbered, say: Here is our grid again.}
      turned:
        value: transpose(grid)
        at_once: true
        rows: *units
        columns: *inputs
        why: Rows become columns. That is called transposing, and is written with a small T.
        say: |
          Many books write the grid this way, with a row for each {clerk}, and call it W.

          The {patient}, X, then stands upright as a column, and the grid goes first: 3×2 meets 2×1.
      column: {value: transpose(X), rows: *inputs}
      scores: {value: turned @ column, rows: *units, why: "First by first and second by second, as before."}
    tour: [{at: scores_1, every_line: true}, scores]
    say: |
      The same pairs shook hands, and the same three scores are now standing up. Neither way is
      more right. When a book puzzles you, read the labels on both sides of its grid.
    expect: {scores: [-0.2, -1.1, -0.35]}

  - title: At full size
    intro: |
      The doctor's real {building} learns from 341 {patients}, each a row of 30 {measurements}. Its
      first {room} has 16 {clerks}.

        341×30 meets 30×16: gives 341×16

      A score for every {patient} from every {clerk}. That is a lot of work. Start with one {patient}: how many
      multiplications does that take?
    work:
      cases: {value: 341, title: "{patients}"}
      inputs: {value: 30, title: "{measurements}"}
      scores: {value: 16, title: "{clerks}"}
      products:
        value: inputs * scores
        why: Each of the 16 scores needs a product for every {measurement}, or input.
        slips:
          inputs + scores: Every {clerk} multiplies every {measurement}, so multiply the two counts.
          inputs * scores * cases: That is for everyone. Take just one {patient} first.
      additions:
        value: (inputs - 1 + 1) * scores
        why: Joining 30 products takes 29 additions, and the {nudge} takes one more.
      each:
        value: products + additions
        title: sums for one
        why: The multiplications and the additions, for one {patient}.
      everyone:
        value: each * cases
        title: sums for all
        why: And all of it again for every {patient}, or case.
    ask: products
    say: |
      {everyone:,} small sums, for one {room}, once. None is harder than those you just did. That is
      all we want a computer for.
    expect: {products: 480, additions: 480, scores: 16, everyone: 327360}

  - title: Spot the slip
    examples: [{inputs: [2, -1]}]
    text:
      - question: |
          A friend's row is {X}, and {clerk} 2's {dials} are {w1_2_1} and {w1_2_2}. Which is the
          first line of her handshake that goes wrong?
        wrong_line: z1_2
    expect: {Z1: [3, -2.5, 0.5]}

  - title: Your turn
    intro: A new row meets a new grid. Pair it with each column, multiply, and add.
    work:
      row: {value: [5, -2], columns: *inputs, vary: true}
      grid: {value: [[2, -1, 0.5], [3, 4, -3]], rows: *inputs, columns: *numbered, vary: true}
      scores:
        value: row @ grid
        title: the score
        columns: *units
        why: Multiply first by first and second by second, then add.
        slips: *pairs
    ask: [scores_2, scores_3]
    say:
      - solved: You can multiply matrices. Every {room} begins that way. Next the {nudges} come back.
        partly: Press {key n} for another row to try. Next the {nudges} come back.
        watched: Every {room} begins with this handshake, so it is worth doing one by hand. Press {key n} to try.
    expect: {scores: [4, -13, 8.5]}
