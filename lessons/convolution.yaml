title: A sliding filter
summary: One small set of weights, slid over a whole picture.
remarks: false
words: pencil
pin: all

pages:
  - title: Too many wires
    text:
      - question: |
          Our digit reader gave each {clerk} {a dial} for every square of the picture.
          Now take a small photo, 200 squares by 200, and {a room} of 50 {clerks}. How
          many {dials} is that?
        number: 200 * 200 * 50
        wrong:
          200 * 50: The photo has 200 rows of 200 squares.
          200 * 200: That is one {clerk}'s. There are 50 of them.
      - |
        Two million! And there is worse. {A clerk} that learns to spot an edge at the top left knows
        nothing of edges anywhere else. Each place must learn it all again.

        But an edge is an edge, wherever it is. So let us hire one small {clerk}, and
        walk it over the whole picture.

  - title: Find the edge
    model:
      x: [2, 2, 7, 7, 4]
      K: {value: [-1, 1], learn: true}
      z: {value: "conv(x, K)", title: score}
    trace: forward
    intro: |
      Start with one row of a picture, x. Larger numbers are more ink. Our {clerk} has
      only two {dials}, K, called {a filter}. It lays them on two neighbours, its {window},
      multiplies and adds. Then it moves along by one.
    tour:
      - at: z_1
        every_line: true
        say: In the picture, the box marks where it stands. ⊙ means "multiply pair by pair", and Σ means "add them up".
      - {at: z_2, every_line: true}
      - z_3
    ask: z_4
    say:
      - question: The ink is {x}, and the scores are {z}. What do they measure?
        right: How much the ink changes there.
        wrong:
          How much ink there is.: The third pair has the most ink, and scores 0.
          Which way is darker, and no more.: Then both edges would be of one size. Compare them.
      - |
        Our {filter} finds edges. Sliding it along like this is called {a convolution}, or conv
        for short.
      - question: A smudge adds 3 of ink to every square. What happens to the second score?
        predict: z_2
        set: {x_2: x_2 + 3, x_3: x_3 + 3}
        wrong:
          up: One 3 is multiplied by 1. What is the other multiplied by?
          down: One 3 is multiplied by −1. What is the other multiplied by?
    expect: {z: [0, 5, 0, -3]}

  - title: On a picture
    model:
      x: [[2, 2, 7, 7], [2, 2, 7, 7], [2, 2, 8, 6], [6, 2, 9, 9]]
      K: {value: [[-1, 1], [-1, 1]], learn: true}
      z: {value: "conv(x, K)", title: score}
    trace: forward
    intro: |
      Now a whole picture, and {a filter} of four {dials}. It goes along like a reader,
      row by row. At each stop, every {dial} meets the square that lies under it.
    tour:
      - z_1_1
      - {at: z_1_2, every_line: true}
      - z_1_3
      - z_2_1
      - z_3_3
    ask: [z_2_2, z_3_1]
    say: The scores make a picture of their own, and its middle column stands out. It is a map of where the edge is.
    expect: {z: [[0, 10, 0], [0, 11, -2], [-4, 13, -2]]}

  - title: Two filters
    model:
      ink:
        - [0, 0, 0, 0, 0, 0, 0, 0]
        - [0, 9, 9, 0, 0, 0, 0, 0]
        - [0, 9, 9, 0, 0, 0, 0, 0]
        - [0, 9, 9, 0, 0, 0, 0, 0]
        - [0, 9, 9, 0, 0, 0, 0, 0]
        - [0, 9, 9, 9, 9, 9, 9, 0]
        - [0, 9, 9, 9, 9, 9, 9, 0]
        - [0, 0, 0, 0, 0, 0, 0, 0]
      K: [[-1, 1], [-1, 1]]
      first: conv(ink, K)
      second: conv(ink, transpose(K))
      maps: stack(ink[1:7, 1:7], first, second)
    show: maps as pictures
    text:
      - |
        Picture 1 is a letter L. Our {filter} made picture 2 from it. It marks the
        upright edges, one colour where the ink begins and another where it ends.
      - question: Picture 3 marks the flat edges. Which {filter} made it?
        right: "[−1, −1] above [1, 1]"
        wrong:
          "[1, −1] above [1, −1]": That compares left with right, as ours does. It finds the same edges.
          "[1, 1] above [1, 1]": That adds up the ink. It would light the whole letter.
    expect: {first_2_1: 18, first_2_3: -18, second_5_5: 18, second_2_2: 0}

  - title: Make your own
    model:
      x: [[5, 5, 8], [5, 5, 3]]
      K: {value: [[-2, 3], [-4, 0.5]], learn: true}
      z: {value: "conv(x, K)", title: score}
    show: [x, K, z]
    text:
      - question: |
          An edge finder should score 0 on even ink, such as the four 5s. Turn the last
          {dial} until it does.
        turn: K_2_2
        goal: z_1_1 = 0
        between: [-5, 5]
        hint: Every {dial} is multiplied by 5. What must they add up to?
        explain: Its {dials} now add up to 0. In a real {building} nobody sets them. They are learnt.
    expect: {z_1_1: -12.5}

  - title: Stride and padding
    model:
      x: [4, 2, 6, 3, 5]
      K: {value: [2, -1, 3], learn: true}
      z: {value: "conv(x, K, stride=2, padding=1)", title: score}
    trace: forward
    intro:
      - |
        {A filter} cannot hang over the side, so each map is smaller than its picture.
        To stop that, we can lay a border of zeros round the picture. This is called
        {padding}.
      - |
        Or we may want a smaller map, to save work. Then we move 2 squares between
        stops: {a stride} of 2. Here are both, with one zero at each end of the row.
    tour:
      - {at: z_1, every_line: true, say: "The first {dial} lay on the {padding}, and so added nothing."}
      - {at: z_2, every_line: true}
    ask: z_3
    expect: {z: [2, 7, 1]}

  - title: How big a map?
    model:
      photo: {shape: [7, 11]}
      K: {shape: [3, 3]}
      plain: conv(photo, K)
      padded: conv(photo, K, padding=2)
      strided: conv(photo, K, stride=2, padding=1)
    text:
      - question: |
          A picture has 7 rows and 11 columns. A 3×3 {filter} slides over it, with no
          {padding} and {a stride} of 1. What shape is the map, rows first?
        shape: plain
        hint: Its top row can lie on row 1, row 2… Which is the last at which it still fits?
      - question: Now with a border of zeros 2 deep, on all four sides. What shape is the map?
        shape: padded
        hint: First find the size of the picture with its border.
      - question: And with a border 1 deep, and {a stride} of 2?
        shape: strided
        hint: With its border it has 9 rows. The top of the {filter} lies on row 1, row 3…
      - |
        Here is the recipe. Along each side, add both borders, take away the {filter}, and
        divide by the {stride}, rounding down. That counts the moves. Add 1 for the first
        stop.

  - title: Colours
    model:
      x: [[[3, 5, 2], [4, 2, 6]], [[2, 0, 3], [5, 4, 2]]]
      K: {value: [[[[2, 0], [0, -1]], [[0, 3], [-2, 0]]]], learn: true}
      b: {value: [1.5], learn: true}
      z: {value: "conv(x, K, b)", title: score}
    trace: forward
    intro:
      - |
        A colour photo is a stack of pictures, called {channels}. Ours has two. The
        {filter} has a grid of {dials} for each. All the products go into one score,
        with one {nudge}.
      - |
        A stack's shape takes three numbers: 2×2×3 is {channels}, rows, columns. The small
        labels count in that order too. K's shape has one more in front, for how many {filters}.
    tour:
      - {at: z_1_1_1, say: "Two {channels} went in, and one number came out. The next stop is yours."}
    ask: z_1_1_2
    expect: {z: [-4.5, 6.5]}

  - title: A real photo
    model:
      photo: {shape: [3, 6, 8]}
      K: {shape: [50, 3, 5, 5]}
      b: {shape: [50]}
      z: conv(photo, K, b)
    text:
      - question: |
          A real photo has 3 {channels}: red, green and blue. We hire 50 {filters}, each
          5×5, and each with {a nudge}. How many numbers are there to learn?
        count: [K, b]
        explain: That is for a photo of any size. Our first plan needed two million, and it was only grey.
      - question: |
          Each {filter} draws its own map, and the maps are the next {room}'s {channels}.
          If a tiny photo is 3×6×8, what shape comes out? Put the {channels} first.
        shape: z

  - title: Sharing the blame
    model:
      x: [3, 5, 2]
      K: {value: [2, -1], learn: true}
      want: [4, 3]
      z: {value: "conv(x, K)", title: score}
      loss: sum((z - want)^2) / 2
    training: {learning_rate: 0.02}
    trace: all
    intro: How does {a filter} learn? Here is one with two stops. We would like its scores to be {want}.
    tour:
      - at: z
        say:
          - question: Wiggle the first {dial}. Which scores move?
            right: Both of them.
            wrong:
              Only the first.: The {filter} takes its {dials} along with it to the second stop.
              Only the second.: It is used at the first stop too, where it multiplies {x_1}.
            explain: So there are two roads from it to the {wrongness}, and roads add up.
      - at: dz
        say: We mark by half the squared misses, so each score's {blame} is just its miss, {dz}.
      - at: dK_1
        every_line: true
        say: At each stop, take the {blame} there times the square that the {dial} lay on. Then add up the stops.
      - K@1
    ask: dK_2
    say:
      - question: |
          The middle square was used twice as well: under the old {dial} {K_2} at the first stop, then
          under {K_1}. The two stops' {blames} are {dz}. What is that square's?
        number: dx_2
        wrong:
          dz_1 * K_2: That is the first stop only. Add the second.
          dz_2 * K_1: That is the second stop only. Add the first.
          dz_1 * K_1 + dz_2 * K_2: At the first stop it lay under the second {dial}, not the first.
        hint: At each stop, take the {blame} times the {dial} that lay on it, before the update.
    expect: {z: [1, 8], dz: [-3, 5], dK: [16, -5], dx_2: 13, K@1: [1.68, -0.9]}

  - title: Find the slip
    model:
      x: [3, 7, 4]
      K: {value: [2, -5], learn: true}
      z: {value: "conv(x, K)", title: score}
    show: [x, K]
    text:
      - question: A friend works out the second score. Which line goes wrong first?
        wrong_line: z_2
        slip: flipped_kernel
    expect: {z_2: -6}

  - title: Your turn
    model:
      x: {value: [[4, 2, 5], [8, 6, 2]], vary: true}
      K: {value: [[2, -3], [4, -2]], learn: true, vary: true}
      want: {value: [15, 4], vary: true}
      z: {value: "conv(x, K)", title: score}
      loss: sum((z - want)^2) / 2
    trace: [forward, loss, backward]
    closed_book: true
    intro: |
      Two stops, with no working shown. Find the scores. The targets are {want}, and
      each score's {blame} is its miss. Then find the {slopes} of the top two {dials}.
    ask: [z, dK_1_1, dK_1_2]
    say:
      - solved: You have taken {a convolution} forward and back by yourself.
        watched: Slide, multiply and add. Going back, add up the stops. Press {key n} for new numbers.
        of: page
    expect: {z: [22, 9], dK_1_1: 38, dK_1_2: 39}
