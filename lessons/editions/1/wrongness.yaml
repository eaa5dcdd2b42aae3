title: How wrong is wrong?
summary: Why a confident mistake should cost so much.
words: pencil
classes: [benign, malignant]
layers:
  - activation: sigmoid
    weights: [[1]]
    biases: [0]
examples:
  - {inputs: [2], target: 1}
  - {inputs: [-1], target: 0}
  - {inputs: [-2], target: 1}
expect:
  loss: 0.856

pages:
  - title: Marking a guess
    text: |
      A lump was malignant: the answer is 1. Two machines had a guess.

      The first said 0.4: "I lean to benign, but do check." The second said
      0.001: "Certainly benign. Go home."

      Both were wrong, but the second was far worse. A machine learns only from
      the mark that we give it, its {wrongness:both}. So the mark had better say
      so.

  - title: Square the miss
    intro: The usual way to mark a number is to take the miss, and square it.
    work:
      guess: [0.4, 0.001]
      mark:
        value: (1 - guess)^2
        why: The answer was 1. Take the guess from it, and square what is left.
    say: |
      {mark_1} for "do check", and {mark_2} for "go home". Not even three times
      as bad. This mark can never pass 1, however reckless the guess.
    expect: {mark: [0.36, 0.998]}

  - title: A better mark
    intro:
      - |
        We want a mark that keeps growing as the chance given to the truth
        shrinks. Every time that chance gets ten times smaller, the mark should
        go up by the same amount.
      - |
        A logarithm does that. ln p is the power of e (about 2.718) that gives
        p. ln 1 is 0, and below 1 it is negative, so we flip its sign: −ln p.
    work:
      p: {value: [[0.999], [0.622], [0.1], [0.001]], title: guess}
      mark:
        value: -ln(p)
        why: "Take ln of the chance given to the truth, then flip the sign."
    say: |
      Sure and right costs {mark_1}. Sure and wrong costs {mark_4}, and there is
      no ceiling. This mark is called cross-entropy.
    expect: {mark: [0.00100, 0.475, 2.303, 6.908]}

  - title: Side by side
    plot:
      over: p
      x_range: [0.001, 1]
      x_label: guess
      y_label: "{wrongness}"
      y:
        - formula: -ln(p)
          name: −ln p
          say: |
            The answer is 1. As the guess slides left, towards sure and wrong,
            −ln p climbs a wall.
        - formula: (1 - p)^2
          name: squared
          say: The squared miss hardly notices.
      marks: [0.622, 0.1, 0.001]
    expect: {height: [0.475, 2.303, 6.908]}

  - title: Your turn
    intro: |
      What if the answer is 0, benign? We still mark the chance that was given
      to the truth. A guess of p for malignant is a guess of 1 − p for benign.

      The answer is 0 and the guess was {p}. What is the {wrongness}?
    work:
      p: {value: 0.30, title: guess}
      mark:
        value: -ln(1 - p)
        title: the {wrongness}
        why: First the chance given to benign, then its ln, then flip the sign.
        slips:
          -ln(p): That is the mark if the truth were 1. Here it is 0, so use the chance given to 0.
    ask: mark
    say: So one rule marks both answers. It is −ln of the chance given to the truth.
    expect: {mark: 0.357}

  - title: A whole pile
    trace: loss
    intro: |
      Three {patients} got the guesses {A1}. The answers were {Y}.

      Mark each one, and take the mean. That way a large pile is not worse just
      for being large.
    say: |
      The pile's {wrongness} is {loss}: one number for how the {building} is
      doing. Next we find out how to make it smaller.
    expect: {"loss#1": 0.127, "loss#2": 0.313, "loss#3": 2.129}
