title: 'PracHub: two steps through time'
summary: One recurrent unit, written out step by step.
credit: Starting figures from PracHub's walkthrough of backpropagation through time.
model:
  Wx: {value: 0.5, learn: true}
  Wh: {value: 0.1, learn: true}
  Wy: {value: 2, learn: true}
  h1: tanh(Wx * 1)
  h2: tanh(Wx * 2 + Wh * h1)
  loss: (Wy * h1 - 1)^2 / 2 + (Wy * h2 - 2)^2 / 2
expect: {h1: 0.4621, h2: 0.7803, loss: 0.09938, dh1: -0.1859, dWx: -0.8335, dWh: -0.1588, dWy: -0.3778}

pages:
  - title: About
    text:
      - |
        One unit reads 1, and then 2. Its {running note} h1 goes into h2, and each of the two
        gives an answer. The same three {dials} serve both {time steps}.
      - |
        The source prints tanh(1.04621) as 0.7790, and its later figures inherit that.
        We start from its numbers, and work the rest out again.
      - question: Raise Wh, the {dial} on the earlier note. What happens to the first note, h1?
        predict: h1
        set: {Wh: Wh + 0.1}
        wrong:
          up: At the first {time step} there is no earlier note to multiply.
          down: At the first {time step} there is no earlier note to multiply.

  - title: The trace
    trace: all
    ask: [h2, dh1]
    say: |
      h1 gave an answer and also fed h2, so its {blame} of {dh1} is a sum of two paths.

  - title: The proof
    algebra: gradients
