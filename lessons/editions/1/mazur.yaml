title: 'Mazur: a 2-2-2 sigmoid network'
summary: Matt Mazur's step-by-step example, with two outputs.
credit: Matt Mazur, "A Step by Step Backpropagation Example".
layers:
  - activation: sigmoid
    weights: [[0.15, 0.2], [0.25, 0.3]]
    biases: [0.35, 0.35]
  - activation: sigmoid
    weights: [[0.4, 0.45], [0.5, 0.55]]
    biases: [0.6, 0.6]
examples:
  - inputs: [0.05, 0.1]
    target: [0.01, 0.99]
loss: half_squared_error
training:
  learning_rate: 0.5
  freeze_biases: true
expect:
  z1_1: 0.3775
  a1_1: 0.593269992
  a1_2: 0.596884378
  z2_1: 1.105905967
  a2_1: 0.75136507
  a2_2: 0.772928465
  loss: 0.298371109
  da2_1: 0.74136507
  dz2_1: 0.138498562
  dw2_1_1: 0.082167041
  da1_1: 0.036350306
  dw1_1_1: 0.000438568
  w2_1_1@1: 0.35891648
  w2_1_2@1: 0.408666186
  w2_2_1@1: 0.511301270
  w2_2_2@1: 0.561370121
  w1_1_1@1: 0.149780716
  w1_1_2@1: 0.19956143
  w1_2_1@1: 0.24975114
  w1_2_2@1: 0.29950229
  loss@1: 0.291027774

pages:
  - title: About
    text: |
      Two inputs, two hidden units and two outputs, all through the sigmoid. The
      outputs should be {y1} and {y2}.

      His w1 to w4 are the first layer's weights, row by row, and w5 to w8 the
      second's. His "net" is the score z and his "out" is a. As in the article, the
      biases are never updated.

      The paper here keeps three digits. Press x for the exact values, which are the
      ones to compare with his.

  - title: The trace
    trace: all
    say: |
      The loss goes from {loss:exact} to {loss@1:exact}.

      With the article's numbers, its loss after one update is 0.291027924 and ours
      is 0.291027774. The first comes from sending the gradient back through weights
      that were already updated. Every gradient must use the old weights.

  - title: The proof
    algebra: gradients
