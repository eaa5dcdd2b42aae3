"""Authors' own models, of each shape that the tutor and the exports must serve."""

from tests.networks import document

# Figures of the first two are from the Stanford CS231n notes, "Backpropagation, Intuitions".
THREE_INPUTS = "model: {x: -2, y: 5, z: -4, q: x + y, loss: q * z}\n"
MAX_GATE = 'model: {x: 3, y: -4, z: 2, w: -1, loss: "2 * (x * y + max(z, w))"}\n'
TWICE = """
model:
  x: 1.5
  w: {value: 0.8, learn: true}
  h: tanh(w * x)
  loss: tanh(w * h)
"""
SKIP = """
model:
  W: {shape: [2, 2]}
  b: {value: [0.1, -0.2], learn: true}
  v: {value: [[0.5], [-0.3]], learn: true}
  h: relu(X @ W + b)
  output: sigmoid((X + h) @ v)
examples:
  - {inputs: [1.2, 0.7], target: 1}
  - {inputs: [0.4, -1.1], target: 0}
training: {optimizer: adam}
"""
EMBEDDING = """
model:
  tokens: [2, 3, 2]
  n: 2
  E: {value: [[0.5, -0.3], [0.2, 0.9], [-0.7, 0.4]], learn: true}
  rows: E[tokens]
  best: largest(reshape(rows, n, 3), axis=1)
  loss: sum(best^2) + mean(sin(rows) * gelu(rows))
"""
CUBE = """
model:
  T: {shape: [2, 1, 2, 2]}
  gain: {value: [1.5, -0.5], learn: true}
  s: softmax(T * gain)
  loss: -sum(ln(s[:, 1, 2, 1]))
training: {momentum: 0.9}
"""
NAMESAKES = """
model:
  a1_1: 0.7
  w: {value: [0.4, -0.6], learn: true}
  W: {value: 1.2, learn: true}
  e: 2.5
  z: w * a1_1
  dz: z * W + e
  loss: sum(dz * z)
"""
MODELS = {
    "three_inputs": THREE_INPUTS,
    "max_gate": MAX_GATE,
    "twice": TWICE,
    "skip": SKIP,
    "embedding": EMBEDDING,
    "cube": CUBE,
    "namesakes": NAMESAKES,
}


def model(text, more=""):
    return document(f"title: A model\n{text}{more}")
