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
    show: network
    text:
      - |
        A doctor has measured a lump. Is it benign (harmless) or malignant (cancer)? The neural
        network above will guess, and then learn from the truth. You can do all its sums yourself,
        and its labels will make sense one by one. Press {key space} to go on, and {key left} to go back.
      - |
        Think of it as {a building:both} with two {rooms:both} of {clerks:both}. Numbers come in on
        the left and travel along the wires. Ours are one {patient}'s two {measurements}, size and
        texture. Both are counted from the average, so below 0 means less than usual.

  - title: Forward
    trace: forward
    intro:
      - |
        Each wire has {a dial:both}: a number that multiplies whatever comes along it. {A clerk} adds
        up its products, then a number of its own, the {nudge:both}. All are guesses for now. Small
        {dials} get dotted wires.
      - |
        Each sum is also written in letters, which you may ignore. x is {a measurement}, w {a dial}, b
        {a nudge}, and a dot means times. The small numbers only say whose it is. To hide the
        letters, press {key f}. Now follow the numbers forward, starting with {clerk} 1.
    tour:
      - {at: z1_1, every_line: true}
      - at: a1_1
        say: |
          {z1_1} is its {raw score}, or just score. Then comes the {bend:both}: it says the larger
          (max) of 0 and its score. That is its output. The tags z1_1 and a1_1 name the score (z) and
          the output (a) of {room} 1, {clerk} 1.
      - at: z1_2
        intro:
          - question: |
              Now you do {clerk} 2. Multiply each {measurement} by its {dial}, add the two products,
              and add the {nudge}. What is its score?
            number: z1_2
            hint:
              - Its {dials} are {w1_2_1} for size and {w1_2_2} for texture, and its {nudge} is {b1_2}.
              - Work out {x1} × {w1_2_1} and {x2} × {w1_2_2} first, and mind the signs.
      - at: z2_1
        say: |
          The last {clerk} reads those two, and scores {z2_1}. We want a chance, from 0 to 1, so it
          squeezes its score with the {S-curve:both}. That takes a calculator's e^x
          key. e is a fixed number, like π, and ^ is "to the power".
      - {at: a2_1, every_line: true}
    expect: {z1_1: -0.1, z1_2: -1.3, A1: [0, 0], z2_1: 0.5, a2_1: 0.622}

  - title: How wrong?
    trace: loss
    intro: |
      A lab test gives the truth, or target: {y1}, where 1 is malignant and 0 is benign. We need one
      number for how bad the guess was, the {wrongness:both}. Take the chance that was given to the
      truth, use the calculator's ln key, and flip the sign.
    tour:
      - at: loss
        say: |
          The {wrongness} is {loss}. Sure and right would be 0, and sure and wrong would be huge.
          All of learning is making this number smaller.
    expect: {loss: 0.474077}

  - title: A second patient
    examples: &second
      - inputs: [-0.5, 1.2]
        target: 1
    trace: [forward, loss]
    intro: |
      Next, please: size {x1}, texture {x2}, and the truth is {y1}. The {dials} are just as they
      were. We will take longer strides now, and you find the last {clerk}'s score. To go one line at
      a time, press {key right}.
    ask: z2_1
    tour:
      - at: loss
        say:
          - question: |
              The {wrongness} is {loss}. Let us make it smaller. Find the {dial} from {clerk} 1 to
              the last {clerk}, now {w2_1_1}. If we turn it up, which way does the {wrongness} go?
            predict: loss
            set: {w2_1_1: w2_1_1 + 1}
            wrong:
              up: That {dial} multiplies {a1_1}. Follow it to the score, the guess, and the truth.
              same: "{Clerk} 1 says {a1_1}, so that {dial} moves the last score, and the guess too."
          - question: Try it. Turn that {dial} until the {wrongness} is under 0.6.
            when: [loss >= 0.6, y1 = 1, z2_1 + (8 - w2_1_1) * a1_1 > 0.3]
            turn: w2_1_1
            goal: loss < 0.6
            between: [-2, 8]
    expect: {Z1: [0.3, 0.9], z2_1: -0.4, a2_1: 0.401, loss: 0.914}

  - title: A wiggle
    examples: *second
    digits: 5
    intro: |
      How much does that {dial} matter? Put it back at {w2_1_1}, and wiggle it up by just {wiggle}.
      It multiplies {a1_1}, so the change is tiny, and we use more digits.
    work:
      wiggle: 0.01
      score:
        value: z2_1 + wiggle * a1_1
        why: The last score, with the {dial} turned up by the wiggle.
      chance: sigmoid(score)
      before: loss
      after: {value: -ln(chance), why: "The {wrongness} of the new guess."}
      change: {value: after - before, why: "How far the {wrongness} moved."}
      ratio: {value: change / wiggle, why: "The change, for each 1 of {dial}."}
    tour:
      - at: after
        say: The {wrongness} goes from {before} to {after}.
      - at: ratio
        say: |
          The change, divided by the wiggle, is {ratio}. That is the {dial}'s {slope:both}. Below 0
          it says "turn me up", and above 0 "turn me down".
    expect: {ratio: -0.18}

  - title: Sharing the blame
    examples: *second
    trace: backward
    intro: |
      We could wiggle all six {dials} and three {nudges}, but there is a quicker way: walk backward
      from the {wrongness}. Each score has {a slope} too, which we call its {clerk}'s {blame}. (In
      letters, L is the {wrongness}, and ∂L/∂z is how fast L moves when z does. So for any pair.)
    tour:
      - at: dz2_1
        say: |
          The last {clerk}'s {blame} is simply its miss: the guess p, less the truth y. Three small
          rules take it from there. Together they are called the chain rule.
      - at: dw2_1_1
        say: |
          Rule 1: {a dial}'s {slope} is its {clerk}'s {blame}, times the number that the {dial}
          multiplied. {dw2_1_1}, with no wiggling! It is written under the {dial}, after ◂. In a tag,
          d means {slope} and w means {dial}. You do the next.
      - at: da1_1
        say: |
          {A nudge} (b) takes its {clerk}'s {blame} whole. Rule 2: to send {blame} back along a wire,
          multiply it by that wire's {dial}. So {da1_1} reaches {clerk} 1.
      - at: dz1_1
        say: |
          Rule 3: going back, the {bend} is a gate. If the score was above 0 it is open (1), and all
          the {blame} gets through. If not, it is shut (0). Now you send the {blame} back along {clerk} 2's wire.
    ask: [dw2_1_2, da1_2]
    say: |
      Rule 1 does the rest. Nine {slopes} from one walk back: that is called backpropagation. To see
      where a number came from, step back to it and press {key w}.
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
      Now the update: move every number a little, against its {slope}. We choose how little: the
      {step size:both}. Our rate is {rate}.

        new = old − {rate} × {slope}
    tour:
      - at: w1_1_1@1
        say: In a tag, @1 means "after one update". You do the next {dial}.
    ask: w1_1_2@1

  - title: Did it help?
    examples: *second
    trace: [forward, loss]
    after: 1
    intro: |
      All nine have had their update. The same {patient} comes round again, and meets the new
      {dials}. Last time the {building} said {a2_1:%} malignant.
    tour: loss@1
    say:
      - when: loss@1 < loss
        text: |
          The {wrongness} fell from {loss} to {loss@1}. The {building} has learnt something. Forward,
          {wrongness}, backward, update, and again: that is all that training is. Press {key r} to
          run more updates.
      - when: [loss@1 = loss, rate > 0, loss < 0.01]
        text: |
          The {wrongness} is down to {loss}. So little is left to learn that one more update does
          not show in these digits.
      - when: [loss@1 = loss, rate > 0, loss >= 0.01]
        text: |
          The {wrongness} is still {loss}: the update was too small to show in these digits.
          Press {key e} and try a larger {step size}.
      - when: [loss@1 = loss, rate <= 0]
        text: |
          The {wrongness} is still {loss}: no better. A step of 0 goes nowhere. Press {key e} and
          try another {step size}.
      - when: loss@1 > loss
        text: |
          The {wrongness} went from {loss} to {loss@1}: worse. {A slope} only holds nearby, so a
          long step can overshoot. Press {key e} and try another {step size}.
    expect: {loss@1: 0.153}

  - title: Shut gates
    trace: backward
    intro: We never went back for our first {patient}. Here are those numbers again, with the old {dials}.
    tour:
      - at: dz2_1
        say:
          - when: &shut [z1_1 <= 0, z1_2 <= 0]
            question: The last {clerk}'s {blame} is {dz2_1}. Which numbers get {a slope} that is not 0?
            right: Only the last {clerk}'s {nudge}.
            wrong:
              All nine.: Look at the scores in {room} 1. Are those gates open?
              The last {clerk}'s two {dials} and its {nudge}.: Use rule 1. What did those two {dials} multiply?
            otherwise: The last {clerk}'s {blame} is {dz2_1}.
    say:
      - when: *shut
        text: |
          Eight of the nine {slopes} are 0. Both gates are shut, and the last two {dials} had only 0
          to multiply. Just the last {nudge} learns from this {patient}: its {slope} is {db2_1}.
        otherwise: |
          A gate in {room} 1 is open, so {blame} got back through it. {A clerk} whose gate is shut
          learns nothing from this {patient}.
    expect: {db2_1: -0.378, dW2: [0, 0], dW1: [[0, 0], [0, 0]], dB1: [0, 0]}

  - title: Why that curve?
    algebra: {derive: odds}
    intro: |
      That is the whole loop. Two things are left for the curious. To skip either, press {key ]}.

      First, where does the {S-curve} come from? From betting. A chance p of 0.75 is three wins to
      one loss. Those are the odds: p divided by 1 − p, which is 3.

      We let the score z set the odds, and work back to p. Below, e^−z is the same as 1 ÷ e^z, and a
      dot means times. A ✓ means that sympy, an algebra program, has checked the line.

  - title: The proof
    examples: *second
    algebra: gradients
    intro: |
      Second, should you trust the three rules? Here are the second {patient}'s nine {slopes}, found
      in three separate ways: by sympy's algebra, by the rules (the "engine"), and by wiggling.

  - title: Your turn
    layers:
      - activation: relu
        weights: [[0.1, 0.2, 0.1], [-0.1, 0.0, 0.2]]
        biases: [0.5, 0]
    examples:
      - inputs: [1, 2, 3]
    text:
      - question: |
          Last, you be the teacher. A new {clerk} reads {X}. Its {dials} are {w1_1_1}, {w1_1_2} and
          {w1_1_3}, and its {nudge} is {b1_1}. A friend works out its score. Which is the first line
          that goes wrong?
        wrong_line: z1_1
        slip: forgot_bias
      - solved: |
          You worked every question yourself: forward, back, and an update. That is how a neural
          network answers and learns, and large ones mostly do more of the same. The next lessons
          take each piece slowly.
        partly: |
          Some of that was your own work. That is how a neural network answers and learns, and large
          ones mostly do more of the same. The next lessons take each piece slowly.
        watched: |
          You have watched a neural network answer and learn. It sticks far better with a pencil.
          Press {key n} to try it with new numbers. The next lessons take each piece slowly.
    expect: {z1_1: 1.3, z1_2: 0.5}
