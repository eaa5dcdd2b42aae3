title: Back through three time steps
model:
  x: [[1.5], [-0.5], [2]]
  W: {value: 0.6, learn: true}
  U: {value: 0.8, learn: true}
  b: {value: -0.2, learn: true}
  H: rnn(x, W, U, b)
  loss: (H[3] + 0.5)^2 / 2
training: {learning_rate: 0.5}
ask: [H_1, H_2, H_3, loss, dH_h_2, dH_h_1, dW, dU, U@1]
