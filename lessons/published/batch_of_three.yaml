title: 'Deep-ML: a batch of three'
summary: One neuron, three examples, two updates.
credit: Deep-ML problem 25, "Single Neuron with Backpropagation".
layers:
  - activation: sigmoid
    weights: [[0.1, -0.2]]
    biases: [0.0]
examples:
  - inputs: [1, 2]
    target: [1]
  - inputs: [2, 1]
    target: [0]
  - inputs: [-1, -2]
    target: [0]
loss: mean_squared_error
training:
  learning_rate: 0.1
expect:
  loss: 0.3033
  loss@1: 0.2942
  w1_1_1@2: 0.1036
  w1_1_2@2: -0.1425
  b1_1@2: -0.0167

pages:
  - title: About
    show: network
    text:
      - |
        One sigmoid unit sees three examples before it changes anything. Each pulls on the weights in
        its own way, and the update follows their mean. The loss is the mean squared miss, with no
        half, so going back starts from twice the miss. We trace two updates.

  - title: The trace
    trace: all
    updates: 2
    tour:
      - "loss#3"
      - {at: "dz1_1#1", every_line: true}
      - {at: dw1_1_1, every_line: true}
      - w1_1_1@1
      - loss@1
      - W1@2
    ask: [loss, db1_1, w1_1_2@1]
    say:
      - The loss was {loss}, then {loss@1}. The weights are now {W1@2} and the bias is {b1_1@2}.
      - question: The batch's loss is {loss@2} now. Has the first example's own loss gone up or down since the start?
        predict: "loss#1@2"
        from: "loss#1"
        wrong:
          up: &mean The updates served the mean. Its guess went from {a1_1} to {a1_1@2}, for a target of {y1}.
          down: *mean
          same: *mean

  - title: The proof
    algebra: gradients
