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
      The last {clerk} ends with a score, z. It might be 0.5, or 40, or −300.
      The doctor wants a chance, between 0 and 1.

      So we need a rule that squeezes:

      - a large score should come out near 1,
      - a very negative score should come out near 0,
      - and a score of 0 should mean "no idea": one half.

      Let us try to invent one.

  - title: A first try
    intro: |
      Dividing makes large numbers small. What about 1 divided by the size of
      the score? We write |z| for its size, without the sign.
    work:
      z: [100, -100, 0.1]
      guess: 1 / abs(z)
    say: |
      Surely malignant and surely benign both get {guess_1}. And a score of
      {z_3} gets a "chance" of {guess_3}.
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
            The two sides are mirror images, so the sign is lost. And at 0 there
            is no answer at all: you cannot divide by 0.

            We need a better idea. Gamblers have one.

  - title: Odds
    intro: |
      A gambler does not say "a chance of 0.75". She says "three to one": the
      chance of yes, divided by the chance of no. Those are the odds.
    work:
      p: {value: [0.75, 0.5, 0.25], title: chances}
      odds:
        value: p / (1 - p)
        why: 1 − p is the chance of no. The odds are yes divided by no.
    say: |
      Odds of 3, of 1, and of one third. A chance stops at 1, but odds have no
      ceiling. Now only the floor at 0 is in our way.
    expect: {odds: [3, 1, 0.333]}

  - title: One choice
    intro:
      - |
        Here we make a choice. Let a score of 0 be even odds, and let each +1 of
        score multiply the odds by the same amount. Each −1 then divides them,
        so they never reach 0.
      - |
        By how much? 2 would do, or 10. Everyone takes e, a fixed number like π,
        about 2.718, because it makes the {slopes} come out tidy.
    work:
      z: {value: [-1, 0, 1, 2], title: scores}
      odds:
        value: exp(z)
        why: e^z starts from 1 and multiplies by e, z times. A negative z divides.
    say: Any score at all now gives odds. It remains to turn odds back into a chance.
    expect: {odds: [0.368, 1, 2.718, 7.389]}

  - title: Solve for p
    algebra: {derive: odds}
    intro: |
      Our choice is the first line. Everything after it is school algebra, and
      sympy checks each line against the one before.
    say: That is the {S-curve:both}. We chose one thing, and the rest followed.

  - title: Try it
    intro: Does it do what we asked? Try no idea, a large score, and its opposite.
    work:
      z: {value: [0, 4, -4], title: scores}
      p: {value: sigmoid(z), title: chances}
    say: One half, nearly 1, and nearly 0. All three wishes are granted.
    expect: {p: [0.5, 0.982, 0.0180]}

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
    say: |
      It is steep in the middle and flat at the ends. To learn, we will need to
      know just how steep.
    expect: {height: [0.5, 0.982, 0.0180]}

  - title: How steep?
    algebra: {derive: sigmoid}
    intro: |
      This page uses calculus, and you may simply take its last line: where the
      curve gives the chance p, its steepness is p(1 − p). Below, the chance is
      called a, and its steepness ∂a/∂z.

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
          say: At {at_2} it is only {height_2}. A sure {clerk} is hard to move.
    expect: {height: [0.25, 0.0177]}

  - title: Your turn
    intro: |
      A score of {z}. Find its chance, and then the steepness there. You will
      want a calculator for e.

        p         = 1/(1 + e^−z)
        steepness = p(1 − p)
    work:
      z: {value: z1_1, title: score}
      p: {value: sigmoid(z), title: the chance}
      steepness:
        value: p * (1 - p)
        title: the steepness
        why: The chance of yes, times the chance of no.
    ask: [p, steepness]
    say: Now we have a chance. The next lesson asks how to mark it.
    expect: {p: 0.731, steepness: 0.197}
