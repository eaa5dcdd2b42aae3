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
    text: |
      This network has no biases and no activation, so every step is a plain
      product or sum. That makes it a good first backward pass to do by hand.

      The inputs are {X} and the target is {y1}. The source rounds its new weights
      to two places; we keep a few more.

  - title: The trace
    trace: all
    say: |
      One update moves the output from {a2_1} to {a2_1@1}. The target is {y1}.

  - title: The proof
    algebra: gradients
