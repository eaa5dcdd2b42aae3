title: Handwritten digits
summary: Teach a network to read small handwritten digits.
credit: >-
  Optical Recognition of Handwritten Digits, by Alpaydin and Kaynak (1998),
  as scikit-learn ships it.
words: pencil
data: {source: digits, scale: max}
layers:
  - {units: 64, activation: relu}
  - {units: 10, activation: softmax}
# Chosen on the practice pile, from 32 or 64 units, 0.003 or 0.01, and dropout 0 or 0.2.
training: {optimizer: adam, learning_rate: 0.01, batch_size: 32, epochs: 40}

pages:
  - title: A picture is a row of numbers
    text:
      - |
        Lay an 8×8 grid over a handwritten digit and count the ink in each square, from 0 to 16.
        Read the squares off row by row, and the picture is 64 {measurements}.

        The {building} is never told that they made a picture, or which squares are neighbours.
      - |
        All 64 already share one ruler, so we only divide by 16.

        There are ten possible answers, so the last {room} has ten {clerks}. Softmax turns their
        scores into ten chances that add up to 1, and the largest is the verdict.

  - train:
    intro: |
      A blind guess is right one time in ten, for {a wrongness} of ln 10, about 2.3. That is
      roughly where the curves start.
    say: |
      Look at the worst rows before you blame the {building}. Could you read them?

      How few {clerks} are enough? Press k and type {clerks} 16. Then try 4, and 2.
    expect: {train_rows: 1077, validation_rows: 360, test_rows: 360}

  - title: Before any training
    row: 1
    epoch: 0
    steps: [forward, loss]
    intro: |
      One digit, through {dials} that are still random. Each square lights up as it is multiplied.
      A blank square multiplies by 0, so only the ink counts.

      There are thousands of lines. Press z to fold the zeros away, ↓ to do a whole {clerk}, or End
      to go to the finish.
    say: The ten chances are much alike, and the {wrongness} is {loss}. It knows nothing yet.

  - title: The hardest digit
    row: worst
    intro: |
      Now the trained {building}, on the digit in the {practice pile} that fools it most.
    say: |
      The {blame} began as chance less truth: negative for the right digit's {clerk}, positive for
      the rest. In the first {room}, only the {dials} on inked squares get {a slope}. A blank square
      had no say in the mistake.
