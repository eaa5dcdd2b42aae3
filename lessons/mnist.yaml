title: MNIST from scratch
summary: 784 pixels, ten hidden units and plain downhill steps.
credit: The MNIST digits, by LeCun, Cortes and Burges (1998), as OpenML serves them.
words: pencil
data: {source: mnist, split: [0.7, 0, 0.3], scale: max}
layers:
  - {units: 10, activation: relu}
  - {units: 10, activation: softmax}
# A much-copied recipe, taken as it stands: nothing here was tuned.
training: {learning_rate: 0.1, batch_size: all, epochs: 500}

pages:
  - title: The classic
    text:
      - |
        MNIST is a famous set of 70,000 handwritten digits, each 28×28 pixels. It is where many people
        write their first {building}, and this lesson follows the usual recipe.

        The pictures do not come with Pencil Trace. The next page offers to download them. With no
        connection, use the file from the website Kaggle:

          tracer mnist --data train.csv
      - |
        The recipe is as plain as can be.

        - Divide each of the 784 pixels by 255, the most ink there can be.
        - Use {a room} of ten bent {clerks}, then ten more with softmax.
        - Send the whole {study pile} through, and take one step of 0.1 downhill.
        - Do that 500 times.

        There is no {practice pile}, since there are no {knobs} left to choose.
      - question: How many {dials} and {nudges} is that?
        number: 784 * 10 + 10 + 10 * 10 + 10
        wrong:
          784 * 10 + 10 * 10: Those are the {dials}. Each of the twenty {clerks} has {a nudge} too.
          784 * 10 + 10: That is {room} 1. Each {clerk} of {room} 2 has ten {dials} and {a nudge}.
          784 * 10: Those are the {dials} of {room} 1. Add its {nudges}, and then {room} 2.
        hint: Each {clerk} has {a dial} for everything that comes in, and one {nudge}.

  - train:
      compare: clerks 100
    intro:
      - question: One batch is the whole pile. How many updates does one epoch make?
        right: Just one.
        wrong:
          One for each picture.: An update comes after each batch, and follows its mean pull.
          "500": That is the number of epochs.
      - |
        So the curve is smooth and slow. When you come to compare runs, a second one starts, with 100
        hidden {clerks} in place of ten.
    say:
      - |
        Tutorials report 85% for ten {clerks} and 88.2% for a hundred, on Kaggle's 42,000 rows.
        Their code has the two slips from the lesson on batches, and starts every {dial} between
        0 and 0.01, so expect your figures to differ.
      - |
        Many small steps beat a few exact ones. Press {key k} and type batch 32, epochs 5 to see how
        far five epochs can go.

  - title: Every pixel
    row: worst
    epoch: 100
    intro: |
      One picture, a fifth of the way through training. We stop at only a few of its lines. To wander
      off, press {key right} or {key down}.
    tour:
      - at: z1_1
        say: |
          That score took 784 products, and most were 0, as most of the page is blank. Press {key l}
          to list the largest first, and see which strokes this {clerk} cares about.
      - A1
      - A2
      - loss
      - {at: dZ2, say: "Each of the ten gets p − y."}
      - {at: da1_1, say: "Each hidden {clerk} adds up ten paths."}
      - dW1
    say: |
      That was one picture, once. The recipe does it for every picture in the {study pile},
      500 times over, and that is all that training is.
