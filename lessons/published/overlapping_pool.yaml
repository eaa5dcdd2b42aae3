title: 'Dive into Deep Learning: pooling'
summary: A window that moves one cell, and keeps the largest.
credit: Forward figures from Zhang, Lipton, Li and Smola, "Dive into Deep Learning".
model:
  x: [[0, 1, 2], [3, 4, 5], [6, 7, 8]]
  p: max_pool(x, 2, stride=1)
  loss: sum(p)
expect: {p: [[4, 5], [7, 8]], dx: [[0, 0, 0], [0, 1, 1], [0, 1, 1]]}

pages:
  - title: About
    text:
      - |
        A 2×2 {window} moves over a 3×3 picture, one cell at a time, so its stops overlap.
        At each stop, {pooling} keeps the largest cell.

        Those are the book's figures. We add up the results, to have something to go back from.
      - {question: "What shape is the result?", shape: p}

  - title: The trace
    trace: all
    ask: [p_2_1]
    say: |
      Only a cell that won a {window} gets any {blame}. One that won two would get it twice.

  - title: The proof
    algebra: gradients
