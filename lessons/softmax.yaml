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
    text:
      - |
        Not every question is yes or no. Someone has a cold, or flu, or an allergy: just one of these
        three classes. So we hire {a clerk} for each, and get three scores. We need three chances,
        none below 0, that add up to 1. The picture shows one {clerk} at a time, and names the recipe
        that we are about to find. Its (2) counts the {measurements}; after {a room}, it would
        count {clerks}.

  - title: Shares
    intro:
      - question: The scores are {z}. Why not give each its share of their total?
        right: A share could be negative.
        wrong:
          The shares would not add up to 1.: They would. But try it on a score below 0.
          The highest score would lose.: With a total above 0 it would still win. Try it on a score below 0.
        explain: "We have met the cure: e^z is always above 0, and a higher score stays higher."
    work:
      z: {value: Z1, title: scores, columns: &classes [cold, flu, allergy]}
      grown:
        value: exp(z)
        columns: *classes
        why: Raise e, about 2.718, to the power of each score.
      whole: {value: total(grown), why: Add the three. The sign Σ means "the total of".}
      shares:
        value: grown / whole
        title: the chance
        columns: *classes
        why: Each one's share of the whole is its chance.
        slips:
          z / whole: Divide the grown score, e^z, and not the score itself.
          sigmoid(z): That is the {S-curve}, for yes or no. Here the three share one whole.
      check: {value: total(shares), why: Do the chances add up to 1?}
    ask: shares_2
    say:
      - when: check = 1
        text: They add up to 1. This recipe is called softmax.
        otherwise: They add up to {check}, which is 1 but for our rounding. This recipe is called softmax.
    expect: {grown: [2.718, 7.389, 0.368], whole: 10.475, shares: [0.259, 0.705, 0.0351], check: 1}

  - title: The whole pass
    trace: [forward, loss]
    intro: |
      Now from the door to the verdict. The truth is written {Y}: a 1 for the right class, and 0 for
      the rest. That is called one-hot. The {wrongness} is still −ln of the chance given to the truth.
      In letters, E is short for {a clerk}'s e^z.
    tour: [Z1, A1]
    ask: loss
    say: |
      Only one chance was marked. But they share one whole, so the only way to raise it is to take
      from the others.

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
          say:
            - Turn up flu's {nudge}, and its chance climbs. It is the {S-curve} again.
            - question: Cold's score does not change. Which way does its chance go?
              predict: a1_1
              set: {b1_2: b1_2 + 1}
              wrong:
                up: The three chances add up to 1, and flu has taken more.
                same: Its e^z is the same, but the total that it is divided by has grown.
        - {formula: a1_1, name: cold, say: It falls.}
        - {formula: a1_3, name: allergy, say: So does allergy's. The three always add up to 1.}

  - title: Going back
    trace: backward
    intro: |
      The way back starts as it did for yes or no. The {blame} for each score is its chance, less
      its truth: p − y.
    tour: [dz1_1, dz1_3, dW1]
    ask: dz1_2
    say: |
      The three {blames} are {dZ1}. The true class is told to rise, and each of the others to fall
      by as much as it claimed.
    expect: {dZ1: [0.259, -0.295, 0.0351]}

  - title: Why p − y again?
    algebra: {derive: softmax_shortcut}
    intro: You may take that on trust and press {key ]}, or watch sympy check it.

  - title: Which exit?
    text:
      - |
        You now know three ways for {a building} to end. The question picks one.

          Question      Such as               Exit      Marked by
          How much?     a price, a dose       linear    the squared miss
          Yes or no?    malignant or benign   {S-curve}   −ln p
          Which one?    cold, flu, allergy    softmax   −ln p

        A linear exit is a plain {clerk}, which says its score as it is.
      - question: Someone may have a cold and an allergy at once. Which exit suits that?
        right: One {S-curve} for each illness.
        wrong:
          Softmax.: Its chances add up to 1, so it could never be sure of both.
          Linear.: That could say 3, or −2. We still want chances.

  - title: Spot the slip
    intro:
      - question: |
          The scores are {z}, and the truth is cold. A friend has the total of the e^z, {whole}. She
          goes on to the {wrongness}. Which is the first line that goes wrong?
        wrong_line: [chance, mark]
        slip: log10
    work:
      z: {value: [1, 0, 0], title: scores, columns: *classes}
      whole: {value: total(exp(z)), title: the total}
      chance: {value: exp(z_1) / whole, title: cold's chance}
      mark: {value: -ln(chance), title: "the {wrongness}", why: "Take ln of the chance, then flip the sign."}
    tour: mark
    expect: {whole: 4.718, chance: 0.576, mark: 0.552}

  - title: Your turn
    intro: |
      The scores are {z}, and the truth is cold. Find the total of the e^z, then cold's chance, then
      the {wrongness}.
    work:
      z: {value: [0.5, 2, -1.5], title: scores, columns: *classes, vary: true}
      whole:
        value: total(exp(z))
        title: the total
        why: Raise e to each score, and add them up.
        slips:
          exp(total(z)): Raise e to each score first, and add afterwards.
          total(z): That is the total of the scores. Raise e to each of them first.
      chance:
        value: exp(z_1) / whole
        title: cold's chance
        why: Cold's share of the total is its chance.
        slips:
          z_1 / whole: Divide cold's e^z, and not its score.
      mark:
        value: -ln(chance)
        title: the {wrongness}
        why: Take ln of the chance given to the truth, then flip the sign.
    ask: [whole, chance, mark]
    say:
      - solved: You can work a softmax by hand. That was one {patient}, and the next lesson takes four.
        watched: That was one {patient}. The next lesson takes four at once.
    expect: {whole: 9.261, chance: 0.178, mark: 1.726}
