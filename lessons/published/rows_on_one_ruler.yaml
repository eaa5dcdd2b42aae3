title: 'PyTorch forum: layer norm'
summary: Two rows, and a variance that divides by n.
credit: Forward figures from PyTorch forum thread 153024.
model:
  x: [[4, 3, 1], [0, 2, 0]]
  y: layer_norm(x, eps=0)
  loss: y[1, 1] + y[2, 3]
expect: {y_1_1: 1.069, y_1_3: -1.3363, y_2_2: 1.4142, dx_1_2: -0.3436, dx_2_3: 0.5303}

pages:
  - title: About
    text:
      - |
        {Layer norm} treats each row alone: take away its mean, then divide by its spread.
      - |
        The thread's question was why a hand calculation gave 0.8729 for the first cell.
        It had divided the squared gaps by 2, one fewer than there are. {Layer norm} divides by 3.
      - question: Add 5 to every number of the first row. What happens to its first result?
        predict: y_1_1
        set: {x_1_1: x_1_1 + 5, x_1_2: x_1_2 + 5, x_1_3: x_1_3 + 5}
        wrong:
          up: The mean rises by 5 too. What becomes of the gaps?
          down: The mean rises by 5 too. What becomes of the gaps?

  - title: Forward
    trace: forward
    ask: [y_variance_1, y_2_2]

  - title: Back
    trace: [loss, backward]
    intro: We add two of the results, to have something to go back from.
    say: |
      Only one cell of each row was in the loss, yet every cell gets {blame}. Each one moves
      its row's mean and spread.

  - title: The proof
    algebra: gradients
