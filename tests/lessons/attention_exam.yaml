title: A masked attention head
model:
  X: [[1, 2], [-1, 0.5], [0.5, -1]]
  Wq: {value: [[0.5, -0.2], [0.3, 0.8]], learn: true}
  Wk: {value: [[0.7, 0.4], [-0.6, 0.2]], learn: true}
  Wv: {value: [[1.2, -0.5], [0.4, 0.9]], learn: true}
  Q: X @ Wq
  K: X @ Wk
  V: X @ Wv
  out: attention(Q, K, V, causal=true)
  loss: sum(out[2]^2) / 2
ask: [Q_2_1, out_scaled_2_1, out_weights_2_1, out_weights_1_2, out_2_1, loss, dV_1_1, dQ_2_1, dWq_1_1]
