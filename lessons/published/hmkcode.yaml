title: 'hmkcode: a linear 2-2-1 network'
summary: 'No biases and no bends: the barest backward pass.'
credit: hmkcode, "Backpropagation Step by Step".
layers:
  - activation: linear
    weights: [[0.11, 0.21], [0.12, 0.08]]
  - activation: linear
    weights: [[0.14, 0.15]]
examples:
  - inputs: [2, 3]
    target: [1]
loss: half_squared_error
training:
  learning_rate: 0.05
expect:
  a1_1: 0.85
  a1_2: 0.48
  a2_1: 0.191
  loss: 0.327
  dz2_1: -0.809
  w2_1_1@1: 0.17
  w2_1_2@1: 0.17
  w1_1_1@1: 0.12
  w1_1_2@1: 0.23
  w1_2_1@1: 0.13
  w1_2_2@1: 0.10
  a1_1@1: 0.92
  a1_2@1: 0.56
  a2_1@1: 0.26

pages:
  - title: About
    show: network
    text:
      - |
        This network has no biases, and every unit is plain, so each line is a product or a sum. The
        source rounds its new weights to two places, and we keep a few more.
      - question: The target is {y1}, and the network will say {a2_1}. Which way will an update move the first weight?
        predict: w1_1_1@1
        from: w1_1_1
        wrong:
          down: Follow that weight to the output. Would more of it bring the output nearer the target?
          same: There is a miss, and no gate to shut, so a gradient gets back to it.

  - title: The trace
    trace: all
    tour: [a1_1, a2_1, loss, dz2_1, dw2_1_1, da1_1, w1_1_1@1]
    ask: [z1_2, dw2_1_2, dw1_1_2, w2_1_1@1]
    say: One update moves the output from {a2_1} to {a2_1@1}. The target is {y1}.

  - title: The proof
    algebra: gradients
