title: Two paths, one blame
summary: A number that is used twice is blamed twice.
words: pencil
input_names: [dose]
output_names: [pain, sleep]
layers:
  - activation: relu
    weights: [[0.25]]
    biases: [0.5]
  - weights: [[2], [3]]
    biases: [1, -2]
examples:
  - {inputs: [4], target: [2.8, 3]}
loss: half_squared_error
pin: all
expect:
  A2: [4, 2.5]
  loss: 0.845
  da1_1: 0.9

pages:
  - title: Two answers
    trace: [forward, loss]
    intro: |
      A medicine changes both pain and sleep, so this {building} gives two answers. They are amounts,
      so the last two {clerks} are plain. Both listen to the same {clerk} in {room} 1.
    tour:
      - A1
      - at: A2
        say: |
          The targets are {y1} and {y2}. To mark both at once, square each miss, add the squares,
          and halve the total. The half is only for tidiness, as you will see.
    ask: loss

  - title: Blame for a miss
    digits: 5
    intro: |
      Going back starts from the answers. Pain's miss is {miss}, and its part of the {wrongness} is
      half the square of that. To find its {blame}, wiggle the answer, and divide the change by the wiggle.
    work:
      miss: a2_1 - y1
      wiggle: 0.01
      before: {value: miss^2 / 2, why: Half the square of the miss.}
      after: {value: (miss + wiggle)^2 / 2, why: "The same, with the answer a wiggle higher."}
      ratio:
        value: (after - before) / wiggle
        title: the {blame}
        why: Find the change, after less before. Then divide it by the wiggle.
    tour: [before, after]
    ask: ratio
    say: |
      That is the miss itself, but for the size of our wiggle. With this mark, an answer's {blame} is
      just its miss. Without the half, it would be twice the miss.
    expect: {ratio: 1.205}

  - title: A tug of war
    show: outputs
    text:
      - question: |
          Pain is too high, and sleep too low. Suppose that the {clerk} in {room} 1 says a little more
          than {a1_1}. Which way does sleep's part of the {wrongness} go?
        predict: (a2_2 - y2)^2 / 2
        set: {b1_1: b1_1 + 0.01}
        wrong:
          up: Sleep's answer rises from {a2_2}. Is that towards its target, {y2}, or away?
          same: Sleep listens to that {clerk}, through {a dial} of {w2_2_1}.
      - |
        But pain's answer rises too, and it was too high already. One path wants that {clerk} to say
        more, and the other wants it to say less. Who wins? Let us measure.

  - title: Wiggle both
    digits: 6
    intro: |
      Wiggle what that {clerk} says by {wiggle}, and see what the {wrongness} does. We follow one wire
      at a time, and then both.
    work:
      wiggle: 0.001
      pain:
        value: ((a2_1 + w2_1_1 * wiggle - y1)^2 / 2 - (a2_1 - y1)^2 / 2) / wiggle
        title: by pain
        why: Wiggle what the {clerk} says, and follow only the wire to pain.
      sleep:
        value: ((a2_2 + w2_2_1 * wiggle - y2)^2 / 2 - (a2_2 - y2)^2 / 2) / wiggle
        title: by sleep
        why: The same wiggle, along only the wire to sleep.
      both:
        value: >-
          (((a2_1 + w2_1_1 * wiggle - y1)^2 + (a2_2 + w2_2_1 * wiggle - y2)^2) / 2 - loss) / wiggle
        title: by both
        why: A real wiggle goes down both wires at once.
    tour:
      - {at: pain, say: "Along pain's wire alone, the {slope} is {pain}."}
      - {at: sleep, say: "Along sleep's wire alone, it is {sleep}."}
      - at: both
        say:
          - question: But a real wiggle goes down both wires, and that gives {both}. What is the rule?
            right: Add the paths.
            wrong:
              Multiply the paths.: We multiply along one path. Try it on {pain} and {sleep}, and compare.
              Take the larger path.: That would give {pain}. The other path pulls back a little.
              Take their mean.: That would give only half of {both}.
            explain: Multiply along each path, and add across the paths.
    expect: {pain: 2.40, sleep: -1.50, both: 0.91}

  - title: The walk back
    trace: backward
    intro: |
      So rule 2 has a second half. {Blame} goes back along every wire, times that wire's {dial}.
      Where several wires lead back to one {clerk}, it adds up what they bring.
    tour:
      - dZ2
      - {at: da1_1, every_line: true}
      - at: dz1_1
        say: |
          The paths are added first, and the total then meets the gate. To see every path from
          {a dial} to the {wrongness}, press {key c}.
    ask: dw1_1_1
    expect: {dZ2: [1.2, -0.5], dw1_1_1: 3.6}

  - title: Spot the slip
    examples: [{inputs: [8], target: [6.5, 4.8]}]
    text:
      - question: |
          For another {patient}, the two last {clerks} have the {blames} {dz2_1} and {dz2_2}. Their
          {dials} are still {w2_1_1} and {w2_2_1}. A friend sends the {blame} back to {room} 1,
          where the score was {z1_1}. Which is the first line that goes wrong?
        wrong_line: [da1_1, dz1_1]
        slip: one_path

  - title: Your turn
    intro: |
      {A clerk} feeds three others. Here are their {blames}, and the {dials} on the three wires. How
      much {blame} comes back to it?
    work:
      arriving: {value: [0.4, -1.5, 0.7], title: "{blames}", vary: true}
      wires: {value: [3, 2, -4], title: "{dials}", vary: true}
      answer:
        value: dot(arriving, wires)
        title: its {blame}
        why: Multiply each {blame} by the {dial} on its wire, and add the three.
        slips:
          total(arriving): Each {blame} must first be multiplied by the {dial} on its wire.
          dot(arriving, wires) / 3: Add the paths, and stop there. It is a total, and not a mean.
    ask: answer
    say:
      - solved: |
          You have summed over paths. Did you notice that it was a handshake? Going back is a matrix
          multiplication, just as going forward is.
        watched: |
          That sum is a handshake. Going back is a matrix multiplication, just as going forward is.
          Press {key n} for another to try.
    expect: {answer: -4.6}
