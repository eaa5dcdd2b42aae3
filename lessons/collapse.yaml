title: Two rooms, or one?
summary: Plain layers fold into one. A bend stops that.
words: pencil
layers:
  - weights: [[1, -2], [2, 1]]
    biases: [0, 1]
  - weights: [[2, 1]]
    biases: [0.5]
examples:
  - inputs: [1, 2]
pin: [W1, B1]
expect:
  Z1: [-3, 5]
  a2_1: -0.5

pages:
  - title: Nothing bends
    trace: forward
    intro: |
      One plain {clerk} draws only straight lines. Could we do better with no {bend}, just by adding
      another {room}? Here are two {rooms} of plain {clerks}. Each says its score as it is.
    tour: [A1, z2_1]

  - title: One does the same
    intro: |
      Follow one {measurement} to the exit. It has two paths, and on each it is multiplied, then
      multiplied again. We could do those multiplications beforehand, in one handshake: the second
      {room}'s {dials} meet the first's. Each {clerk} has a row, as in the books.
    work:
      second: {value: W2, title: "{room} 2"}
      first: {value: W1, title: "{room} 1"}
      merged:
        value: second @ first
        title: merged {dial}
        columns: ["{measurement} 1", "{measurement} 2"]
        why: Multiply the two {dials} along each path, and add the paths.
      b:
        value: w2_1_1 * b1_1 + w2_1_2 * b1_2 + b2_1
        title: merged {nudge}
        why: The first {nudges} pass through the second {room}, and join its own.
      row: {value: X, title: "{patient}"}
      answer:
        value: dot(row, merged) + b
        why: Multiply, add up, and add the {nudge}.
        intro: Now try a single {clerk}, with {dials} {merged} and {nudge} {b}.
    tour: [{at: merged_1, every_line: true}, b, answer]
    ask: merged_2
    say:
      - when: answer = a2_1
        text: "{answer} again. One {clerk} did the work of the whole {building}."
        otherwise: "{answer}, against {a2_1} before. They differ only because we round."
      - question: What could a hundred plain {rooms} draw, one after another?
        right: Only a straight line.
        wrong:
          A line with up to 99 corners.: Merge the first two {rooms}. Then merge that with the third, and go on.
          Any smooth curve.: Two plain {rooms} made one plain {room}. What would a third add?
    expect: {merged: [4, -3], b: 1.5, answer: -0.5}

  - title: Always
    algebra: {collapse: true}
    intro: |
      That was one {patient}. Put letters in place of the numbers, and see that it always happens. A
      capital is a whole grid: X for {measurements}, W for {dials}, B for {nudges} and Z for scores.

  - title: A bend breaks it
    intro: |
      Now give the first {room} its {bend} back. Here are four scores, each of which goes on to meet
      {a dial} of {w}.
    work:
      scores: [3.1, -0.2, 0.0, -5.8]
      said:
        value: relu(scores)
        at_once: true
        why: Only a score above 0 gets through, and it gets through unchanged.
        say: And here is a fifth, {score}.
      score: -3
      w: {value: 2, title: "{dial}"}
      plain: {value: score * w, why: "A plain {clerk} says its score, and the {dial} multiplies it."}
      bent: {value: relu(score) * w, why: "A bent one says 0, since the score is below 0."}
    say: |
      {plain} against {bent}. Whether the {dial} counts now depends on the score itself, so we
      cannot multiply the {dials} beforehand.
    expect: {said: [3.1, 0, 0, 0], plain: -6, bent: 0}

  - title: See the corners
    layers: &bent
      - activation: relu
        weights: [[1, -2], [2, 1]]
        biases: [0, 1]
      - weights: [[2, 1]]
        biases: [0.5]
    plot:
      over: x1
      x_range: [-6, 8]
      y_label: answer
      y:
        - formula: w2_1_1 * z1_1 + w2_1_2 * z1_2 + b2_1
          name: plain
          say: |
            Slide the first {measurement} along, and watch the answer. With plain {clerks}: one
            straight line.
        - formula: a2_1
          name: bent
          say: The same {dials}, with the {bend}.
    say:
      - question: What happens at a corner?
        right: "{A clerk}'s score passes 0."
        wrong:
          The answer passes 0.: The last {clerk} is plain. Only those in {room} 1 can bend.
          "{A dial} changes.": No {dial} moves here. Only the {measurement} does, and the scores with it.

  - title: No folding now
    layers: *bent
    algebra: {collapse: false}
    intro: Ask algebra to fold the bent {building} into one {room}.

  - title: Your turn
    layers: *bent
    examples: [{inputs: [3, 2.5]}]
    trace: forward
    intro: The bent {building} meets someone new. Find {clerk} 2's score, and then the answer.
    tour: z1_1
    ask: [z1_2, z2_1]

  - title: Dead for good
    layers:
      - activation: relu
        weights: [[-1, -2], [2, 1]]
        biases: [0, 1]
      - weights: [[2, 1]]
        biases: [0.5]
    examples:
      - {inputs: [1, 2], target: 5}
      - {inputs: [2, 1], target: 6}
      - {inputs: [1, 1], target: 4}
    show: Z1
    text:
      - |
        The {bend} has a price. Z1 is the grid of scores in {room} 1: a row for each of three
        {patients}, and a column for each {clerk}.
      - question: We train on these three. Which way does {clerk} 1's {nudge} go?
        predict: b1_1@1
        from: b1_1
        wrong:
          up: &gate Read down the first column. Does that gate ever open to let {blame} through?
          down: *gate
      - when: [z1_1#1 <= 0, z1_1#2 <= 0, z1_1#3 <= 0]
        text: |
          {Clerk} 1's gate never opens, so its {slopes} are 0. So it never changes, and its gate
          never will open. Such {a clerk} is called dead.
        otherwise: |
          Here {clerk} 1 opens its gate for someone, so it can learn. {A clerk} whose gate never
          opens gets no {blame} and never changes. It is called dead.
      - solved: You worked all of that out yourself. Next, the other curve, at the exit.
        watched: Next, the other curve, at the exit.
    expect: {dw1_1_1: 0, dw1_1_2: 0, db1_1: 0}
