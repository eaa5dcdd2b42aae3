title: 'CS231n: one sigmoid neuron'
summary: 'A circuit with no loss: gradients of the output itself.'
credit: The sigmoid circuit of the Stanford CS231n notes.
layers:
  - activation: sigmoid
    weights: [[2, -3]]
    biases: [-3]
examples:
  - inputs: [-1, -2]
loss: output
expect:
  z1_1: 1.00
  a1_1: 0.73
  da1_1: 1.00
  dz1_1: 0.20
  dw1_1_1: -0.20
  dw1_1_2: -0.39
  db1_1: 0.20
  dx1: 0.39
  dx2: -0.59

pages:
  - title: About
    show: network
    text:
      - |
        Here there is no target and no loss. The question is only how the output moves when each
        weight, the bias or an input moves. The notes call the weights w0 and w1, and the bias w2.
        They go back through the sigmoid a line at a time. We take it in one go, as a(1 − a).
      - question: Turn the second weight up a little. Which way does the output go?
        predict: a1_1
        set: {w1_1_2: w1_1_2 + 0.1}
        wrong:
          up: That weight multiplies {x2}. Mind the sign.
          same: That weight multiplies {x2}, so the score moves, and the sigmoid follows it.

  - title: The trace
    trace: [forward, loss, backward]
    include: [dx1, dx2]
    tour: [z1_1, da1_1, dw1_1_1, dx1]
    ask: [dz1_1, dw1_1_2, dx2]
    say: The gradients are {dW1} for the weights, {db1_1} for the bias and {dX} for the inputs.

  - title: The proof
    algebra: gradients
