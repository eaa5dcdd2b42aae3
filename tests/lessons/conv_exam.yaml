title: One filter, a pool and an update
model:
  x: [[1, 2, 0, 3], [0, 1, 3, 2], [2, 4, 1, 0], [3, 0, 2, 1]]
  K: {value: [[0.5, -1], [1.5, 2]], learn: true}
  b: {value: -2, learn: true}
  z: conv(x, K, b, stride=2, padding=1)
  p: max_pool(relu(z), 2, stride=1)
  loss: sum((p - 4)^2) / 2
training: {learning_rate: 0.01, weight_decay: 0.5}
ask: {z_1_2: 1, z_2_2: 2, p_1_1: 1, loss: 1, dz_2_2: 2, dK_1_2: 3, db: 1, K_1_2@1: 2}
