title: 'Grokking: the streetlights'
summary: One update for each row, twice through the data.
credit: Andrew Trask, "Grokking Deep Learning", chapter 6.
input_names: [left, middle, right]
layers:
  - activation: linear
    weights: [[0.5, 0.48, -0.7]]
examples:
  - inputs: [1, 0, 1]
    target: [0]
  - inputs: [0, 1, 1]
    target: [1]
  - inputs: [0, 0, 1]
    target: [0]
  - inputs: [1, 1, 1]
    target: [1]
  - inputs: [0, 1, 1]
    target: [1]
  - inputs: [1, 0, 1]
    target: [0]
loss: half_squared_error
training:
  learning_rate: 0.1
  batch_size: 1
expect:
  a1_1: -0.2
  a1_1@1: -0.2
  a1_1@2: -0.56
  a1_1@3: 0.616
  a1_1@4: 0.1728
  a1_1@5: 0.17552
  a1_1@6: 0.140416
  a1_1@7: 0.3066464
  a1_1@8: -0.34513824
  a1_1@9: 1.006637344
  a1_1@10: 0.4785034752
  a1_1@11: 0.26700416768

pages:
  - title: About
    show: network
    text:
      - |
        Three lights are on (1) or off (0), and people either walk (1) or stop (0). The weights are
        updated after every single example, and we go through all six twice. Watch the three weights.
      - question: |
          People walked at off-on-on and at on-on-on. They stopped at on-off-on and at off-off-on.
          Which light matters?
        right: The middle one.
        wrong:
          The left one.: With the left one on, they walked once and stopped once.
          The right one.: It was on every time, so it tells us nothing.

  - title: The trace
    trace: all
    updates: 12
    tour: [loss, dW1, W1@1, W1@2, W1@3, W1@4, W1@5, W1@6, W1@12]
    ask: [w1_1_2@2, loss@2]
    say:
      - when: [abs(w1_1_1@12) < 0.05, abs(w1_1_2@12 - 1) < 0.05, abs(w1_1_3@12) < 0.05]
        text: |
          The middle light's weight is close to 1 and the others are close to 0. Only the middle
          light matters, and nobody had to say so.
        otherwise: |
          The weights went from {W1} to {W1@12}. Press {key r} to run more updates, and see which
          light wins.

  - title: The proof
    algebra: gradients
