title: No line will do
summary: Three points that no line can meet, and a bend that can.
remarks: false
words: pencil
input_names: [dose]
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
      Too little of a medicine is bad, and so is too much. Here are three doses, and how ill someone
      felt on each:

        dose {x1#1}   →   {y1#1}
        dose {x1#2}   →   {y1#2}
        dose {x1#3}   →   {y1#3}

      One plain {clerk}, with one {dial} and one {nudge}, must give all three answers. They are
      amounts and not chances, so there is no {S-curve}. We will not even train it. We will work out
      the right settings by hand.

  - title: Meet the first two
    intro: |
      The {dial} is how much the answer changes for each 1 of dose. The first two targets leave us
      no choice about it.
    work:
      dose1: {value: "x1#1", title: dose 1}
      dose2: {value: "x1#2", title: dose 2}
      dose3: {value: "x1#3", title: dose 3}
      target1: {value: "y1#1", title: target 1}
      target2: {value: "y1#2", title: target 2}
      target3: {value: "y1#3", title: target 3}
      w:
        value: (target2 - target1) / (dose2 - dose1)
        title: "{dial}"
        why: The change in the target, over the change in the dose.
      b:
        value: target1 - w * dose1
        title: "{nudge}"
        why: The {nudge} must make up whatever the first target still lacks.
        say: |
          {Dial} {w}, {nudge} {b}. Both are used up, and we have not looked at the third
          target. What does this {clerk} say for a dose of {dose3}?
      answer:
        value: w * dose3 + b
        title: its answer
        why: Multiply the third dose by the {dial}, then add the {nudge}.
        slips:
          target3: That is what we want it to say. Work out what it does say.
      gap: {value: target3 - answer, why: "How far the answer falls short of the target."}
    ask: answer
    say:
      - when: gap = 0
        text: A hit! These three targets happen to lie on one line.
        otherwise: It says {answer}, and we wanted {target3}. That is {gap:size} out.
    expect: {w: -7, b: 17, answer: -4, gap: 16}

  - title: See the miss
    plot:
      over: x1
      y_label: answer
      points: examples
      y:
        - formula: a1_1
          name: one {clerk}
          say: One {clerk} always draws a straight line. The dots are the targets.
      marks:
        - at: x1#3
          say: At a dose of {at} the line is at {height}, and the target is at {y1#3}.
    say:
      - question: Turn the {nudge} until the line meets that third dot, at 12.
        when: &missed [y1#3 = 12, a1_1#3 = -4, b1_1 = 17]
        turn: b1_1
        goal: [a1_1#3 >= 11.5, a1_1#3 <= 12.5]
        between: [0, 50]
      - question: What did that do to the other two dots?
        when: *missed
        right: The line now misses both.
        wrong:
          The line still meets both.: "{A nudge} lifts the whole line, at every dose alike."
          The line misses just one.: Both were on the line, and it rose as far at each.
    expect: {height: -4}

  - title: No line at all
    algebra:
      solve: ["a1_1#1 = y1#1", "a1_1#2 = y1#2", "a1_1#3 = y1#3"]
      free: [w1_1_1, b1_1]
      solutions: none
    intro: |
      Perhaps we were just unlucky. Let the {dial} w and the {nudge} b be any numbers at all, write
      down the three wishes, and ask algebra to grant them. Below, a is the answer, y is the target,
      and #2 means "for the second dose". You can ignore the other small numbers.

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
            The dots need a corner. So hire two {clerks} with {a bend}, which says the score if it is
            above 0, and else 0. A plain last {clerk} adds up their work.

            The first hands the dose on, and the last {clerk} turns it into our old line.
        - formula: w2_1_2 * a1_2
          name: second
          say:
            - |
              The second has {a dial} of {w1_2_1} and {a nudge} of {b1_2}. It keeps silent until its
              score passes 0. After that its output counts {w2_1_2} times over.
        - formula: a2_1
          name: both
          say:
            - when: [a2_1#1 = y1#1, a2_1#2 = y1#2, a2_1#3 = y1#3]
              text: Add them, and the line turns a corner. It meets all three.
              otherwise: Add them. The answers are {A2}, for the targets {Y}.
    say:
      - question: Double that {w2_1_2}. Which way does the answer for the first dose go?
        predict: a2_1#1
        set: {w2_1_2: 2 * w2_1_2}
        wrong:
          up: &silent That {dial} multiplies what the second {clerk} says. Does it speak at a dose of {x1#1}?
          down: *silent
        explain: So {a bend} lets us mend one part of the curve, and leave the rest alone.
    expect: {A2: [10, 3, 12], "a1_2#3": 1}

  - title: Your turn
    layers: *bent
    examples: [{inputs: [4.5]}]
    trace: forward
    intro: |
      Here are those three {clerks}. The last one holds our line's {dial} and {nudge}. What does it say
      for a dose that it has never met, {x1}?
    tour: a1_1
    ask: [z1_2, z2_1]
    say:
      - solved: |
          All your own work. Each bent {clerk} can add one corner, and with enough corners you can
          follow any curve as closely as you like. That is why {rooms} are wide.
        watched: |
          Each bent {clerk} can add one corner, and with enough corners you can follow any curve as
          closely as you like. That is why {rooms} are wide.
    expect: {z1_2: 2.5, z2_1: 25.5}
