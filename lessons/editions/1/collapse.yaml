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
      One {clerk} draws only straight lines. Could we get something better just
      by adding another {room}?

      Here are two {rooms} of plain {clerks}. They multiply and add, and hand
      the score on as it is.

  - title: One does the same
    intro: |
      Follow one {measurement} to the exit. On each path it is multiplied, then
      multiplied again. We could do those multiplications beforehand.
    work:
      second: {value: W2, title: "{room} 2"}
      first: {value: W1, title: "{room} 1"}
      w:
        value: second @ first
        title: merged {dials}
        why: Multiply the two {dials} along each path, and add the paths.
      b:
        value: w2_1_1 * b1_1 + w2_1_2 * b1_2 + b2_1
        title: new {nudge}
        why: The first {nudges} pass through the second {room}, and join its own.
      x: {value: X, title: "{patient}"}
      answer:
        value: dot(x, w) + b
        intro: Now try a single {clerk}, with {dials} {w} and {nudge} {b}.
    say:
      - when: answer = a2_1
        text: "{answer} again. One {clerk} did the work of the whole {building}."
        otherwise: |
          {answer}, against {a2_1} before. They differ only because the paper
          rounds.
    expect: {w: [4, -3], b: 1.5, answer: -0.5}

  - title: Always
    algebra: {collapse: true}
    intro: |
      That was one {patient}. Put letters in place of the numbers, and see that
      it always happens. A hundred plain {rooms} would fold up just the same.

  - title: A bend breaks it
    intro: |
      Now give the first {room} the {zero-out rule:both}. Take a score of {z}
      that goes on to meet {a dial} of {w}.
    work:
      z: {value: -3, title: score}
      w: {value: 2, title: "{dial}"}
      plain:
        value: z * w
        why: A plain {clerk} hands the score on.
      bent:
        value: relu(z) * w
        why: "A bent one hands on 0, since the score is below 0."
    say: |
      {plain} against {bent}. What happens now depends on the score itself, so
      we cannot multiply the {dials} beforehand.
    expect: {plain: -6, bent: 0}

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
            Slide the first {measurement} along, and watch the answer. With
            plain {clerks}: one straight line.
        - formula: a2_1
          name: bent
          say: |
            The same {dials}, with the {zero-out rule}. There is a corner
            wherever {a clerk} starts to speak.

  - title: No folding now
    layers: *bent
    algebra: {collapse: false}
    intro: Ask algebra to fold the bent {building} into one {room}.

  - title: Your turn
    intro: |
      Four scores: {scores}. What does the {zero-out rule} hand on for each?
    work:
      scores: [3.1, -0.2, 0.0, -5.8]
      bent: {value: relu(scores), title: what is handed on}
    ask: bent
    say: Only a score above 0 gets through, and it gets through unchanged.
    expect: {bent: [3.1, 0, 0, 0]}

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
    show: [Z1, dW1]
    text:
      - |
        The rule has a price. The upper grid holds the scores of two {clerks},
        a column each, for three {patients}.

        The lower one holds the {slopes} of their {dials}, a row for each
        {clerk}.
      - when: [z1_1#1 <= 0, z1_1#2 <= 0, z1_1#3 <= 0]
        text: |
          {Clerk} 1 never scores above 0. Its gate never opens, no {blame}
          reaches it, and its {slopes} are 0. So it never changes, and its gate
          never will open.

          Such {a clerk} is called dead.
        otherwise: |
          Here {clerk} 1 opens its gate for someone, so it can learn. {A clerk}
          whose gate never opens gets no {blame} and never changes. It is called
          dead.
    expect: {dw1_1_1: 0, dw1_1_2: 0, db1_1: 0}
