title: Keep the best
summary: Shrinking a map, and who gets the blame for it.
remarks: false
words: pencil
pin: all
model:
  x: &map [[2, 8, 3, 0], [4, 6, 5, 2], [0, 3, 7, 4], [2, 1, 9, 6]]
  p: {value: "max_pool(x, 2)", title: result}

pages:
  - title: Was it there?
    trace: forward
    intro:
      - |
        {A filter} has drawn this map. A high score means "my pattern is here". But to
        read a 7 we hardly care just where its corner is. We care that there is one,
        somewhere near the top right.
      - |
        So cut the map into {windows} of 2×2, and keep only the largest of each. This is
        called max {pooling}. The picture puts each winner in round brackets.
    tour:
      - {at: p_1_1, every_line: true}
      - p_1_2
      - p_2_1
      - at: p_2_2
        say:
          - question: The writer's hand slips, and the 8 changes places with the 2 on its left. What happens to the first result?
            predict: p_1_1
            set: {x_1_1: x_1_2, x_1_2: x_1_1}
            wrong:
              down: Is the 8 still inside the first {window}?
              up: The {window} holds the same four numbers as before.
            explain: Small shifts are forgiven, and the next {room} has a quarter as much to read.
    say:
      - question: How many {dials} does this {pooling} have to learn?
        right: None.
        wrong:
          Four, one for each place in the {window}.: That would be {a filter}. Did we multiply by anything?
          One for each {window}.: Look at the working. It only compares.
    expect: {p: [[8, 5], [3, 9]]}

  - title: Or the average
    model:
      x: *map
      p: {value: "avg_pool(x, 2)", title: result}
    trace: forward
    intro: The other way to shrink {a window} is to take its mean. This is average {pooling}.
    tour:
      - {at: p_1_1, every_line: true}
      - p_2_1
    ask: [p_1_2, p_2_2]
    say:
      - question: One {window} holds 12, 0, 0, 0, and another 3, 3, 3, 3. Which {pooling} tells them apart?
        right: Only max.
        wrong:
          Only average.: Work out the two means. Do they differ?
          Both.: Max does. But work out the two means.
        explain: Max asks "is it anywhere here?", and average asks "how much of it is here?".
    expect: {p: [[5, 2.5], [1.5, 6.5]]}

  - title: How big?
    model:
      maps: {shape: [6, 10, 14]}
      halved: max_pool(maps, 2)
      odd: max_pool(maps, 3)
    text:
      - question: |
          Each {channel} is pooled by itself. Six maps of 10×14 go in, so the shape is
          6×10×14. What shape comes out of 2×2 {pooling}?
        shape: halved
      - question: And out of 3×3 {pooling}? Squares that do not fill {a window} are dropped.
        shape: odd
        hint: The {windows} do not overlap. How many whole threes are there in 10, and in 14?

  - title: Who matters?
    model: &contest
      x: [[2, 8, 3, 7], [4, 6, 9, 5]]
      p: {value: "max_pool(x, 2)", title: result}
      want: [5, 11]
      loss: sum((p - want)^2) / 2
    show: [x, p]
    text:
      - question: |
          We wanted {want}, and got {p}. Half the squared misses come to {loss}.
          Wiggle the 6 up by 0.1. What does that {wrongness} do?
        predict: loss
        set: {x_2_2: x_2_2 + 0.1}
        wrong:
          up: Would the new number be the largest in its {window}?
          down: Would the new number be the largest in its {window}?
      - question: Wiggle the 9 up by 0.1 instead. Which way does the {wrongness} go?
        predict: loss
        set: {x_2_3: x_2_3 + 0.1}
        wrong:
          up: It is handed on, and we wanted {want_2} there. Is it now nearer, or further?
          same: The 9 is the largest in its {window}, so it is handed on.
      - question: Now turn the 3 until the {wrongness} is under 5.
        turn: x_1_3
        goal: loss < 5
        between: [0, 15]
        hint: Nothing happens until it wins its {window}.
        explain: Only a winner has any say. So only a winner should be blamed.
    expect: {p: [8, 9], loss: 6.5}

  - title: Winner takes all
    model: *contest
    trace: backward
    intro: Going back, each result's {blame} is its miss from what we want. It is sent, whole, to the square that won.
    tour:
      - {at: dp, say: "The two misses are {dp}. Now for the squares."}
      - dx_1_1
      - {at: dx_1_2, every_line: true}
      - at: dx
        say:
          - Six of the eight squares get nothing.
          - question: Say that the 6 had been an 8 too. Why not give both 8s the whole {blame}?
            right: Only one 8 was handed on.
            wrong:
              Equal squares cancel out.: The result would still be 8, and still too high.
              The second 8 is larger.: They are equal. How many numbers does {a window} hand on?
            explain: Giving it to both would count it twice. In a tie, we blame the first.
    expect: {dp: [3, -2], dx: [[0, 3, 0, 0], [0, 0, -2, 0]]}

  - title: Fair shares
    model:
      x: [[2, 8, 3, 7], [4, 6, 9, 5]]
      p: {value: "avg_pool(x, 2)", title: result}
      want: [3, 11]
      loss: sum((p - want)^2) / 2
    trace: backward
    intro:
      - question: Now average {pooling}. Raise any one square by 1. By how much does its {window}'s mean rise?
        number: 1 / 4
        wrong:
          "1": The total rises by 1. The mean is the total, shared among four.
          1 / 2: A 2×2 {window} has four squares.
      - |
        Each square moves the mean by a quarter. So each takes a quarter of its {window}'s
        {blame}, be the square large or small.
    tour:
      - {at: dp, say: "The means are {p} and the targets {want}, so the {blames} are {dp}."}
      - dx_1_1
      - dx_1_2
    ask: dx_1_3
    expect: {p: [5, 6], dp: [2, -5], dx_1_1: 0.5, dx_1_3: -1.25}

  - title: Winning twice
    model:
      x: [4, 9, 6, 2]
      p: {value: "max_pool(x, 2, stride=1)", title: result}
      want: [7, 4, 9]
      loss: sum((p - want)^2) / 2
    trace: [forward, loss, backward]
    intro: With {a stride} of 1, the {windows} overlap. Here is one row, pooled in pairs, with the targets {want}.
    tour:
      - p_1
      - p_2
      - p_3
      - at: dp
        say: The misses are {dp}. Now, what is the {blame} for the 9?
      - dx
    ask: dx_2
    say: It won two {windows}, so it answers for both.
    expect: {p: [9, 9, 6], dp: [2, 5, -3], dx: [0, 7, -3, 0]}

  - title: Find the slip
    model:
      x: [8, 3, 2, 5]
      p: {value: "max_pool(x, 2)", title: result}
      want: [6, 9]
      loss: sum((p - want)^2) / 2
    show: [x, p, dp]
    text:
      - question: This row was pooled in pairs, and dp holds the {blames}. A friend goes back. Which line goes wrong first?
        wrong_line: [dx_1, dx_2, dx_3, dx_4]
        slip: blamed_every_cell
    expect: {dp: [2, -4]}

  - title: Your turn
    model:
      x: {value: [2, 5, 3, 8, 4], vary: true}
      K: {value: [-2, 3], learn: true, vary: true}
      want: {value: 14, vary: true}
      z: {value: "conv(x, K)", title: score}
      p: {value: "max_pool(z, 4)", title: result}
      loss: sum((p - want)^2) / 2
    trace: [forward, loss, backward]
    closed_book: true
    intro: |
      {A filter} makes four scores, and one {window} keeps the largest. The target is
      {want}, and the {blame} starts as the miss. Which stop teaches the {filter}?
      Find its {slopes}.
    ask: [z, dK]
    say:
      - solved: Just so. Behind max {pooling}, {a filter} learns only from the places where it fitted best.
        watched: Behind max {pooling}, {a filter} learns only from the places where it fitted best. Press {key n} for new numbers.
        of: page
    expect: {z: [11, -1, 18, -4], dK: [12, 32]}
