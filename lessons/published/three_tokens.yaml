title: 'Illustrated self-attention'
summary: Three tokens, with their queries, keys and values.
credit: 'Starting figures from the article "Illustrated: Self-Attention".'
model:
  X: [[1, 0, 1, 0], [0, 2, 0, 2], [1, 1, 1, 1]]
  Wq: [[1, 0, 1], [1, 0, 0], [0, 0, 1], [0, 1, 1]]
  Wk: [[0, 0, 1], [1, 1, 0], [0, 1, 0], [1, 1, 0]]
  Wv: [[0, 2, 0], [0, 3, 0], [1, 0, 3], [1, 1, 0]]
  Q: X @ Wq
  K: X @ Wk
  V: X @ Wv
  out: attention(Q, K, V, scale=1)
expect: {Q: [[1, 0, 2], [2, 2, 2], [2, 1, 3]], out_1_1: 1.9366, out_1_2: 6.6831, out_3_3: 0.3584}

pages:
  - title: About
    text:
      - |
        Each of three {tokens} is a row of X. Three tables turn it into a {query}, a {key}
        and a value.
      - |
        The scores are left unscaled. The article makes its {attention shares} coarse
        on purpose, and so prints 7.0 where we find {out_1_2}.
      - {question: "X is 3×4, and each table is 4×3. What shape is Q?", shape: Q}

  - title: The trace
    trace: forward
    tour:
      - at: Q
        say: Those are the {queries}. The {keys} and the values are made in the same way.
      - at: out_scores_1_2
        every_line: true
      - at: out_scores
        say: Now every {query} has met every {key}.
      - at: out_weights_1_3
        say: Softmax has turned the first row of scores into shares that total 1.
      - at: out_1_2
        every_line: true
      - at: out
    ask: [out_scores_3_2, out_1_3]
