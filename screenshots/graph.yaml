title: One weight, used twice
model:
  x: 1
  w: {value: 0.8, learn: true}
  h: tanh(w * x)
  y: tanh(w * h)
  loss: (y - 1)^2
pages: [{trace: [forward, loss, backward]}]
