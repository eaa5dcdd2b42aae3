title: The textbook 3-2-1 network
summary: The worked example of data-mining textbooks.
credit: The 3-2-1 example of data-mining textbooks.
layers:
  - activation: sigmoid
    weights: [[0.2, 0.4, -0.5], [-0.3, 0.1, 0.2]]
    biases: [-0.4, 0.2]
  - activation: sigmoid
    weights: [[-0.3, -0.2]]
    biases: [0.1]
examples:
  - inputs: [1, 0, 1]
    target: [1]
loss: half_squared_error
training:
  learning_rate: 0.9
expect:
  z1_1: -0.7
  z1_2: 0.1
  a1_1: 0.332
  a1_2: 0.525
  z2_1: -0.105
  a2_1: 0.474
  dz1_1: 0.0087
  dz1_2: 0.0065
  w2_1_1@1: -0.261
  w2_1_2@1: -0.138
  w1_1_1@1: 0.192
  w1_1_2@1: 0.4
  w1_1_3@1: -0.508
  w1_2_1@1: -0.306
  w1_2_2@1: 0.1
  w1_2_3@1: 0.194
  b2_1@1: 0.218
  b1_1@1: -0.408
  b1_2@1: 0.194

pages:
  - title: About
    show: network
    text:
      - |
        Three inputs, two hidden units and one output, all through the sigmoid. The books write an
        "error" for each unit, and add it in the update. That error is our dz with its sign flipped,
        and we subtract. The new weights are the same.
      - question: The second input is {x2}. Which way will an update move its weight into unit 1?
        predict: w1_1_2@1
        from: w1_1_2
        wrong:
          up: &input A weight's gradient is its unit's gradient, times its input. What is that input?
          down: *input

  - title: The trace
    trace: all
    tour: [Z1, A1, loss, {at: dz2_1, every_line: true}, dz1_1, dW1, w1_1_1@1]
    ask: [z2_1, da1_2, w2_1_1@1]
    say: One update takes the loss from {loss} to {loss@1}.

  - title: The proof
    algebra: gradients
