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
    text: |
      One sigmoid unit sees three examples before it changes anything. Each example
      pulls on the weights in its own way, and the update follows their mean.

      We trace two updates. Press s to take longer strides.

  - title: The trace
    trace: all
    updates: 2
    say: |
      The loss was {loss}, then {loss@1}. The weights are now {W1@2} and the bias is {b1_1@2}.

  - title: The proof
    algebra: gradients
