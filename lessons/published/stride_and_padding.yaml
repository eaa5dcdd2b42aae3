title: 'learn_dl: stride and padding'
summary: Two filters on three channels, forward and back.
credit: Figures from the convolution test case in hanbt/learn_dl.
model:
  x:
    - [[0, 1, 1, 0, 2], [2, 2, 2, 2, 1], [1, 0, 0, 2, 0], [0, 1, 1, 0, 0], [1, 2, 0, 0, 2]]
    - [[1, 0, 2, 2, 0], [0, 0, 0, 2, 0], [1, 2, 1, 2, 1], [1, 0, 0, 0, 0], [1, 2, 1, 1, 1]]
    - [[2, 1, 2, 0, 0], [1, 0, 0, 1, 0], [0, 2, 1, 0, 1], [0, 1, 2, 2, 2], [2, 1, 0, 0, 1]]
  K:
    learn: true
    value:
      - [[[-1, 1, 0], [0, 1, 0], [0, 1, 1]], [[-1, -1, 0], [0, 0, 0], [0, -1, 0]], [[0, 0, -1], [0, 1, 0], [1, -1, -1]]]
      - [[[1, 1, -1], [-1, -1, 1], [0, -1, 1]], [[0, 1, 0], [-1, 0, -1], [-1, 1, 0]], [[-1, 0, 0], [-1, 0, 1], [-1, 0, 0]]]
  b: {value: [1, 0], learn: true}
  G: [[[0, 1, 1], [2, 2, 2], [1, 0, 0]], [[1, 0, 2], [0, 0, 0], [1, 2, 1]]]
  z: conv(x, K, b, stride=2, padding=1)
  loss: sum(z * G)
training: {learning_rate: 0.001}
expect:
  z: [[[6, 7, 5], [3, -1, -1], [2, -1, 4]], [[2, -5, -8], [1, -4, -4], [0, -5, -5]]]
  db: [9, 7]
  K_1_1_1_1@1: -1.008
  K_2_2_2_1@1: -1.009
  dx_1_4_1: 4

pages:
  - title: About
    text:
      - |
        The picture is 5×5, with three {channels}. Each of two {filters} has a 3×3 grid
        for every {channel}, and one {nudge}.
      - |
        A {padding} of 1 puts a border of zeros around the picture, and a {stride} of 2 moves
        the {window} two cells at a time.

        The zeros add nothing, so they get no lines.
      - {question: "What shape is the result, with the {channels} first?", shape: z}
      - {question: "How many numbers are learnt?", count: all}

  - title: Forward
    trace: forward
    tour:
      - at: z_1_1_1
        every_line: true
        intro: In a corner, only four cells of each {channel} are under the {window}.
      - at: z_1_2_2
        say: In the middle, all 27 {dials} of the {filter} meet a cell.
      - at: z_2_1_1
        intro: The second {filter} starts again, on the same picture.
    ask: [z_2_3_3]

  - title: Back
    trace: [backward, update]
    include: [dx]
    intro: |
      The table G holds the {blame} for each result. Our loss multiplies the results by those
      numbers and adds them up, so that just those numbers come back.
    tour:
      - at: dK_1_1_1_1
        every_line: true
        say: One {dial} served every {window}, so its {slope} sums over them.
      - at: db_1
        say: The {nudge} was added in all nine, so it sums their {blame}.
      - at: dx_1_4_1
        say: A cell of the picture gets {blame} from each {window} that covered it.
      - at: K_1_1_1_1@1

  - title: The proof
    algebra: gradients
