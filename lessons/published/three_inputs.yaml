title: 'CS231n: add, then multiply'
summary: The smallest graph that can be walked back.
credit: Figures from the Stanford CS231n notes, "Backpropagation, Intuitions".
model:
  x: -2
  y: 5
  z: -4
  q: x + y
  loss: q * z
expect: {q: 3, loss: -12, dq: -4, dx: -4, dy: -4, dz: 3}

pages:
  - title: About
    text:
      - |
        There is no network here, only a sum and a product: q = x + y, and then q times z.

        We work it out, and then ask of each number how fast the result grows when it does.
      - question: Here x is {x}, y is {y} and z is {z}. Raise x a little. Which way does the result go?
        predict: loss
        set: {x: x + 0.1}

  - title: The trace
    trace: all
    ask: [dz, dx]
    say: |
      The product swapped: z got {dz}, the value of q, and q got {dq}, the value of z.
      The sum then handed q's {blame} to both x and y.

  - title: The proof
    algebra: gradients
