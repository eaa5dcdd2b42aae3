title: Walking downhill
summary: Slopes and steps, with no calculus at all.
words: pencil
layers:
  - weights: [[1]]
examples:
  - {inputs: [2], target: 6}
training:
  learning_rate: 0.05
pin: [X, Y]
expect:
  loss: 16
  dw1_1_1: -16
  w1_1_1@1: 1.8

pages:
  - title: The smallest machine
    trace: [forward, loss]
    intro: |
      One {clerk}, one {dial}, no {nudge}. In goes {x1}, and we want {y1} to come out. This answer
      is an amount and not a chance, so we mark it by squaring the miss.
    tour: a1_1
    ask: loss
    say: |
      You can probably see the right {dial}. Pretend that you cannot: with a million {dials}, nobody
      can. Press {key tab} to pick the {dial} in the picture, and turn it with the arrow keys.

  - title: A valley
    plot:
      <<: &valley
        over: w1_1_1
        x_range: [0, 6]
        x_label: "{dial}"
      y:
        - formula: loss
          say: |
            Here is the {wrongness} for every setting of the {dial}. It is a valley, and we want the
            bottom.
      marks:
        - at: w1_1_1
          say: |
            We stand here, at a height of {height}, in thick fog. We cannot see the valley. But we
            can feel the ground under one foot.
    say:
      - question: Turn the {dial} up a hair. Which way does the {wrongness} go?
        predict: loss
        set: {w1_1_1: w1_1_1 + 0.01}
        wrong:
          up: Turning it up is a step to the right of the dot. Follow the curve that way.
          same: The ground is flat only at the very bottom of the valley.
    expect: {height: 16}

  - title: Wiggle it
    digits: 4
    intro: By how much? Turn the {dial} up by {wiggle}, and do the sums again. Then you find the change in the {wrongness} for each 1 of {dial}.
    work:
      before: loss
      wiggle: 0.01
      turned: {value: w1_1_1 + wiggle, title: "{dial}", why: "The {dial}, turned up a hair."}
      after:
        value: (turned * x1 - y1)^2
        why: "The whole pass again: multiply, take away the target, square."
      ratio:
        value: (after - before) / wiggle
        title: change for each 1
        why: Find the change, after less before. Then divide it by the wiggle.
    ask: ratio
    say: |
      That ratio is the {slope:both}: {ratio}. Smaller wiggles close in on {dw1_1_1}, which is what
      the walk back gives with no wiggling.
    expect: {after: 15.8404, ratio: -15.96}

  - title: One step
    intro: |
      So go against the {slope}. But it only tells us about the ground nearby, so take just a small
      share of it: the {step size:both}, here {rate}. Where does the {dial} go?

        new = old − {step size} × {slope}
    work:
      old: {value: w1_1_1, title: "old {dial}"}
      its_slope: {value: dw1_1_1, title: "{slope}"}
      step_size: {value: rate, title: "{step size}"}
      turned:
        value: old - step_size * its_slope
        title: the new {dial}
        why: Take away the {step size} times the {slope}. Taking away a negative adds.
      after:
        value: (turned * x1 - y1)^2
        title: "{wrongness}"
        why: The whole pass again, with the new {dial}.
    ask: turned
    say:
      - when: after < loss
        text: Down from {loss} to {after}. Now feel the ground again, and repeat.
        otherwise: From {loss} to {after}, which is no lower. Press {key e} and try another {step size}.
    expect: {turned: 1.8, after: 5.76}

  - title: And again
    plot: &walk {<<: *valley, y: loss, descent: 6}
    say:
      - question: The steps got shorter and shorter. Why?
        when: [loss@6 < loss, rate < 0.125]
        right: The ground gets flatter.
        wrong:
          The {step size} shrinks.: It is {rate} all the way. What else is each step made of?
          The {dial} gets larger.: A step is the {step size} times the {slope}. The {dial}'s own size is not in it.
        explain: This is gradient descent, and it is how every {building} here learns.
        otherwise: Stepping against the {slope}, over and over, is called gradient descent.
    expect: {w1_1_1@6: 2.907}

  - title: Too timid
    training: {learning_rate: 0.005}
    plot: *walk
    intro: The same start, with {a step size} of {rate}.
    say:
      - when: [loss@6 < loss, loss@6 > loss / 4]
        text: Six steps, and the {wrongness} is still {loss@6}. It will get there, but it crawls.
        otherwise: After six steps the {wrongness} is {loss@6}. Too small a step would crawl.
    expect: {w1_1_1@6: 1.434}

  - title: Too bold
    training: {learning_rate: 0.27}
    plot: {<<: *valley, y: loss, descent: 4}
    intro: Then why not hurry? Here the {step size} is {rate}.
    say:
      - when: loss@4 > loss
        text: Each step leaps the valley, and lands higher up the other side.
        otherwise: |
          The {wrongness} ends at {loss@4}. A step that is too long would leap the valley, and land
          higher up the other side.
      - question: Hunt for {a step size} that brings the {wrongness} under 0.1 in a single go.
        when: [loss@1 >= 0.1, x1 = 2]
        turn: rate
        goal: loss@1 < 0.1
        between: [0, 0.3]
        explain: That works only in a valley as simple as this. In a real {building} we settle for many small steps.
      - when: [loss > 0, loss@1 = 0]
        text: The bottom, in one step! That works only in a valley as simple as this one.
    expect: {w1_1_1@1: 5.32}

  - title: Your turn
    intro: |
      {A dial} is at {old}, and the {wrongness} is {before}. You turn it up by {wiggle}, and the
      {wrongness} becomes {after}.

      What is the {slope}? And with {a step size} of {step_size}, where does the {dial} go from {old}?
    work:
      old: {value: 4, title: "old {dial}", vary: true}
      wiggle: 0.1
      before: {value: 2.0, vary: true}
      after: {value: 2.3, vary: true}
      step_size: {value: 0.2, title: "{step size}"}
      ratio:
        value: (after - before) / wiggle
        title: the {slope}
        why: The change in the {wrongness}, over the wiggle that caused it.
      turned:
        value: old - step_size * ratio
        title: the new {dial}
        why: Take away the {step size} times the {slope}.
    ask: [ratio, turned]
    say:
      - solved: You have trained {a dial} by hand. The next lesson does them all at once.
        watched: One {dial} is easy to wiggle. The next lesson does them all at once.
    expect: {ratio: 3, turned: 3.4}
