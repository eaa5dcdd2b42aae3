title: 'Gomez: two steps of an LSTM'
summary: Gates and memory, forward and back through time.
credit: Figures from Aidan Gomez's numerical example of backpropagating an LSTM.
model:
  X: [[1, 2], [0.5, 3]]
  Y: [[0.5], [1.25]]
  W: {value: [[0.95, 0.8], [0.7, 0.45], [0.45, 0.25], [0.6, 0.4]], learn: true}
  U: {value: [[0.8], [0.1], [0.15], [0.25]], learn: true}
  b: {value: [0.65, 0.15, 0.2, 0.1], learn: true}
  H: lstm(X, W, U, b)
  loss: sum((H - Y)^2) / 2
training: {learning_rate: 0.1}
expect: {H_1_1: 0.53631, H_2_1: 0.7720, W_3_1@1: 0.45267, W_4_2@1: 0.41626, U_4_1@1: 0.25297, b_4@1: 0.10536}

pages:
  - title: About
    text:
      - |
        One LSTM unit reads two {time steps}. At each, four scores become an {input gate},
        a {forget gate}, a {candidate} and an {output gate}.
      - |
        The rows of W, U and b are in that order, as in PyTorch. The source has the
        {candidate} first.
      - question: Each of the four scores reads two inputs and the last output, and has {a nudge}. How many numbers are learnt?
        count: all

  - title: Forward
    trace: [forward, loss]
    ask: [H_c_2, H_2_1]

  - title: Back
    trace: [backward, update]
    ask: [dH_c_1]
    say: |
      The first {long memory} got {dH_c_1}. Part came from its own {time step}, and part came
      back from the next, times the {forget gate} of {H_f_2}.

  - title: The proof
    algebra: gradients
