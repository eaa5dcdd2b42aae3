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
    text:
      - |
        A lump was malignant: the truth is 1. Two machines had a guess.

        The first said 0.4: "I lean to benign, but do check." The second said 0.001: "Certainly
        benign. Go home."
      - question: A machine learns only from its mark, the {wrongness:both}. Why not just count wrong answers?
        right: A small turn of {a dial} would not change the count, so there is no {slope}.
        wrong:
          Counting is too slow.: Counting is quick. But say the first guess crept up to 0.41. What would the count do?
          The count could go below 0.: It could not. But say the first guess crept up to 0.41. What would the count do?
        explain: A count also calls those two guesses equally bad, and the second was far worse.

  - title: Square the miss
    intro: |
      The usual way to mark an amount is to take the miss and square it: multiply it by itself. Try
      that on the two guesses.
    work:
      guess: {value: [0.4, 0.001], columns: &machines [do check, go home]}
      mark:
        value: (guess - 1)^2
        title: the mark
        columns: *machines
        why: The truth was 1. Take it from the guess, and square what is left.
        slips:
          guess^2: Square the miss, and not the guess. Take the truth away first.
          (guess - 1) * 2: Squaring multiplies a number by itself, and not by 2.
    ask: mark_1
    say: |
      {mark_1} for "do check", and {mark_2} for "go home". Not even three times as bad. This mark
      can never pass 1, however reckless the guess.
    expect: {mark: [0.36, 0.998]}

  - title: A better mark
    intro:
      - |
        We want a mark that keeps growing as the chance given to the truth shrinks. Every time that
        chance gets ten times smaller, the mark should go up by the same amount.
      - |
        The ln key does that. It is called a logarithm: ln p is the power of e that gives p. ln 1 is
        0, and below 1 it is negative, so we flip its sign: −ln p.

        Beware the log key beside it. That is log₁₀, or base 10: it uses 10 in place of e.
    work:
      p: {value: [[0.999], [0.622], [0.1], [0.001]], title: guess}
      mark:
        value: -ln(p)
        title: the mark
        rows: ["for {p_1}", "for {p_2}", "for {p_3}", "for {p_4}"]
        why: "Take ln of the chance given to the truth, then flip the sign."
    ask: mark_4
    say: |
      Sure and right costs {mark_1}. Sure and wrong costs {mark_4}, and there is no ceiling. This
      mark is called cross-entropy.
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
          say: The truth is 1. As the guess slides left, towards sure and wrong, −ln p climbs a wall.
        - formula: (1 - p)^2
          name: squared
          say: The squared miss hardly notices.
      marks: [0.622, 0.1, 0.001]
    say: |
      A wall is steep. So just where the {S-curve} is flat and hard to move, this mark pushes
      hardest.
    expect: {height: [0.475, 2.303, 6.908]}

  - title: If it is benign
    intro: |
      What if the truth is 0, benign? We still mark the chance that was given to the truth. A guess
      of p for malignant is a guess of 1 − p for benign.

      The truth is 0 and the guess was {p}. What is the {wrongness}?
    work:
      p: {value: 0.30, title: guess}
      mark:
        value: -ln(1 - p)
        title: the {wrongness}
        why: First the chance given to benign, then its ln, then flip the sign.
        slips:
          -ln(p): That is the mark if the truth were 1. Here it is 0, so use the chance given to 0.
    ask: mark
    say:
      - question: The lump is still benign. If the guess rises to 0.9, which way does the mark go?
        predict: mark
        set: {p: 0.9}
        wrong:
          down: The guess is the chance of malignant. What is left for benign, the truth?
          same: The mark follows the chance given to benign, and that has changed.
    expect: {mark: 0.357}

  - title: Both in one line
    text:
      - |
        Books fold the two cases into one line, with y for the truth and p for the guess:

          {wrongness} = −y · ln p − (1 − y) · ln(1 − p)

        It looks fierce, but y is only ever 1 or 0, so it works as a switch.
      - question: Put in y = 0. What is left?
        right: −ln(1 − p)
        wrong:
          −ln p: That part is multiplied by y, which is 0. It is the other part that stays.
          −ln p − ln(1 − p): The first part is multiplied by y, which is 0, so it drops out.
          "0": The second part is multiplied by 1 − y, which is now 1.

  - title: A whole pile
    trace: loss
    intro: |
      Three {patients} got the guesses {A1}, and the truths were {Y}. Mark each one, and take the
      mean: add them, and divide by how many there are. That way a large pile, or batch, is not worse
      just for being large. In a tag, #2 means the second {patient}.
    tour: ["loss#1", "loss#2"]
    ask: ["loss#3", loss]
    say:
      - solved: You marked the whole pile yourself. Next we find out how to make that number smaller.
        watched: "{loss} is one number for how the {building} is doing. Next we make it smaller."
    expect: {"loss#1": 0.127, "loss#2": 0.313, "loss#3": 2.129}
