title: One patient, start to finish
summary: The whole idea on nine numbers. Start here.
credit: The pencil words and the toy figures follow chapter 7 of Rahul's ML Blog.
remarks: false
words: pencil
input_names: [size, texture]
classes: [benign, malignant]
layers:
  - activation: relu
    weights: [[2.0, 1.0], [-1.0, 0.5]]
    biases: [0.1, -0.2]
  - activation: sigmoid
    weights: [[3.0, -2.0]]
    biases: [0.5]
examples:
  - inputs: [0.5, -1.2]
    target: 1
training:
  learning_rate: 0.1
expect:
  a2_1: 0.622
  loss: 0.475

pages:
  - title: The story
    text: |
      A doctor has 569 old cases. For each she has measurements of a lump, and
      the biopsy's answer: benign (0) or malignant (1). Now someone new walks
      in. Can the old cases make a call on this one?

      We will build a machine that tries. Think of a {building:both} with two
      {rooms:both} of {clerks:both}. Each {clerk} can multiply, add, and hand
      one number on. Nobody in there knows any medicine.

      To fit on paper we keep two {measurements}, size and texture, each counted
      from the average: 0 is ordinary, and below 0 is less than usual.

      Press space, and one small sum is written down. ← takes it back.

  - title: Forward
    trace: forward
    intro:
      - |
        Here is our {patient}: size {x1}, texture {x2}.

        Each {clerk} has a {dial:both} for every number that comes in, and
        multiplies the two. It adds up the products, then adds a number of its
        own, the {nudge:both}.

        For now these are only guesses.

        Results get short names: z1_2 is the score in {room} 1 of {clerk} 2, and
        a1_2 is what it hands on.
    expect: {z1_1: -0.1, z1_2: -1.3, A1: [0, 0], z2_1: 0.5, a2_1: 0.622}

  - title: How wrong?
    trace: loss
    intro: |
      The {building} said {a2_1:%} malignant. The biopsy said {y1}, where 1 is
      malignant and 0 is benign.

      To do better we need one number for how bad that was: the
      {wrongness:both}. It is 0 for being sure and right, and huge for being
      sure and wrong.
    say: |
      The {wrongness} is {loss}. All of learning is making this number smaller.

      A calculator gives every line here from the digits shown. With nothing
      rounded on the way it would be {loss:exact}: press x to see such values.
    expect: {loss: 0.474077}

  - title: Why that curve?
    algebra: {derive: odds}
    intro: |
      One part of that looked like magic: the {S-curve} that turned the score
      {z2_1} into the chance {a2_1}. It comes from betting.

      A chance p of 0.75 is three wins to one loss: odds of 3. Odds can be any
      positive number, so they are easier to reach from a score z.
    say: |
      Those are the four lines that you saw: flip the sign, raise e to it, add
      1, divide. Now for the learning.

  - title: Backward
    trace: backward
    intro:
      - |
        There are nine numbers that we may change: six {dials} and three
        {nudges}. Which way should each one go?

        We ask of each: if it rose a little, how fast would the {wrongness}
        rise? The answer is its {slope:both}.
      - |
        To find all nine, start at the {wrongness} and walk back. Each {clerk}
        takes its share of the {blame}, and passes it back along the wires that
        fed it.

        The last {clerk}'s share is simply its miss. An earlier {clerk} has a
        gate, which is open only if it spoke: if its score was above 0.

        In the picture, ∂ marks the {blame}.
    say:
      - when: [z1_1 <= 0, z1_2 <= 0]
        text: |
          Eight of the nine {slopes} are 0. Both {clerks} in {room} 1 were
          silent. Their gates are shut, so nothing gets back through them, and
          the last two {dials} had only 0 to multiply.

          Only the final {nudge} can learn from this {patient}. Its {slope} is
          {db2_1}. To see more, we need someone who opens the gates.
        otherwise: |
          At least one gate in {room} 1 is open, so {blame} got back through it.
          The final {nudge}'s {slope} is {db2_1}.

          Let us try someone else.
    expect: {db2_1: -0.378, dW2: [0, 0], dW1: [[0, 0], [0, 0]], dB1: [0, 0]}

  - title: A second patient
    examples: &second
      - inputs: [-0.5, 1.2]
        target: 1
    trace: [forward, loss]
    intro: |
      Next, please: size {x1}, texture {x2}, and the biopsy said {y1}.

      The {dials} are just as they were. See if you can say each line before it
      appears.
    say:
      - when: [z1_1 > 0, z1_2 > 0]
        text: |
          This time both {clerks} spoke, so both gates are open. The {wrongness}
          is {loss}, and everyone had a hand in it.
        otherwise: |
          The {wrongness} is {loss}. With these numbers a gate is shut, so some
          {slopes} will be 0.
    expect: {Z1: [0.3, 0.9], z2_1: -0.4, a2_1: 0.401, loss: 0.914}

  - title: Sharing the blame
    examples: *second
    trace: backward
    intro: |
      Back we go, with three small rules.

      - {A dial}'s {slope} is its {clerk}'s {blame}, times the number that the
        {dial} multiplied.
      - Going back along a wire, multiply by that wire's {dial}.
      - An open gate lets it all through. A shut one lets nothing through.
    say:
      - when: [z1_1 > 0, z1_2 > 0, abs(x1 * x2 * w2_1_1 * w2_1_2 * dz2_1) > 0]
        text: |
          Nine {slopes}, and none is 0. That walk is called backpropagation.

          A negative {slope} says "turn me up", and a positive one says "turn me
          down". To see where a number came from, step back to it and press w.
        otherwise: |
          That walk is called backpropagation.

          A negative {slope} says "turn me up", a positive one "turn me down",
          and 0 says "I made no difference".
    expect:
      loss: 0.913015
      dW2: [-0.180, -0.539]
      db2_1: -0.599
      dW1: [[0.899, -2.156], [-0.599, 1.438]]
      dB1: [-1.797, 1.198]

  - title: The update
    examples: *second
    trace: update
    intro: |
      Now turn every {dial} and {nudge} a little, against its {slope}.

      How little is our choice: the {step size:both}, here {rate}.

        new = old − {rate} × {slope}

  - title: Did it help?
    examples: *second
    trace: [forward, loss]
    after: 1
    intro: |
      The same {patient} comes round again, and meets the new {dials}. Last time
      the {building} said {a2_1:%} malignant.
    say:
      - when: loss@1 < loss
        text: |
          The {wrongness} fell from {loss} to {loss@1}. The {building} has
          learnt something.

          Forward, {wrongness}, backward, update, and again: that is all that
          training is. Press r to run more updates.
      - when: [loss@1 = loss, rate > 0, loss < 0.01]
        text: |
          The {wrongness} is down to {loss}. So little is left to learn that one
          more update does not show in these digits.
      - when: [loss@1 = loss, rate > 0, loss >= 0.01]
        text: |
          The {wrongness} is still {loss}: the update was too small to show in
          these digits. Press e and try a larger {step size}.
      - when: [loss@1 = loss, rate <= 0]
        text: |
          The {wrongness} is still {loss}: no better. A step of 0 goes nowhere.
          Press e and try another {step size}.
      - when: loss@1 > loss
        text: |
          The {wrongness} went from {loss} to {loss@1}: worse. {A slope} only
          holds nearby, so a long step can overshoot. Press e and try another
          {step size}.
    expect: {loss@1: 0.153}

  - title: One chain
    examples: *second
    algebra: {chain: w1_1_1}
    intro: |
      Should you trust those three rules? Follow the very first {dial}. It
      moves a score, which moves an output, and so on to the {wrongness}.

      Each link has a rate of its own, and rates in a chain multiply. ∂a/∂b only
      means "how fast a moves when b does".

      If symbols are not for you today, press ] to turn the page. A later lesson
      takes this slowly.

  - title: The proof
    examples: *second
    algebra: gradients
    intro: |
      Now all nine, found in three separate ways: by our walk back; by sympy, an
      algebra program that is told only the forward sums; and by moving each
      number a hair and watching the {wrongness}.

  - title: Your turn
    layers:
      - activation: relu
        weights: [[0.1, 0.2, 0.1], [-0.1, 0.0, 0.2]]
        biases: [0.5, 0]
    examples:
      - inputs: [1, 2, 3]
    trace: forward
    intro: |
      Take a pencil. Here are three {measurements}, {X}, and two new {clerks}.

      Work out each {raw score:both}: multiply, add up, add the {nudge}.

      Press space to be asked. Then type your answer, or press h for a hint, or
      space to be shown.
    ask: [z1_1, z1_2]
    say: |
      You have now seen how a neural network answers, and how it learns. Large
      ones mostly do more of the same.

      The lessons that follow take each piece slowly, and ask why it has to be
      there.
    expect: {z1_1: 1.3, z1_2: 0.5}
