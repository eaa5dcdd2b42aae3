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
  - title: From the toy to the clinic
    text:
      - |
        The toy had two {measurements} and nine numbers to set. Here is the real thing: 569 lumps,
        each sampled with a needle, measured in 30 ways, and later found to be benign or malignant.

        The {building} has grown to match: {a room} of 16 {clerks}, {a room} of 8, and one final
        {clerk} with the {S-curve}. The arithmetic is the same: multiply, add and bend.
      - |
        Nobody can set 641 numbers by hand. They start small and random, and then:

        - 32 {patients} from the {study pile} go forward;
        - the {blame} comes back;
        - every {dial} takes one small step downhill.

        Then the next 32. One trip through the whole pile is an epoch.
      - |
        Two habits help it along.

        - Adam gives each {dial} its own stride, from the {slopes} that it has lately seen.
        - For each {patient}, a random fifth of the {clerks} in the first two {rooms} sit out, so
          that none comes to lean on another. This is called {coffee break:both}.

        You will see both done by pencil.

  - train:
    intro: |
      Watch two curves. The {study pile}'s says how well the {building} is learning its homework.
      The {practice pile}'s says whether that is any use on {patients} it has not learnt from.
    say:
      - |
        Deeper is not always better. On these {measurements} a single {room} is very hard to beat, and
        on an exam of 114, one {patient} is nearly a whole point. A gap of a point or two is luck.
      - |
        Press k to try these, and judge them by the {practice pile}:

        - epochs 200: which curve turns back up?
        - step 1: count the dead {clerks}.
        - dropout 0: is the homework learnt sooner? Does that help?
    expect: {train_rows: 341, validation_rows: 114, test_rows: 114, test_baseline: 0.982}

  - title: The worst mistake
    row: worst
    intro: |
      Training did thousands of passes too quickly to see. Here is one of them, slowed down: the
      {patient} in the {practice pile} that the {building} gets most wrong.

      It is long. Press ↓ to do a whole {clerk} at once, or s for longer strides, and stop wherever
      you are curious.
    say: |
      The {wrongness} was {loss}, and the final {clerk}'s {blame} {dz3_1}. Every {slope} in the
      {building} is that one number, multiplied along the wires and through the open gates.

  - title: Taking a break
    row: worst
    epoch: 10
    steps: forward
    dropout: true
    intro: |
      Back to the middle of training, with {coffee break} switched on. After its bend, each hidden
      {clerk} is multiplied by a random 1 or 0. Those that stay are divided by 0.8, so that the next
      {room} hears about as much as usual.

      To go straight there, press g and type h1_1.
    say: Outside training nobody is silenced, and nothing needs making up.

  - title: One step of Adam
    row: worst
    epoch: 10
    steps: update
    intro: |
      Plain descent steps by the {slope} itself. Adam keeps two running averages for every {dial}:
      of its {slope}, and of its {slope} squared. It steps by the first over the root of the second.

      The averages here are the real ones, as ten epochs left them. Follow one {dial}, then press
      End.
    say: |
      The size of the {slopes} cancels in that division. So {a dial} whose {slopes} are faint but
      steady moves as briskly as any, and one whose {slopes} keep changing sign hardly moves.
