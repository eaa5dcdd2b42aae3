title: Better ways downhill
summary: Momentum, RMSProp and Adam race down one valley.
words: pencil
pin: all
model:
  p: {value: -4, learn: true}
  q: {value: 1.5, learn: true}
  loss: p^2 + 20 * q^2
training: {learning_rate: 0.045}

pages:
  - title: A narrow valley
    trace: all
    intro:
      - |
        Here is the smallest {building} that is hard to train. It has two {dials}, p
        and q, and both would be best at 0. But the {wrongness} cares twenty times
        as much about q. Real ones are full of such pairs.
    tour:
      - loss
      - at: dq
        say: A square's {slope} is twice the number, so q's is 20 × 2 × {q}.
      - at: dp
      - at: p@1
        say: With {a step size} of {rate}, p has crept a little way towards 0. Now for q.
    ask: q@1
    say:
      - question: q leapt clean over 0. Hurry p along with {a step size} of 0.06, and what does the {wrongness} do?
        predict: loss@1
        from: loss
        set: {rate: 0.06}
        wrong:
          down: Work out the new q, {q} − 0.06 × {dq}. Is it nearer to 0 than {q}?
          same: Both {dials} move, and q moves a long way. Work out where it lands.
    expect: {loss: 61, dp: -8, dq: 60, p@1: -3.64, q@1: -1.2}

  - title: Zigzag
    plot:
      <<: &valley {over: p, y: q, contours: loss, updates: 20, x_range: [-4.5, 1.5], y_range: [-2, 2]}
      paths:
        - settings: step 0.045
          name: plain
          say: |
            This is the valley from above, like a map. In twenty updates we bounce from wall to wall, and only creep
            along the floor.
    say:
      - question: Find {a step size} that stops the bouncing, so that q does not cross 0.
        turn: rate
        goal: q@1 >= 0
        between: [0.005, 0.06]
        hint: The new q is {q} less the {step size} times {dq}.
        explain: But now p creeps more slowly still. No one {step size} suits them both.

  - title: Keep rolling
    intro:
      - |
        Look at the {slopes} along that path. For p they keep the same sign, and for
        q they flip at each update. A heavy ball would gather speed along the
        floor, while the pushes from the two walls cancelled.
      - |
        So give each {dial} a velocity, v: a speed with a sign. At each update, keep half of it
        and add the new {slope}, g. Try two made-up {dials}. One has the {slopes} 8, 8, 8, and
        the other 8, −8, 8.
    work:
      v1: {value: [8, 8], title: velocity 1, columns: &kinds [steady, flipping]}
      g2: {value: [8, -8], title: "{slope} 2", columns: *kinds}
      v2:
        value: 0.5 * v1 + g2
        title: velocity 2
        columns: *kinds
        why: Half of the old velocity, plus the new {slope}.
      g3: {value: [8, 8], title: "{slope} 3", columns: *kinds}
      v3:
        value: 0.5 * v2 + g3
        title: velocity 3
        columns: *kinds
        why: Half of the old velocity, plus the new {slope}.
        slips:
          v2 + g3: Keep only half of the old velocity.
          0.5 * (v2 + g3): Halve the old velocity only. The new {slope} is added whole.
          0.5 * g2 + g3: Keep half of the old velocity, not of the old {slope}.
    ask: v3_1
    say:
      - question: The steady one goes 8, {v2_1}, {v3_1}… At what velocity would it stop growing?
        number: 8 / 0.5
        wrong: {"15": That is the next one. It goes on growing a little after that.}
        hint: Look for the velocity at which the half that is lost is just the 8 that is added.
      - |
        Steady {slopes} build up, and flipping ones die down. Step by the velocity in place
        of the {slope}, and you have {coasting:both}.
    expect: {v2: [12, -4], v3: [14, 6]}

  - title: Coasting
    training: {learning_rate: 0.045, momentum: 0.5}
    trace: [backward, update]
    after: 1
    intro: |
      Back to the valley. Velocities start at 0, so the first update was as before, and
      left the velocities {vp@1} and {vq@1}. Here is the second. Velocity is
      called v, and @2 means "after two updates".
    tour: [dq@1, dp@1, {at: vp@2, every_line: true}, {at: p@2, every_line: true}]
    ask: [vq@2, q@2]
    say: A plain step would have flung q back up to 0.96. The old velocity has braked it, and p has gone further too.
    expect: {vp@2: -11.28, vq@2: -18, q@2: -0.39}

  - title: Rolling home
    plot:
      <<: *valley
      paths:
        - {settings: step 0.045, name: plain, say: "Here is the plain walk again, for twenty updates."}
        - settings: momentum 0.5, step 0.045
          name: "{coasting}"
          say: With {coasting} the zigzag dies down sooner, and we roll on to the bottom.
    say:
      - question: Why not keep all of the old velocity, in place of half?
        right: The ball would never come to rest.
        wrong:
          It would stop at the first wall.: The wall turns it round, but nothing takes its speed away.
          It would be a plain step again.: A plain step keeps none of it.
        explain: It needs a little friction. Keeping 0.9 is the usual choice.

  - title: A pace each
    intro:
      - |
        There is another cure. The trouble was one {step size} for two {slopes} of
        very different size, {dp} and {dq}. Why not divide each by its own usual
        size?
      - |
        For that, each {dial} keeps a running average, s, of its squared {slope}: three
        quarters of the old average, plus a quarter of the new square. It starts
        at 0. Its square root is the usual size.
    work:
      g: {value: "join(dp, dq)", title: "{slope}", columns: &dials [p, q]}
      s:
        value: 0.25 * g^2
        title: average
        columns: *dials
        why: The old average is 0, so this is a quarter of the squared {slope}.
      size:
        value: sqrt(s)
        title: usual size
        columns: *dials
        why: The root undoes the squaring.
        slips: {s / 2: That is half. The root is the number that gives this when squared.}
      pace:
        value: g / size
        columns: *dials
        why: The {slope}, over its own usual size.
    ask: size_2
    say:
      - question: Suppose that q's {slope} were 6,000. What would become of its pace?
        right: It would stay as it is.
        wrong:
          It would be 100 times as long.: The usual size would be 100 times as large too.
          It would be 10 times as long.: The square grows 10,000 times, so its root grows 100 times.
      - |
        Steep or gentle, each {dial} goes at the same pace, and we step by that times the
        {step size}. This is {RMSProp}, after the root of the
        mean square.
      - question: Next time p's {slope} is −6. What is its running average then?
        number: 0.75 * s_1 + 0.25 * (-6)^2
        wrong:
          0.75 * s_1 - 9: A square is never negative. −6 × −6 is 36.
          0.75 * s_1 - 1.5: Square the {slope} first.
    expect: {s: [16, 900], size: [4, 30], pace: [-2, 2]}

  - title: Both at once
    intro:
      - |
        You have met {Adam}. It uses both cures, with two running averages for each {dial}: m,
        of the {slope}, and v, of its square. (This v is no velocity.)
      - |
        Here m keeps 0.9 of its old self and takes 0.1 of the news. Follow q, whose first
        {slope} is {g}.
    work:
      g: {value: dq, title: "{slope}"}
      m:
        value: 0.9 * 0 + 0.1 * g
        why: 0.9 of the old average, which is 0, and 0.1 of the {slope}.
        say:
          - question: The only {slope} so far is {g}, yet the average is {m}. Why so low?
            right: It is mostly the 0 that it began at.
            wrong:
              The {step size} has shrunk it.: No {step size} has been used yet.
              The {slopes} have cancelled.: There has been only one, so it had nothing to cancel with.
          - |
            The average began at 0, and only 0.1 of it is real news so far. So Adam divides
            by 0.1, to be fair.
      fair_m: {value: m / 0.1, title: fair m, why: Divide by the share that is real news.}
      v:
        value: 0.01 * g^2
        intro: The average of squares has a longer memory. Here it keeps 0.99, and takes 0.01 of the news.
        why: 0.01 of the squared {slope}.
        slips: {0.01 * g: "Square the {slope} first.", 0.1 * g^2: "This average takes only 0.01 of the news."}
      fair_v: {value: v / 0.01, title: fair v, why: Divide by the share that is real news.}
      pace: {value: fair_m / sqrt(fair_v), why: "The usual {slope}, over its usual size."}
    ask: v
    say:
      - question: The {dial} p is at {p}, with the {slope} {dp}. Where does Adam's first update put it, at {a step size} of 0.3?
        number: p + 0.3
        wrong:
          p - 0.3: Its {slope} is negative, so its pace is −1. Step against that.
          p - 0.3 * dp: That is a plain step. Adam divides the {slope} by its size.
        hint: q's pace came to 1. What does the same working give for a negative {slope}?
        explain: At first, every {dial} moves by just the {step size}, whatever its {slope}.
    expect: {m: 6, fair_m: 60, v: 36, fair_v: 3600, pace: 1}

  - title: Adam's second step
    training: &adam {optimizer: adam, learning_rate: 0.3, betas: [0.9, 0.99], eps: 0}
    trace: [backward, update]
    after: 1
    intro: |
      Now the second update, in full. The old averages are no longer 0, and the
      share that is real news has grown: for m it is 1 − 0.9 × 0.9, or 0.19. That is
      called c₁. For v it is c₂: 1 − 0.99 × 0.99, or 0.0199.
    tour: [dq@1, dp@1, mp@2, vp@2, {at: p@2, every_line: true}, vq@2, q@2]
    ask: mq@2
    say: |
      Both moved by nearly 0.3 again. In real use v keeps 0.999, and a speck called
      ε is added to the size, so that nothing is ever divided by 0.
    expect: {p@1: -3.7, q@1: 1.2, mq@2: 10.2}

  - title: Two more paths
    plot:
      <<: *valley
      paths:
        - settings: optimizer rmsprop, alpha 0.75, step 0.2
          name: RMSProp
          say: The same valley, and twenty updates again. RMSProp moves both {dials} alike, so it sets off at a slant and never leaps.
        - settings: optimizer adam, betas 0.9 0.99, step 0.3
          name: Adam
          say: Adam sets off at the same slant. It is heavy, so it swings past the floor and comes back.
    say:
      - question: One of your {dials} has {slopes} that are steady, but a million times fainter than the rest. What helps?
        right: RMSProp or Adam.
        wrong:
          "{Coasting} alone.": Keeping half of the velocity only doubles a steady step.
          A larger {step size}.: Then all the other {dials} would leap out of the valley.
        explain: Rules like these are called optimisers. None wins everywhere, but Adam is the usual first try.

  - title: Your turn
    intro: |
      {A dial} is at {w}, its {slope} is {g}, and the {step size} is {r}. First coast:
      the old velocity is {old}, and 0.9 of it is kept.
    work:
      w: {value: 5, title: "{dial}", vary: true}
      g: {value: 6, title: "{slope}", vary: true}
      r: {value: 0.1, title: "{step size}"}
      old: {value: -2, title: old velocity, vary: true}
      v:
        value: 0.9 * old + g
        title: new velocity
        hide_formula: true
        why: Keep 0.9 of the old velocity, and add the {slope}.
        slips:
          old + g: Keep only 0.9 of the old velocity.
          0.9 * old + 0.1 * g: That is Adam's average. A velocity takes the {slope} whole.
      coasted:
        value: w - r * v
        title: new {dial}
        hide_formula: true
        why: Take away the {step size} times the velocity.
        slips: {w - r * g: "Step by the velocity, not by the {slope}."}
      was: {value: 20, title: old average, vary: true}
      s:
        value: 0.75 * was + 0.25 * g^2
        title: new average
        hide_formula: true
        intro: Now start again from {w}, with RMSProp. The old average of squares is {was}, and three quarters of it are kept.
        why: Three quarters of the old average, and a quarter of the squared {slope}.
        slips: {0.75 * was + 0.25 * g: "Square the {slope} first."}
      paced:
        value: w - r * (g / sqrt(s))
        title: RMSProp's {dial}
        hide_formula: true
        why: Divide the {slope} by the root of the average. Take away the {step size} times that.
        slips:
          w - r * (g / s): Divide by the root of the average.
          w - r * g: That is a plain step. Divide the {slope} by its usual size.
    closed_book: true
    ask: [v, coasted, s, paced]
    say:
      - solved: You did both by hand, and Adam is only the two together.
        watched: The walk back never changes. An optimiser only decides what to do with the {slopes}. Press {key n} for new numbers.
        of: page
    expect: {v: 4.2, coasted: 4.58, s: 24, paced: 4.878}
