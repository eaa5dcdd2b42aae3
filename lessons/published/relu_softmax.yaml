title: ReLU, then softmax
summary: Three classes, and one hidden unit that stays silent.
credit: g-eoj, "cs231n Two-Layer Backprop Mathematics Example".
layers:
  - activation: relu
    weights: [[0.18, 0.1], [0.04, 0.22]]
    biases: [0, 0]
  - activation: softmax
    weights: [[0.19, -0.02], [-0.1, -0.01], [0.1, 0.04]]
    biases: [0, 0, 0]
examples:
  - inputs: [16, -6]
    target: [0, 0, 1]
loss: cross_entropy
expect:
  z1_1: 2.28
  z1_2: -0.68
  a1_1: 2.28
  a1_2: 0
  z2_1: 0.4332
  z2_2: -0.228
  z2_3: 0.228
  loss: 1.051375468504
  dz2_1: 0.429052723714
  dz2_2: 0.221490524653
  dz2_3: -0.650543248367
  dw2_1_2: 0
  dw2_2_2: 0
  dw2_3_1: -1.483238606277
  dw2_3_2: 0
  db2_1: 0.429052723714
  db2_2: 0.221490524653
  db2_3: -0.650543248367
  da1_1: -0.005683359796
  da1_2: -0.036817689655
  dz1_1: -0.005683359796
  dz1_2: 0
  dw1_2_1: 0
  dw1_2_2: 0

pages:
  - title: About
    show: network
    text:
      - |
        Two ReLU units feed a softmax over three classes, and the target is {Y}. Watch any unit whose
        score is below 0. It says 0, so the weights that read it get no gradient, and its shut gate
        keeps any from reaching its own.

  - title: The trace
    trace: all
    tour:
      - A1
      - Z2
      - loss
      - at: da1_2
        say:
          - question: A gradient of {da1_2} has reached unit 2. Which way will the update move its bias?
            predict: b1_2@1
            from: b1_2
            wrong:
              up: &gate It has still to pass the gate, and that unit's score was {z1_2}.
              down: *gate
      - dW1
    ask: [z1_2, dz2_3, dw2_3_1]
    say: One update takes the loss from {loss} to {loss@1}.

  - title: The proof
    algebra: gradients
