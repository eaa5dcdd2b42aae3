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
  - title: Some digits
    show: gallery
    text:
      - |
        Lay an 8×8 grid over a handwritten digit, and count the ink in each square, or pixel, from 0
        to 16. Here are some, with their true answers.

        Read the squares off row by row, and a picture is 64 {measurements}. They already share one
        ruler, so we only divide by 16. The {building} is never told which squares are neighbours.
      - question: The answer is one of ten digits. Which exit suits that?
        right: Ten {clerks}, with softmax.
        wrong:
          One plain {clerk}, to say the number.: Then halfway between a 1 and a 7 would be a 4.
          One {clerk}, with the {S-curve}.: That answers yes or no. We have ten classes.

  - title: Before any training
    row: 1
    epoch: 0
    steps: [forward, loss]
    intro: |
      One digit, through {dials} that are still random. It takes thousands of lines, so we stop at
      only a few. To wander off, press {key right} or {key down}.
    tour:
      - {at: x64, say: "Every square has been divided by 16."}
      - at: z1_1
        say: |
          One {clerk} has multiplied each square by {a dial}, and added up. A blank square gives 0,
          so only the ink counts. Beside the digit are its {dials}, each drawn on its own square.
      - {at: A1, say: "All 64 hidden {clerks} have done the same. The last ten now read them, {clerk} 1 for the digit 0, and so on."}
      - at: loss
        intro:
          - |
            Softmax first subtracted the largest score from all ten. That changes no share, and keeps e^z small.
          - question: |
              The ten chances are much alike. If each were exactly one in ten, what would the
              {wrongness} be?
            number: -ln(0.1)
            wrong:
              "1": That is the log key. Use ln.
              "0.9": That is the size of the miss. The {wrongness} is −ln of the chance given to the truth.
              "0.1": That is the chance. Take its ln, and flip the sign.
    say: Ours is {loss}. It knows nothing yet.

  - train: {show: W1}
    intro: |
      Now train it. The curves start at about the {wrongness} of a blind guess.

      Each hidden {clerk} has {a dial} for every square, so its {dials} make a picture too. You will
      see those change as it learns.
    say:
      - Look at the worst rows before you blame the {building}. Could you read them?
      - question: With only two hidden {clerks} in place of 64, what would happen?
        right: Both piles would do worse.
        wrong:
          It would learn the {study pile} by heart.: That takes many {dials}. Here every picture is squeezed into two numbers.
          Nothing, given a few more epochs.: Every picture is squeezed into two numbers, however long it trains.
        explain: To see how few are enough, press {key k} and type {clerks} 16, then 4, then 2.
    expect: {train_rows: 1077, validation_rows: 360, test_rows: 360}

  - title: The hardest digit
    row: worst
    intro: Now the trained {building}, on the digit in the {practice pile} that fools it most.
    tour:
      - {at: z1_1, say: "This {clerk}'s {dials} now like ink in some places, and dislike it in others."}
      - loss
      - at: dZ2
        say: |
          The {blame} begins as p − y: below 0 for the right digit's {clerk}, and above 0 for the
          rest.
      - at: dZ1
        say:
          - question: The top left square is blank. What {slope} do its {dials} get?
            when: x1 = 0
            right: All of them get 0.
            wrong:
              Each gets its {clerk}'s {blame}.: That is the rule for {a nudge}. What did these {dials} multiply?
              It depends on which gates are open.: Open or shut, rule 1 multiplies by what came in.
      - dw1_1_1
    say: Only the {dials} on inked squares learn. A blank square had no say in the mistake.
