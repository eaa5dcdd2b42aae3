title: On your own
summary: A whole update by pencil, with nothing shown.
remarks: false
words: pencil
layers:
  - activation: relu
    weights: [[0.9, -0.3], [-0.7, 0.3]]
    biases: [0.6, 0.1]
  - weights: [[1.4, 0.7], [-0.8, -0.9]]
    biases: [-0.2, -0.9]
examples:
  - {inputs: [2, 3], target: [1.1, -3.9]}
loss: half_squared_error
training:
  learning_rate: 0.1
expect:
  Z1: [1.5, -0.4]
  Z2: [1.9, -2.1]
  loss: 1.94
  dA1: [-0.32, -1.06]
  dZ1: [-0.32, 0]
  W1@1: [[0.964, -0.204], [-0.7, 0.3]]
  W2@1: [[1.28, 0.7], [-1.07, -0.9]]

pages:
  - title: Before you start
    show: network
    text:
      - |
        Here is a new {building}. You will take it through one whole update, and this time no working
        is shown. Get some paper. You need no calculator: {room} 1 has the {bend}, and {room} 2 is
        plain.
      - question: First, the plan. When may you change {a dial}?
        right: Only once every {slope} has been found.
        wrong:
          As soon as its own {slope} is known.: "{Blame} still has to go back through it, and must meet the {dial} as it was."
          Before going back.: An update needs the {dial}'s {slope}, and that comes from going back.

  - title: The whole update
    trace: all
    closed_book: true
    intro: |
      The {wrongness} is half the total of the two squared misses. The {step size} is {rate}. Write
      each result down, as you will need it later. If you are stuck, press {key h} for a hint, but
      only answers found without one count as your own.
    ask:
      - Z1
      - Z2
      - loss
      - dA2
      - dw2_1_1
      - dw2_2_1
      - dA1
      - dz1_2
      - dw1_1_1
      - dw1_1_2
      - w1_1_1@1
      - w1_1_2@1
      - b1_1@1
      - w2_1_1@1
      - w2_2_1@1
      - B2@1
    say:
      - solved: |
          Every line was your own: forward, a sum over paths, a shut gate and the update. You can do
          backpropagation by hand. Larger {buildings} ask for nothing new, only more of it.
        partly: |
          Part of that was your own work. Look back at the lines that caught you. Then press {key n}
          for new numbers, until you can do it all.
        watched: |
          You have seen the answers, but have not yet found them. Press {key n} for new numbers, and
          take it one line at a time.
        of: page

  - title: What moved?
    show: outputs
    text:
      - question: |
          You updated seven numbers, and there are twelve. The other five belong to {clerk} 2 of
          {room} 1, or sit on the wires that leave it. Why were you not asked for them?
        when: [z1_1 > 0, z1_2 < 0]
        right: Their {slopes} are all 0, so they stay as they are.
        wrong:
          No {blame} came back along its wires.: Some did, {da1_2}. What happened to it at the gate?
          They will never change again.: Another {patient} may open that gate, and then they will.
      - question: The same {patient} meets the new {dials}. Which way has the {wrongness} gone?
        predict: loss@1
        from: loss
        wrong:
          up: Every number stepped against its {slope}, and the steps were short.
          same: Seven numbers moved, each against its {slope}.
