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
    show: network
    text:
      - |
        XOR is 1 when exactly one of its two inputs is 1. No straight line has both 1s on one side
        and both 0s on the other. Two ReLU units manage it. In the book's weights, the first counts
        the inputs that are on.
      - question: When does the second unit speak?
        when: [w1_2_1 = 1, w1_2_2 = 1, b1_2 = -1]
        right: Only when both inputs are on.
        wrong:
          When either input is on.: With one on, its score is 1 − 1, and 0 is not above 0.
          Never.: Try both inputs on. Its score is then 1 + 1 − 1.

  - title: The trace
    trace: [forward, loss]
    tour: loss
    say:
      - The four outputs are {A2}, for the targets {Y}.
      - question: Take the second unit away, by setting its outgoing weight to 0. Which way does the last example's output go?
        predict: "a2_1#4"
        set: {w2_1_2: 0}
        wrong:
          down: That unit says {a1_2#4}, and its weight is {w2_1_2}. What was it doing to the total?
          same: For the last example that unit says {a1_2#4}, and its weight is {w2_1_2}.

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
                {loss}. Press {key r} to see whether training can mend them.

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
                side. Press {key r} to run more updates.
    expect: {loss@300: 0.0220}

  - title: The loss falls
    <<: *learner
    plot:
      over: updates
      x_range: [0, 300]
      y:
        - formula: loss
          say: |
            The same training, seen by its loss. It ends at {loss@300}. Press {key r} to go on for
            thousands.
