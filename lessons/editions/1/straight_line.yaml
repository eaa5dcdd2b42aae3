title: No line will do
summary: Three points that no line can meet, and a bend that can.
remarks: false
words: pencil
input_names: [m]
layers:
  - weights: [[-7]]
    biases: [17]
examples:
  - {inputs: [1], target: 10}
  - {inputs: [2], target: 3}
  - {inputs: [3], target: 12}
pin: [X, Y, W1, B1]
expect:
  A1: [10, 3, -4]

pages:
  - title: Three targets
    text: |
      Too little of a medicine is bad, and so is too much. Here are three doses,
      m, and how ill someone felt on each:

        m = {x1#1}   →   {y1#1}
        m = {x1#2}   →   {y1#2}
        m = {x1#3}   →   {y1#3}

      One {clerk}, with one {dial} and one {nudge}, must give all three answers.
      We will not even train it. We will work out the right settings by hand.

  - title: Meet the first two
    intro: |
      The {dial} is how much the answer changes for each 1 of m. The first two
      targets leave us no choice about it.

      Below, y₁#2 means the second target, and x₁#2 the second dose.
    work:
      w:
        value: (y1#2 - y1#1) / (x1#2 - x1#1)
        title: "{dial}"
        why: The change in the target, over the change in m.
      b:
        value: y1#1 - w * x1#1
        title: "{nudge}"
        why: The {nudge} must make up whatever the first target still lacks.
        say: |
          {Dial} {w}, {nudge} {b}. Both are used up, and we have not looked at
          the third target. What does this {clerk} say at m = {x1#3}?
      third:
        value: w * x1#3 + b
        title: its answer
        why: Multiply the third dose by the {dial}, then add the {nudge}.
      miss: {value: y1#3 - third, why: "What we wanted, less what we got."}
    ask: third
    say:
      - when: miss = 0
        text: A hit! These three targets happen to lie on one line.
        otherwise: It says {third}, and we wanted {y1#3}. A miss of {miss:size}.
    expect: {w: -7, b: 17, third: -4, miss: 16}

  - title: See the miss
    plot:
      over: x1
      y_label: answer
      points: examples
      y:
        - formula: a1_1
          name: one {clerk}
          say: |
            One {clerk} always draws a straight line. This one has {dial}
            {w1_1_1} and {nudge} {b1_1}.
      marks:
        - at: x1#3
          say: |
            At m = {at} the line is at {height}, and the target is at {y1#3}.

            Press e and try to do better. Can you catch all three dots?
    expect: {height: -4}

  - title: No line at all
    algebra:
      solve: ["a1_1#1 = y1#1", "a1_1#2 = y1#2", "a1_1#3 = y1#3"]
      free: [w1_1_1, b1_1]
      solutions: none
    intro: |
      Perhaps we were just unlucky. Let the {dial} and the {nudge} be any
      numbers at all, write down the three wishes, and ask algebra to grant
      them.

  - title: Add a bend
    layers: &bent
      - activation: relu
        weights: [[1], [1]]
        biases: [0, -2]
      - weights: [[-7, 16]]
        biases: [17]
    plot:
      over: x1
      x_range: [0.5, 3.5]
      y_label: answer
      points: examples
      y:
        - formula: b2_1 + w2_1_1 * a1_1
          name: first
          say: |
            The dots need a corner. So hire two {clerks} who use the
            {zero-out rule:both}: hand on the score if it is above 0, and else
            hand on 0.

            The first draws a line, as before.
        - formula: w2_1_2 * a1_2
          name: second
          say: |
            The second has {a nudge} of {b1_2}, and keeps silent until its score
            passes 0. After that its output counts {w2_1_2} times over.
        - formula: a2_1
          name: both
          say:
            - when: [a2_1#1 = y1#1, a2_1#2 = y1#2, a2_1#3 = y1#3]
              text: Add them, and the line turns a corner. It meets all three.
              otherwise: Add them. The answers are {A2}, for the targets {Y}.

  - title: Your turn
    layers: *bent
    trace: forward
    intro: |
      Check it with a pencil. We take the doses one by one, and the last is
      yours.
    ask: ["z1_2#3", "z2_1#3"]
    say: |
      The answers are {A2}.

      Each bent {clerk} can add one corner. With enough corners you can follow
      any curve as closely as you like. That is why {buildings} are wide.
    expect: {A2: [10, 3, 12], "a1_2#3": 1}
