title: One of many
summary: Three scores become three chances that add up to 1.
words: pencil
input_names: [fever, sneezes]
classes: [cold, flu, allergy]
layers:
  - activation: softmax
    weights: [[0.2, 0.5], [1.0, -0.2], [-0.8, 0.6]]
    biases: [0.1, 0.2, 0]
examples:
  - {inputs: [2, 1], target: flu}
expect:
  Z1: [1.0, 2.0, -1.0]
  A1: [0.259, 0.705, 0.0351]
  loss: 0.350

pages:
  - title: Three answers
    show: network
    text: |
      Not every question is yes or no. Someone has a cold, or flu, or an
      allergy: just one of the three.

      So we hire {a clerk} for each, and get three scores. We need three
      chances, none below 0, that add up to 1.

  - title: Shares
    intro: |
      The scores are {z}. We could give each its share of their total, but a
      score can be negative, and a chance cannot.

      We have met the cure: e^z is always above 0, and a higher score stays
      higher.
    work:
      z: {value: Z1, title: scores, columns: &classes [cold, flu, allergy]}
      grown:
        value: exp(z)
        columns: *classes
        why: Raise e, about 2.718, to the power of each score.
      whole: total(grown)
      shares:
        value: grown / whole
        columns: *classes
        why: Each one's share of the whole is its chance.
      check: {value: total(shares), why: Do the chances add up to 1?}
    say:
      - when: check = 1
        text: They add up to 1. This recipe is called softmax.
        otherwise: |
          They add up to {check}, which is 1 but for our rounding. This recipe
          is called softmax.
    expect: {grown: [2.718, 7.389, 0.368], whole: 10.475, shares: [0.259, 0.705, 0.0351], check: 1}

  - title: The whole pass
    trace: [forward, loss]
    intro: |
      Now from the door to the verdict.

      The true answer is written {Y}: a 1 for the right class and 0 for the
      rest. That is called one-hot. The {wrongness} is −ln of the chance given
      to the class with the 1.
    say: |
      Only one chance was marked. But they share one whole, so the only way to
      raise it is to take from the others.

  - title: Raise one score
    plot:
      over: b1_2
      x_range: [-6, 4]
      y_range: [0, 1]
      x_label: flu's {nudge}
      y_label: chance
      y:
        - formula: a1_2
          name: flu
          say: Turn up flu's {nudge}, and its chance climbs. It is the {S-curve} again.
        - formula: a1_1
          name: cold
          say: "Cold's score has not changed, but its chance falls."
        - formula: a1_3
          name: allergy
          say: So does allergy's. The three always add up to 1.

  - title: Going back
    trace: backward
    intro: |
      The way back starts as it did for yes or no. The {blame} for each score is
      its chance, less its true answer: p − y.
    say: |
      The three {blames} are {dZ1}. The true class is told to rise, and each of the
      others to fall by as much as it claimed.
    expect: {dZ1: [0.259, -0.295, 0.0351]}

  - title: Why p − y again?
    algebra: {derive: softmax_shortcut}
    intro: You may take that on trust, or watch sympy check it.

  - title: Which exit?
    text: |
      You now know three ways for {a building} to end. The question picks one.

        Question      Such as               Exit      Marked by
        How much?     a price, a dose       linear    the squared miss
        Yes or no?    malignant or benign   {S-curve}   −ln p
        Which one?    cold, flu, allergy    softmax   −ln p

      A linear exit hands on the score as it is. And if several things can be
      true at once, ask yes or no about each of them.

  - title: Your turn
    intro: |
      The scores are {z}, and the truth is cold. Find the total of the e^z, then
      cold's chance, then the {wrongness}.
    work:
      z: {value: [1, 0, 0], title: scores, columns: *classes}
      whole:
        value: total(exp(z))
        title: the total
        why: Raise e to each score, and add them up. e to the power 0 is 1.
      p:
        value: exp(z_1) / whole
        title: cold's chance
        why: Cold's share of the total is its chance.
      mark:
        value: -ln(p)
        title: the {wrongness}
        why: Take ln of the chance given to the truth, then flip the sign.
    ask: [whole, p, mark]
    say: That was one {patient}. The next lesson takes four at once.
    expect: {whole: 4.718, p: 0.576, mark: 0.552}
