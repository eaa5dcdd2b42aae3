title: Weight decay
summary: A fine on large weights calms a wild curve.
remarks: false
words: pencil
pin: all
layers:
  - weights: [[3]]
examples:
  - {inputs: [2], target: 7}
training: {learning_rate: 0.1}

pages:
  - title: Too good to be true
    <<: &garden
      seed: 2
      input_names: [week]
      layers:
        - {units: 12, activation: tanh, init: 3}
        - {units: 1}
      examples:
        - {inputs: [-3], target: 1.2}
        - {inputs: [-2], target: 2.9}
        - {inputs: [-1], target: 1.9}
        - {inputs: [0], target: 3.9}
        - {inputs: [1], target: 3.1}
        - {inputs: [2], target: 5.0}
        - {inputs: [3], target: 4.4}
      training: {learning_rate: 0.03, momentum: 0.9}
    intro: |
      A child measures a seedling once a week, with a shaky hand. Weeks are counted
      from the middle one. We train {a building} of twelve hidden {clerks} on her
      seven heights.
    plot:
      <<: &heights {over: x1, points: examples, y_label: height, y_range: [0, 6]}
      y:
        - formula: a2_1
          name: learnt
          after: 2000
          say: After 2,000 updates the curve goes through every dot. Its {wrongness} is all but 0.
    say:
      - question: By this curve, the seedling shrinks every other week. What has gone wrong?
        right: It has learnt the shaky hand too.
        wrong:
          It has not trained for long enough.: It already meets every dot. More training has nothing to mend.
          It has too few {clerks}.: With more it could swing about even more freely.
      - |
        That is overfitting again: learning the accidents of the {study pile}. To cure it, we
        must first see what makes a curve so wild.
    expect: {loss@2000: 0.000}

  - title: Calm and jumpy
    intro: |
      Two {clerks} both give the right answer for one {patient}. One does it with
      small {dials}. The other has large ones that nearly cancel.
    work:
      x: {value: [2, 3], title: "{patient}"}
      W:
        value: [[0.5, 1], [14, -8]]
        title: "{dials}"
        rows: &pair [calm, jumpy]
      before:
        value: dot(x, W)
        title: answer
        columns: *pair
        why: Each {measurement} meets its {dial}.
      shaken:
        value: [2.5, 3]
        say: Now the hand shakes, and the first {measurement} comes in as {shaken_1}.
      after:
        value: dot(shaken, W)
        title: new answer
        columns: *pair
        why: The same {dials} meet the shaken {measurements}.
    tour: [before_1, before_2, after_1]
    ask: after_2
    say: |
      One answer moved to {after_1}, and the other leapt to {after_2}. Large {dials}
      make a jumpy {building}. But the {wrongness} sees only the answers on the
      {study pile}, so it cannot tell the two apart.
    expect: {before: [4, 4], after: [4.25, 11]}

  - title: A fine
    digits: 5
    intro: |
      So we tell it. Add a fine to the {wrongness} for each {dial}: half its square,
      times a price that we choose. Here the price is {price}, and the {dial} is {w}.
    work:
      price: 0.4
      w: {value: 6, title: "{dial}"}
      fine:
        value: price * (w^2 / 2)
        why: Square the {dial}, halve that, and multiply by the price.
        slips: {price * w^2: Halve the square., price * w / 2: "Square the {dial} first."}
      after:
        value: price * ((w + 0.01)^2 / 2)
        title: wiggled
        intro: What does the fine add to the {dial}'s {slope}? Wiggle the {dial} by 0.01, and see.
        why: The fine again, with the {dial} a hair higher.
      ratio: {value: (after - fine) / 0.01, title: "{slope}", why: "The change, over the wiggle."}
    ask: fine
    say:
      - question: The {slope} is about 2.4. How is that made from the price and the {dial}?
        right: The price times the {dial}.
        wrong:
          The price times the {dial} squared.: That would be 0.4 × 36, or 14.4, which is far too much.
          The price times half the {dial}.: That would be 1.2. A square's {slope} has a 2, which cancels the half.
      - |
        So the fine adds the price times the {dial} to its {slope}. Books write the price as
        λ, "lambda", and call this fine the L2 penalty.
      - question: At the same price, what does the fine add to the {slope} of {a dial} at −4?
        number: price * -4
        wrong:
          price * 4: Turning −4 up brings it nearer to 0, and the fine falls. So this {slope} is negative.
          price * 8: That is the fine itself. We want its {slope}.
        explain: We step against the {slope}, so from either side the fine pulls towards 0.
    expect: {fine: 7.2, ratio: 2.402}

  - title: One update
    training: {weight_decay: 0.5}
    trace: all
    intro: |
      Here is one {clerk} with one {dial}, at a price of 0.5. Nobody bothers to work
      out the fine itself. We go back as usual, and then add the price times the
      {dial} to its {slope}.
    tour:
      - z1_1
      - loss
      - at: dw1_1_1
        say: |
          The answer was too low, so this {slope} says "turn me up". Now add the fine's: the price,
          0.5, times the {dial}. This pull towards 0 is called {shrinking:both}.
    ask: [gw1_1_1, w1_1_1@1]
    say:
      - question: Without the fine, where would the {dial} have gone?
        number: w1_1_1 - rate * dw1_1_1
        wrong:
          w1_1_1 + rate * dw1_1_1: Step against the {slope}. It is negative, so the {dial} rises.
          w1_1_1@1: That is with the fine. Use the plain {slope}, {dw1_1_1}.
        hint: Start from {w1_1_1}, and take away {rate} times {dw1_1_1}.
    expect: {dw1_1_1: -4, gw1_1_1: -2.5, w1_1_1@1: 3.25}

  - title: A tug of war
    model:
      w: {value: 3.5, learn: true}
      miss: 2 * w - 7
      fine: 2 * w^2 / 2
      loss: miss^2 + fine
    training: {learning_rate: 0.05}
    plot:
      over: w
      x_range: [0, 5]
      y_range: [0, 30]
      x_label: "{dial}"
      y_label: "{wrongness}"
      y:
        - {formula: miss^2, name: squared miss, say: "That {patient} alone wants the {dial} at {w}, where the miss is 0."}
        - {formula: fine, name: fine, say: "The fine wants it at 0. We have raised the price to 2, to see it better."}
        - {formula: loss, name: both, say: Training walks down the sum of the two.}
    say:
      - question: The sum is {loss} now. Turn the {dial} until it is under 9.9.
        turn: w
        goal: loss < 9.9
        between: [0, 5]
        explain: The bottom is at 2.8. We accept a small miss, in return for a smaller {dial}.
    expect: {loss: 12.25, w@20: 2.8}

  - title: Use it or lose it
    layers:
      - weights: [[2, 9]]
    examples:
      - {inputs: [3, 0], target: 6.5}
    training: {learning_rate: 0.05, weight_decay: 2}
    intro:
      - |
        This {clerk}'s second input is always 0. So its second {dial}, {w1_1_2}, does
        nothing, and gets no {blame} from any {patient}.
      - question: The price is 2 and the {step size} is {rate}. Where is that {dial} after one update?
        number: w1_1_2@1
        wrong:
          w1_1_2: No {blame} comes back, but the fine still has {a slope}.
          w1_1_2 - 2 * rate: The fine's {slope} is the price times the {dial}.
        hint: Its whole {slope} is the fine's, 2 × {w1_1_2}.
    plot:
      over: updates
      x_range: [0, 40]
      y_label: "{dial}"
      y:
        - {formula: w1_1_2, name: idle, say: "It loses a tenth of itself at every update, and fades away."}
        - formula: w1_1_1
          name: useful
          say: |
            The first {dial} earns its keep, so the {blame} holds it up. So
            {shrinking} clears out whatever is not needed.
    expect: {w1_1_2@1: 8.1, w1_1_2@40: 0.133, w1_1_1@40: 1.95}

  - title: The seedling again
    <<: *garden
    plot:
      <<: *heights
      y:
        - {formula: a2_1, name: no fine, after: 2000, say: "Here is the wild curve. Now the same start, and a fine."}
        - formula: a2_1
          name: price 0.05
          after: 2000
          settings: decay 0.05
          say:
            - The swings cost more than they earn, so they are gone. The steady growth is left.
            - question: On the seven dots that it studied, which curve has the lower squared miss?
              right: The one with no fine.
              wrong:
                The one with the fine.: It is the better curve, but look at how far it passes from each dot.
                They are the same.: One goes through every dot, and the other between them.
        - formula: a2_1
          name: price 3
          after: 2000
          settings: decay 3
          say: Too high a price, and the {dials} cannot afford even the truth.
    say:
      - question: So the price is {a knob}. On which cases should you choose it?
        right: The {practice pile}.
        wrong:
          The {study pile}.: There the wild curve wins, so you would always choose a price of 0.
          The {exam pile}.: That stays sealed until every {knob} is set.

  - title: Find the slip
    layers: [{weights: [[4]]}]
    examples: [{inputs: [3], target: 11}]
    training: {weight_decay: 0.2}
    show: [W1, dW1]
    text:
      - question: Here are {a dial}, W1, and its {slope}, dW1. The price is 0.2 and the {step size} {rate}. Where does this update first go wrong?
        wrong_line: [gw1_1_1, w1_1_1@1]
        slip: decay_sign
    expect: {gw1_1_1: 6.8}

  - title: Your turn
    intro: |
      Two {dials} are at {w}, and the walk back gave them the {slopes} {dw}. The price
      is {price} and the {step size} is {r}. Add the fine's {slope} to get the whole {slope}, g. Then update.
    work:
      w: {value: [5, -3], title: "{dial}", columns: &two [first, second], vary: true}
      dw: {value: [2, 1.4], title: "{slope}", columns: *two, vary: true}
      price: 0.3
      r: {value: 0.2, title: "{step size}"}
      g:
        value: dw + price * w
        title: whole {slope}
        columns: *two
        hide_formula: true
        why: The {slope} from the walk back, plus the price times the {dial}.
        slips:
          dw: That leaves out the fine.
          dw - price * w: The fine's {slope} is added. The taking away comes in the update.
          dw + price * abs(w): Keep the {dial}'s sign. Below 0, the fine's {slope} is negative.
          dw + price * w^2 / 2: That adds the fine itself. Add its {slope}.
      new:
        value: w - r * g
        title: new {dial}
        columns: *two
        hide_formula: true
        why: Take away the {step size} times the whole {slope}.
        slips: {w - r * dw: "Use the whole {slope}, with the fine's part in it."}
    closed_book: true
    ask: [g, new]
    say:
      - solved: All your own work. One extra product for each {dial} is all that {shrinking} costs.
        watched: One extra product for each {dial} is all that {shrinking} costs. Press {key n} for new numbers.
        of: page
    expect: {g: [3.5, 0.5], new: [4.3, -3.1]}
