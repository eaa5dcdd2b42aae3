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
      One {clerk}, one {dial}, no {nudge}. In goes {x1}, and we want {y1} to
      come out. The {dial} is at {w1_1_1}.

      This answer is an amount, not a chance, so we mark it by squaring the
      miss.
    say: |
      You can probably see the right {dial}. Pretend that you cannot: with a
      million {dials}, nobody can.

  - title: A valley
    plot:
      <<: &valley
        over: w1_1_1
        x_range: [0, 6]
        x_label: "{dial}"
      y:
        - formula: loss
          say: |
            Here is the {wrongness} for every setting of the {dial}. It is a
            valley, and we want the bottom.
      marks:
        - at: w1_1_1
          say: |
            We stand here, at a height of {height}, in thick fog. We cannot see
            the valley. But we can feel the ground under one foot.
    expect: {height: 16}

  - title: Wiggle it
    digits: 4
    intro: Turn the {dial} up a hair, and see what the {wrongness} does.
    work:
      before: loss
      h: {value: 0.01, title: wiggle}
      w: {value: w1_1_1 + h, title: "{dial}", why: "The {dial}, turned up a hair."}
      after:
        value: (w * x1 - y1)^2
        why: "The whole pass again: multiply, take away the target, square."
      change:
        value: after - before
        why: How far the {wrongness} moved.
      ratio:
        value: change / h
        why: Divide by the wiggle, to get the change for each 1 of {dial}.
    say:
      - |
        That ratio is called the {slope:both}: {ratio}. Smaller wiggles close in
        on {dw1_1_1}, which is what the backward pass gives with no wiggling.
      - when: dw1_1_1 < 0
        text: It is negative, so turning the {dial} up takes us down.
        otherwise: It is not negative, so turning the {dial} up will not help.
    expect: {after: 15.8404, ratio: -15.96}

  - title: One step
    intro: |
      So go against the {slope}. But it only tells us about the ground nearby,
      so take just a small share of it: the {step size:both}, here {rate}.
    work:
      g: {value: dw1_1_1, title: "{slope}"}
      move: {value: rate * g, why: "The {step size}, times the {slope}."}
      w:
        value: w1_1_1 - move
        title: new {dial}
        why: Taking it away goes against the {slope}, whichever sign that has.
      after:
        value: (w * x1 - y1)^2
        title: "{wrongness}"
        why: The whole pass again, with the new {dial}.
    say:
      - when: after < loss
        text: Down from {loss} to {after}. Now feel the ground again, and repeat.
        otherwise: From {loss} to {after}, which is no lower. Press e and try another {step size}.
    expect: {w: 1.8, after: 5.76}

  - title: And again
    plot: &walk {<<: *valley, y: loss, descent: 6}
    say:
      - when: loss@6 < loss
        text: |
          As the ground flattens, the steps shrink by themselves. This is
          gradient descent, and it is how every {building} here learns.
        otherwise: This walk got no lower. Press e and try another {step size}.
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
        text: |
          Each step leaps the valley and lands higher up the other side. Press e
          and hunt for the {step size} that reaches the bottom in one go.
      - when: [loss > 0, loss@1 = 0]
        text: |
          The bottom, in one step! That works only in a valley as simple as this
          one. In a real {building} we settle for many small steps.
      - when: [loss@4 <= loss, loss@1 > 0]
        text: |
          The {wrongness} ends at {loss@4}. A step that is too long would leap
          the valley and land higher up the other side.
    expect: {w1_1_1@1: 5.32}

  - title: Your turn
    intro: |
      {A dial} is at {w}, and the {wrongness} is {before}. You turn it up by
      {h}, and the {wrongness} becomes {after}.

      What is the {slope}? And with {a step size} of {r}, where does the {dial}
      go?
    work:
      w: {value: 4, title: "{dial}"}
      h: {value: 0.1, title: wiggle}
      before: 2.0
      after: 2.3
      r: {value: 0.2, title: "{step size}"}
      g:
        value: (after - before) / h
        title: the {slope}
        why: The change in the {wrongness}, over the wiggle that caused it.
      new:
        value: w - r * g
        title: the new {dial}
        why: Take away the {step size} times the {slope}.
    ask: [g, new]
    say: One {dial} is easy to wiggle. The next lesson does them all at once.
    expect: {g: 3, new: 3.4}
