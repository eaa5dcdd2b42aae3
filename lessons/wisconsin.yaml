title: Real patients
summary: Train on 569 real biopsies, then trace one by pencil.
credit: >-
  Breast Cancer Wisconsin (Diagnostic) data, by Wolberg, Street and Mangasarian (1995),
  as scikit-learn ships it.
words: pencil
classes: [benign, malignant]
data: {source: breast_cancer}
layers:
  - {units: 16, activation: relu, dropout: 0.2}
  - {units: 8, activation: relu, dropout: 0.2}
  - {units: 1, activation: sigmoid}
# Chosen on the practice pile, from step sizes 0.001, 0.003 and 0.01 and up to 100 epochs.
training: {optimizer: adam, learning_rate: 0.001, batch_size: 32, epochs: 30}

pages:
  - title: To the clinic
    text:
      - |
        Our first {building} had two {measurements} and nine numbers to set. Here is the real thing:
        569 lumps, each measured in 30 ways, and later found to be benign or malignant.

        The {building} has grown to match: {a room} of 16 {clerks}, {a room} of 8, and one last
        {clerk} with the {S-curve}. {Rooms} before the last are called hidden. The arithmetic is the
        same as ever.
      - question: Count the {dials} and {nudges} in all three {rooms}. How many numbers are there to set?
        count: all
        hint:
          - Each {clerk} has {a dial} for everything that comes in, and one {nudge}.
          - "{Room} 1 has 16 × 30 + 16. {Room} 2 has 16 numbers coming in."
      - |
        Nobody can set so many by hand. They start small and random. Then a batch of 32 {patients}
        from the {study pile} goes forward, the {blame} comes back, and every number takes one small
        step downhill.

        Then the next 32. One trip through the whole pile is called an epoch.
      - |
        Two habits help it along. You will see both done by pencil.

        - Adam is a rule for the update. It gives each {dial} its own stride, from the {slopes} that
          it has lately had.
        - For each {patient}, a random fifth of the hidden {clerks} sit out, so that none comes to
          lean on another. This is called {coffee break:both}.

  - train:
    intro: |
      Watch two curves. The {study pile}'s says how well the {building} is learning its homework.
      The {practice pile}'s says whether that is any use on {patients} it has not learnt from.

      Below, a row is {a patient}, a feature is {a measurement}, and the label is the truth. A run is
      one whole training, and 30-16-8-1 counts the {measurements}, then each {room}'s {clerks}.

      To compare, we also train "one {room}": a last {clerk} alone. Leave the exam sealed until you
      have finished turning {knobs}. To trace a row is to follow its sums, line by line.
    say:
      - question: Suppose that we train for 200 epochs, and not 30. Which curve will turn back up?
        right: The {practice pile}'s.
        wrong:
          The {study pile}'s.: Every step is aimed at lowering that one. Which pile gets no such help?
          Neither.: With time, it starts to learn its homework by heart. Does that help on new {patients}?
        explain: That is overfitting. To watch it, press {key k} and type epochs 200.
      - |
        More {rooms} are not always better. On these {measurements} a single {room} is very hard to beat,
        and on an exam of 114, one {patient} is nearly a whole point.

        Press {key k} and type step 1, for {a step size} of 1, to see {clerks} die. Or try dropout 0.
    expect: {train_rows: 341, validation_rows: 114, test_rows: 114, test_baseline: 0.982}

  - title: The worst mistake
    row: worst
    intro: |
      Training did thousands of passes too quickly to see. Here is a slow one, for the {patient} in the
      {practice pile} that the {building} gets most wrong. We stop at a few places. To wander off,
      press {key right} or {key down}, and {key space} takes up the tour again.
    tour:
      - {at: x1, every_line: true}
      - {at: x30, say: "All 30 {measurements} are now on one ruler. Their names are the lab's, and you need not know them."}
      - {at: z1_1, say: "One score: 30 products, added up, and {a nudge}."}
      - {at: A1, say: "All 16 have done the same. Those that say 0 have shut their gates."}
      - A2
      - z3_1
      - loss
      - {at: da2_1, say: "Rule 2 takes that {blame} back along a wire."}
      - {at: da1_1, say: "{A clerk} in {room} 1 fed eight others, so it adds up eight paths."}
      - {at: dw1_1_1, say: "And rule 1 gives the {slope} of the very first {dial}."}
    ask: dz3_1
    say: |
      Every {slope} in the {building} is that one miss, {dz3_1}, multiplied along the wires and
      through the open gates.

  - title: Taking a break
    row: worst
    epoch: 10
    steps: forward
    dropout: true
    intro:
      - |
        Back to the middle of training, with {coffee break} switched on. After its {bend}, each hidden
        {clerk} is multiplied by a random 1 or 0, called its mask. What it sends on is h.
      - question: A fifth sit out, and the rest are then divided by 0.8. Why?
        right: So that the next {room} hears about as much as usual.
        wrong:
          To make them quieter too.: Dividing by 0.8 makes a number larger.
          To turn them into chances.: They can still be well above 1. What has the next {room} lost?
    tour:
      - {at: h1_1, every_line: true}
      - {at: h1_4, every_line: true}
    say: Outside training nobody is silenced, and nothing needs making up.

  - title: One step of Adam
    row: worst
    epoch: 10
    steps: update
    intro: |
      A plain update steps by the {slope} itself. Adam keeps two running averages for every {dial}:
      m, of its {slope}, and v, of its {slope} squared. Each is mostly its old self, with a little of
      the newest mixed in.

      It steps by m over the square root of v. Both began at 0, which holds them down at first. So
      each is divided by a number, c₁ or c₂, that starts small and grows to 1.

      We pick up after ten epochs. c₁ is 1 − 0.9^t and c₂ is 1 − 0.999^t, where t counts the
      updates. 1e−8 is short for 0.00000001.
    tour:
      - {at: mw1_1_1@1, every_line: true}
      - {at: vw1_1_1@1, every_line: true}
      - {at: w1_1_1@1, every_line: true}
    say:
      - question: Suppose that {a dial}'s {slopes} had all been ten times as large. What would Adam's step be?
        right: About the same.
        wrong:
          Ten times as long.: m grows ten times, but so does the root of v, and one is divided by the other.
          A tenth as long.: The root of v grows ten times, but so does m, which is on top.
        explain: So faint but steady {slopes} move {a dial} as briskly as any.
