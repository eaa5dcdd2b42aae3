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
    show: network
    text:
      - |
        These examples use the books' own words. A clerk is a unit, or neuron, and a room is a layer.
        A dial is a weight, a nudge is a bias, and the S-curve is the sigmoid. The wrongness is the
        loss, and a slope or a blame is a gradient. Press {key v} for the whole list.
      - |
        The outputs should be {y1} and {y2}. His w1 to w4 are the first layer's weights, and w5 to w8
        the second's. His "net" is the score z, and his "out" is a. As in the article, the biases are
        never updated. To compare with his digits, press {key x} for exact values.

  - title: The trace
    trace: all
    tour:
      - {at: z1_1, every_line: true}
      - A1
      - loss
      - at: dz2_1
        every_line: true
        intro: |
          This loss is half the squared misses, so there is no p − y shortcut. The miss must be
          multiplied by the sigmoid's steepness, a(1 − a).
      - dw2_1_1
      - dw1_1_1
      - w1_1_1@1
    ask: [z2_1, dz2_2, da1_1, w2_1_1@1]
    say:
      - The loss goes from {loss:exact} to {loss@1:exact}.
      - question: |
          With the article's numbers, its loss after one update is 0.291027924, and ours is
          0.291027774. You get its figure if you update the second layer before going back through
          it. Which weights should the gradient go back through?
        right: The old ones, which made this loss.
        wrong:
          The new ones, since they are better.: A gradient says how this loss came about, and the new weights had no part in it.
          Either, since the loss is nearly the same.: It is close only because the step was short. One of them made this loss.

  - title: The proof
    algebra: gradients
