title: 'CS231n: a max'
summary: A max sends all the gradient to its winner.
credit: Figures from the Stanford CS231n notes, "Backpropagation, Intuitions".
model:
  x: 3
  y: -4
  z: 2
  w: -1
  loss: 2 * (x * y + max(z, w))
expect: {loss: -20, dx: -8, dy: 6, dz: 2, dw: 0}

pages:
  - title: About
    text:
      - |
        Three kinds of operation meet here: a product, a max and a sum.

        Each treats the {blame} in its own way on the way back. Watch which inputs get any.
      - question: The result is 2 × (x × y + max(z, w)), where z is {z} and w is {w}. Raise w by 0.01. Which way does it go?
        predict: loss
        set: {w: w + 0.01}

  - title: The trace
    trace: all
    ask: [dx, dz]
    say:
      - when: z > w
        text: |
          z won the max, so it got {dz} and w got {dw}. Move a loser a little, and the
          result does not move at all.
        otherwise: The winner of a max gets all of its {blame}. A tie shares it.

  - title: The proof
    algebra: gradients
