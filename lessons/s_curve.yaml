title: From score to chance
summary: Where the sigmoid comes from, one line at a time.
words: pencil
layers:
  - activation: sigmoid
    weights: [[1]]
    biases: [0]
examples:
  - inputs: [1]
expect:
  a1_1: 0.731

pages:
  - title: What we need
    text: |
      The last {clerk} ends with a score, z. It might be 0.5, or 40, or −300. The doctor wants a
      chance, between 0 and 1. So we need a rule that squeezes:

      - a large score should come out near 1,
      - a very negative score should come out near 0,
      - and a score of 0 should mean "no idea": one half.

      You have used the {S-curve} for this. Let us see whether we could have invented it.

  - title: A first try
    intro: |
      Dividing makes large numbers small. What about 1 divided by the size of the score? We write
      |z| for its size, without the sign.
    work:
      z: {value: [100, -100, 0.1], title: scores}
      guess: {value: 1 / abs(z), at_once: true, why: "1 divided by the size of each score."}
    say:
      - question: What is wrong with the first two guesses?
        right: Opposite scores get the same guess.
        wrong:
          They are not between 0 and 1.: They are, just. It is the third that is not.
          Nothing is.: A score of 100 means "surely malignant", and −100 "surely benign".
    expect: {guess: [0.01, 0.01, 10]}

  - title: It gets worse
    plot:
      over: z
      x_range: [-4, 4]
      y_range: [0, 4]
      y:
        - formula: 1 / abs(z)
          name: 1/|z|
          say: |
            The two sides are mirror images, so the sign is lost. Near 0 the "chance" shoots far past
            1, and at 0 there is no answer at all.

            We need a better idea. Gamblers have one.

  - title: Odds
    intro: |
      A gambler does not say "a chance of 0.75". She says "three to one": the chance of yes, divided
      by the chance of no. Those are the odds.
    work:
      p: {value: [0.75, 0.5, 0.25], title: chances}
      odds:
        value: p / (1 - p)
        title: the odds
        columns: ["for {p_1}", "for {p_2}", "for {p_3}"]
        why: 1 − p is the chance of no. The odds are yes divided by no.
        slips:
          (1 - p) / p: Those are the odds of no. Put the chance of yes on top.
    ask: odds_3
    say: |
      A chance stops at 1, but odds have no ceiling. They still have a floor at 0, though, and a
      score has not.
    expect: {odds: [3, 1, 0.333]}

  - title: One choice
    intro:
      - |
        Here we make a choice. Let a score of 0 be odds of 1, and let each +1 of score multiply the
        odds by the same amount. Each −1 then divides them, so they never reach 0.
      - |
        By how much? 2 would do, or 10. Everyone takes e, about 2.718, because it makes the
        {slopes} come out tidy.
    work:
      z: {value: [-1, 0, 1, 2], title: scores}
      odds:
        value: exp(z)
        title: the odds
        columns: ["at {z_1}", "at {z_2}", "at {z_3}", "at {z_4}"]
        why: e^z starts from 1 and multiplies by e, z times. A negative z divides.
        slips:
          exp(1) * z: Each +1 of score multiplies by e again. It does not add e.
          z: That is the score. Raise e to that power.
    ask: odds_4
    say: Any score at all now gives odds. It remains to turn odds back into a chance.
    expect: {odds: [0.368, 1, 2.718, 7.389]}

  - title: Solve for p
    algebra: {derive: odds}
    intro: |
      Our choice is the first line. Everything after it is school algebra, and sympy checks each
      line against the one before.
    say: That is the {S-curve:both}. We chose one thing, and the rest followed.

  - title: Try it
    intro: Does it do what we asked? Try no idea, a large score, and its opposite.
    work:
      z: {value: [0, 4, -4], title: scores}
      chance:
        value: sigmoid(z)
        title: the chance
        columns: ["at {z_1}", "at {z_2}", "at {z_3}"]
        why: Flip the sign, raise e to that power, add 1, and divide 1 by the result.
    tour: [chance_1, {at: chance_2, every_line: true}]
    ask: chance_3
    say:
      - One half, nearly 1, and nearly 0. All three wishes are granted.
      - question: How high must a score be to give 9 chances in 10? Turn the first one until its chance is 0.89 to 0.91.
        when: z_1 = 0
        turn: z_1
        goal: [chance_1 >= 0.89, chance_1 <= 0.91]
        between: [-5, 5]
    expect: {chance: [0.5, 0.982, 0.0180]}

  - title: The shape
    plot:
      over: z
      x_range: [-6, 6]
      y_range: [0, 1]
      y:
        - formula: sigmoid(z)
          name: chance
          say: Every score at once. It climbs from 0 to 1, and never touches either.
      marks: [0, 4, -4]
    say:
      - question: Where does a small rise in the score move the chance most?
        right: At a score of 0.
        wrong:
          At a score of 4.: The chance is highest there, but the curve is almost flat.
          It is the same everywhere.: That would be a straight line. Look for where this one is steepest.
    expect: {height: [0.5, 0.982, 0.0180]}

  - title: Measure it
    digits: 5
    intro: How steep is it? Take a score of {score}, wiggle it, and see how far the chance moves. The steepness is that change, divided by the wiggle.
    work:
      score: 1
      wiggle: 0.01
      p: {value: sigmoid(score), title: chance p}
      after: {value: sigmoid(score + wiggle)}
      steepness:
        value: (after - p) / wiggle
        why: The change in the chance, divided by the wiggle.
      product:
        value: p * (1 - p)
        title: p × (1 − p)
        intro: Now try something that looks unrelated. Multiply the chance of yes by the chance of no.
        why: The chance of yes, times the chance of no.
    tour: [p, after, product]
    ask: steepness
    say: Nearly the same, and a smaller wiggle would bring them closer still.
    expect: {p: 0.731, product: 0.197}

  - title: Always so
    algebra: {derive: sigmoid}
    intro: |
      That was no accident. Calculus is the craft of finding a steepness with no wiggling, and here
      sympy does it for us, by rules that you need not know. Read the last line: where the curve gives the chance p, its
      steepness is p(1 − p). Below, the chance is called a, and its steepness, or rate, ∂a/∂z.

      On the way back, this steepness is already inside p − y. A later lesson shows how.

  - title: Steep, then flat
    plot:
      over: z
      x_range: [-6, 6]
      y_range: [0, 1]
      y:
        - {formula: sigmoid(z), name: p, say: Here is the curve again.}
        - formula: sigmoid(z) * (1 - sigmoid(z))
          name: p(1 − p)
          say: Under it is its steepness, which we get from p alone.
      marks:
        - at: 0
          y: &steepness sigmoid(z) * (1 - sigmoid(z))
          say: It is greatest, {height_1}, where the {clerk} is least sure.
        - at: 4
          y: *steepness
          say: |
            At {at_2} it is only {height_2}. A sure {clerk}'s chance is hard to move.

            That is a worry, if it is sure and wrong. The {wrongness} will have to push all the
            harder there, and ours is chosen so that it does.
    expect: {height: [0.25, 0.0177]}

  - title: Your turn
    intro: |
      A score of {score}. Find its chance p, and then the steepness there.

        p         = 1/(1 + e^−score)
        steepness = p(1 − p)
    work:
      score: {value: -1.5, vary: true}
      chance: {value: sigmoid(score), title: the chance}
      steepness:
        value: chance * (1 - chance)
        title: the steepness
        why: The chance of yes, times the chance of no.
        slips:
          score * (1 - score): Use the chance in p(1 − p), and not the score.
    ask: [chance, steepness]
    say:
      - solved: You did every step yourself. Now that we have a chance, how should we mark it?
        watched: Now that we have a chance, how should we mark it? That is next.
    expect: {chance: 0.182, steepness: 0.149}
