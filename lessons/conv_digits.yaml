title: Filters that learn
summary: Train a small convolutional network, and look inside.
credit: >-
  Optical Recognition of Handwritten Digits, by Alpaydin and Kaynak (1998),
  as scikit-learn ships it.
words: pencil
pin: all
data: {source: digits, scale: max}
model:
  K: {shape: [8, 1, 3, 3], init: he}
  b: {shape: [8], init: 0}
  W: {shape: [10, 128]}
  c: {shape: [10], init: 0}
  picture: reshape(X, -1, 1, 8, 8)
  z: conv(picture, K, b, padding=1)
  a: relu(z)
  p: max_pool(a, 2)
  flat: reshape(p, -1, 128)
  scores: dot(flat, W) + c
  output: softmax(scores)
# Chosen on the practice pile, from 4, 6, 8 or 12 filters, padding 0 or 1, step sizes 0.01 and
# 0.03, and 20 or 40 epochs: the smallest network with the best mark there.
training: {optimizer: adam, learning_rate: 0.01, batch_size: 32, epochs: 40}

pages:
  - title: The plan
    show: gallery
    text:
      - |
        Here are our 8×8 digits again. This time the {building} will know that they are pictures.
        Eight {filters} of 3×3 slide over each, with {padding}, and draw eight maps of 8×8.
      - question: The maps go through the {bend}, and then 2×2 max {pooling}. How many numbers are left?
        number: 8 * 4 * 4
        wrong:
          4 * 4: That is one map. There are eight.
          8 * 8 * 8: That is before {pooling}.
          8 * 8 * 4: "{Pooling} halves both the rows and the columns."
      - question: |
          Ten {clerks}, one for each digit, read all of those. Every {filter} and every {clerk} has
          {a nudge}. How many numbers are learnt in all?
        count: all
        hint: Count one {filter}'s, and take that 8 times. Count one {clerk}'s, and take that 10 times.
        explain: Our first digit reader had 4,810.

  - title: Before training
    show: K as pictures
    text:
      - |
        These are the eight {filters}, K, drawn as tiny pictures: one colour for {dials} above 0, and
        another for those below. For now they are random. Nobody will tell them what to look for.
      - question: Why not start all eight as the same good edge finder?
        right: They would all draw the same map.
        wrong:
          A good {filter} gets no {blame}.: It gets {blame} for as long as the answers are wrong.
          Edges say nothing about a digit.: They say a lot. But what would the second {filter} add to the first?

  - title: Training
    train: {show: K}
    intro: |
      Now train it with Adam, 32 digits at a time, for 40 trips through the {study pile}. Watch the
      {practice pile}'s curve, and then see what has become of the {filters}. Their {nudges} are b.
      The ten {clerks} have the {dials} W and the {nudges} c.
    say:
      - question: A trained {filter} has {dials} above 0 down its left side, and below 0 down its right. Where does it score highest?
        right: Where ink has blank paper to its right.
        wrong:
          In the middle of a blot of ink.: There its two sides cancel.
          Where ink has blank paper to its left.: Then the ink lies under the {dials} that are below 0.
        explain: "{A filter} is a picture of what it looks for."
      - question: You try other {knobs}, and one does better on the {exam pile}. Which exam mark is the fair one to report?
        right: That of the {knobs} chosen before you looked.
        wrong:
          The better of the two.: Then the exam has helped you to choose, and its mark flatters you.
    expect: {train_rows: 1077, validation_rows: 360, test_rows: 360}

  - title: One digit by pencil
    row: 492
    steps: [forward, loss]
    intro: |
      Here is a badly written 9. Its trip takes thousands of lines. They are all here, and you
      could do any of them. We will stop at a few.
    tour:
      - at: z_1_1_3_4
        intro: The first {filter}, at one stop. It makes nine products, and adds its {nudge}.
      - z_1_1_3_5
      - z_1_2_3_5
      - at: z
        say: That was done at 64 stops, by each of the 8 {filters}.
      - at: a
        say: The {bend}, relu in the picture, keeps only the places where {a filter} found its pattern.
      - {at: p_1_1_2_2, every_line: true}
      - at: p
        say: Each map is now 4×4. They are reshaped into one row, called flat, for the ten {clerks} to read.
      - {at: scores_1_10, say: "In the picture, @ is that row meeting their grid of {dials}."}
      - at: output
        say: Softmax has made their scores into chances. Its chance for a 9 is {output_1_10:%}.
    ask: loss

  - title: And back
    row: 492
    steps: backward
    intro:
      - question: It gave the 9 a chance of {output_1_10}. What is the {blame} for the 9's score?
        number: output_1_10 - 1
        wrong:
          1 - output_1_10: It is the chance less the truth, so here it is below 0.
          output_1_10: That would be so for a wrong digit, whose truth is 0.
        hint: After softmax, a score's {blame} is its chance less the truth.
    tour:
      - at: dscores
        say: The 9's score is told to rise, and all the others to fall.
      - at: dp
        say:
          - question: Now back through the {pooling}. At most, how many squares of one 8×8 map get any {blame}?
            number: 4 * 4
            wrong:
              8 * 8: That would be so for average {pooling}. Who is blamed for a max?
              "1": There is a winner in every {window}, not just in every map.
      - at: dz
        say: The winners have it now, unless their gates were shut.
      - at: dK_1_1_2_2
        say:
          - question: That was the middle {dial} of the first {filter}. How many stops did its {slope} add up?
            number: 8 * 8
            wrong:
              3 * 3: That is how many {dials} the {filter} has. At how many stops was this one used?
              8 * 8 * 8: It belongs to just one of the eight {filters}.
      - at: dK
        say: |
          Training did that for every digit, forty times over. A photo reader stacks many such {rooms}.
          The first find edges, and later ones put those together into corners, eyes and faces.
