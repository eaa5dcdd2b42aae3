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
        MNIST is 70,000 handwritten digits, each 28×28 pixels. It is where many people write their
        first {building}, and this lesson follows the usual recipe.

        The pictures do not come with Pencil Trace. The next page offers to download them. With no
        connection, use Kaggle's file:

          tracer mnist --data train.csv
      - |
        The recipe is as plain as can be.

        - Divide each of the 784 pixels by 255.
        - Use {a room} of ten bent {clerks}, then ten more with softmax.
        - Send the whole {study pile} through, and take one step of 0.1 downhill.
        - Do that 500 times.

        There is no {practice pile}, since there are no {knobs} left to choose.

  - train:
      compare: clerks 100
    intro: |
      Each epoch here is a single step, so the curve is smooth and slow. When you come to compare
      runs, a second one starts, with 100 hidden {clerks} in place of ten.
    say:
      - |
        Tutorials report 85% for ten {clerks} and 88.2% for a hundred, on Kaggle's 42,000 rows.
        Their code has the two slips from the lesson on batches, and starts every {dial} between
        0 and 0.01, so expect your figures to differ.
      - |
        Many small steps beat a few exact ones. Press k to turn two {knobs} at once, and see how
        far five epochs go:

          batch 32, epochs 5

  - title: One digit, every pixel
    row: worst
    epoch: 100
    intro: |
      One picture, a fifth of the way through training. Each {clerk} in the first {room} makes 784
      products, and most of them are 0, as most of the page is blank. Press z to skip those, or l
      to list the largest first and see which strokes {a clerk} cares about.
    say: |
      That was one picture, once. The recipe does it for every picture in the {study pile},
      500 times over, and that is all that training is.
