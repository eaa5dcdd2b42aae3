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
        One {patient}, two {measurements}, three {clerks}: six wires already.
        With thirty {measurements} the picture would be a ball of wool.

        We need a tidier way to write down who multiplies what. We leave the
        {nudges} out for now.

  - title: Row meets grid
    work:
      row:
        value: X
        columns: &inputs [size, texture]
        say: |
          Write the {patient} as a row: one line, two numbers. Its shape is 1×2,
          rows first.
      grid:
        value: transpose(W1)
        rows: *inputs
        columns: &units ["{clerk} 1", "{clerk} 2", "{clerk} 3"]
        say: |
          Write the {dials} as a 2×3 grid: a line for each {measurement}, and a
          column for each {clerk}.

          Now the row meets each column in turn. First shakes hands with first,
          and second with second.
      scores:
        value: row @ grid
        columns: *units
    say: |
      Three {clerks}, three scores: {scores}.

      One row against one column is called a dot product. The whole meeting is
      a matrix multiplication. They are the same sums as before, in a smaller
      box.
    expect: {scores: [-0.2, -1.1, -0.35]}

  - title: No partner
    intro: |
      A new {clerk} turns up with three {dials}. Our {patient} still has two
      {measurements}. Try the handshake.
    work:
      row: {value: X, columns: *inputs}
      newcomer: [[2.0], [1.0], [0.7]]
      score:
        value: row @ newcomer
        fits: false
        why: The third {dial} has nothing to multiply, so there is no score at all.
    say: |
      That is the only rule. The two inner numbers must match, and the outer two
      are the shape of the answer.

        1×2 meets 2×3: gives 1×3
        1×2 meets 3×1: no answer

  - title: Turned over
    work:
      grid:
        value: transpose(W1)
        rows: *inputs
        columns: *units
      turned:
        value: transpose(grid)
        rows: *units
        columns: *inputs
        say:
          - |
            Many books, and the lesson files here, write the same grid turned
            over: a row for each {clerk}. Turning a grid over is called
            transposing it.
          - |
            The {patient} then stands upright, as a column, and the grid goes
            first: 3×2 meets 2×1. Watch the same pairs shake hands.
      column: {value: transpose(X), rows: *inputs}
      scores: {value: turned @ column, rows: *units}
    say: |
      The same three scores, standing up. Neither way is more right. When a book
      puzzles you, read the labels on both sides of its grid.
    expect: {scores: [-0.2, -1.1, -0.35]}

  - title: At full size
    intro: |
      The doctor's real {building} learns from 341 {patients}, each a row of 30
      {measurements}. Its first {room} has 16 {clerks}.

        341×30 meets 30×16: gives 341×16

      A score for every {patient} from every {clerk}. What does that cost?
    work:
      cases: {value: 341, title: "{patients}"}
      ins: {value: 30, title: "{measurements}"}
      outs: {value: 16, title: "{clerks}"}
      cells:
        value: ins * outs
        title: "{dials}"
        why: Each {clerk} has {a dial} for each {measurement}. There are {outs} {nudges} too.
      adds:
        value: (ins - 1 + 1) * outs
        title: additions
        why: Joining 30 products takes 29 additions, and the {nudge} takes one more.
      each:
        value: cells + adds
        title: for one
        why: One multiplication for each {dial}, and the additions, for one {patient}.
      pile:
        value: each * cases
        title: for all
        why: And all of it again for every {patient}.
    say: |
      {pile:,} operations, for one {room}, once. None is harder than those you
      just did. That is all we want a computer for.
    expect: {cells: 480, adds: 480, outs: 16, pile: 327360}

  - title: Your turn
    intro: |
      A new row meets the same grid. Pair it with each column, multiply, and
      add.
    work:
      row: {value: [2, -1], columns: *inputs}
      grid: {value: transpose(W1), rows: *inputs, columns: *units}
      scores: {value: row @ grid, title: the score, columns: *units}
    ask: scores
    say: |
      Every {room} of every {building} begins with this handshake. Next we put
      the {nudges} back, and see why they matter.
    expect: {scores: [3, -2.5, 0.5]}
