title: 'XOR: one or the other'
summary: The classic that no line can split, solved and learnt.
credit: The XOR solution in Goodfellow, Bengio and Courville, "Deep Learning".
remarks: false
layers:
  - activation: relu
    weights: [[1, 1], [1, 1]]
    biases: [0, -1]
  - activation: linear
    weights: [[1, -2]]
    biases: [0]
examples:
  - inputs: [0, 0]
    target: [0]
  - inputs: [0, 1]
    target: [1]
  - inputs: [1, 0]
    target: [1]
  - inputs: [1, 1]
    target: [0]
loss: mean_squared_error
expect:
  a2_1#1: 0
  a2_1#2: 1
  a2_1#3: 1
  a2_1#4: 0

pages:
  - title: About
    text: |
      XOR is 1 when exactly one of its two inputs is 1. No straight line has both
      1s on one side and both 0s on the other.

      Two ReLU units manage it. In the book's weights, the first counts the inputs
      that are on. The second speaks only when both are, and cancels the first.

  - title: The trace
    trace: [forward, loss]
    say: |
      The four outputs are {A2}, for the targets {Y}.

  - title: The regions
    plot:
      regions:
        - after: 0
          say:
            - when: loss = 0
              text: |
                The four examples, over what the network answers at every point
                in between. The two units cut out a stripe that holds both 1s.
              otherwise: |
                The four examples, over what the network answers at every point
                in between. These are not the book's weights, and the loss is
                {loss}. Press r to see whether training can mend them.

  - title: The proof
    algebra: gradients
    intro:
      - when: loss = 0
        text: The loss is 0, so there is nothing left to learn. Every gradient should be 0.

  - title: Learn it instead
    <<: &learner
      layers:
        - {activation: tanh, units: 4}
        - {activation: sigmoid, units: 1}
      classes: [same, different]
      loss: cross_entropy
      training: {learning_rate: 0.5}
    plot:
      regions:
        - after: 0
          say: |
            The book's weights were chosen. Can training find some? Start four
            tanh units and a sigmoid from random weights. The loss is {loss}.
        - {after: 20, say: "After 20 updates the loss is {loss@20}."}
        - {after: 60, say: "After 60 it is {loss@60}."}
        - after: 300
          say:
            - when: [a2_1#1@300 < 0.5, a2_1#2@300 > 0.5, a2_1#3@300 > 0.5, a2_1#4@300 < 0.5]
              text: |
                After 300 it is {loss@300}, and each example is in a region of
                its own kind. Nobody told it where to draw the borders.
              otherwise: |
                After 300 it is {loss@300}, and an example is still on the wrong
                side. Press r to run more updates.
    expect: {loss@300: 0.0220}

  - title: The loss falls
    <<: *learner
    plot:
      over: updates
      x_range: [0, 300]
      y:
        - formula: loss
          say: The same training, seen by its loss. It ends at {loss@300}. Press r to go on for thousands.
