title: The perceptron
summary: The oldest rule for learning, and where it fails.
credit: The rule is Frank Rosenblatt's (1958).
remarks: false
words: pencil
pin: all
input_names: [colour, softness]
classes: [green, ripe]
layers:
  - {activation: step, weights: [[0.4, -1.5]], biases: [0.2]}
examples:
  - {inputs: [3, 2], target: ripe}
training: {learning_rate: 0.2, batch_size: 1}

pages:
  - title: Yes or no
    trace: forward
    intro:
      - |
        In 1958, Frank Rosenblatt described a machine that learnt from its mistakes.
        His perceptron came down to one {clerk}, with no {S-curve} and no chances.
        If the score is above 0 it says 1, and otherwise 0. That jump is called
        a step, like the step of a stair.
      - |
        Ours sorts plums: 1 is ripe, and 0 is green. This plum has colour {x1} and
        softness {x2}, and it is ripe. Work out its score.
    ask: z1_1
    say:
      - question: Wiggle the first {dial} up by 0.01. What happens to the answer, 0 or 1?
        predict: a1_1
        set: {w1_1_1: w1_1_1 + 0.01}
        wrong:
          up: The score does rise, a little. Does it get above 0?
          down: The answer is 0 already, and a step goes no lower.
    expect: {z1_1: -1.6, a1_1: 0}

  - title: No hill to feel
    plot:
      over: w1_1_1
      x_range: [-1, 2]
      x_label: first {dial}
      y_label: mistakes
      y:
        - formula: loss
          name: mistakes
          say: |
            Here is our count of mistakes for every setting of that {dial}: flat
            ground, a cliff, and flat ground. Wherever we stand the {slope} is 0,
            so walking downhill is no use.
    say:
      - question: Still, you can mend it. The score is {z1_1}, and the softness {x2}. Turn the second {dial} until the plum is called ripe.
        turn: w1_1_2
        goal: z1_1 > 0
        between: [-2, 2]
        hint: The score has to rise, and this {dial} is multiplied by {x2}.
      - question: Suppose that the softness had been −2. Which way would raise the score?
        right: Turning its {dial} down.
        wrong:
          Turning its {dial} up.: More of a negative number is less. Try a {dial} of 1, then of 2.
          Neither way.: Only an input of 0 leaves its {dial} with no say.
      - |
        So to raise a score, move each {dial} the way that its own {measurement}, or input, points:
        up for a positive input, and down for a negative one.

  - title: The rule
    trace: [backward, update]
    intro:
      - |
        That is the whole {perceptron rule}, and it needs no {slopes}.

        - Right? Change nothing.
        - Said 0 for a 1? Add each input to its {dial}.
        - Said 1 for a 0? Take each input away.
      - |
        We add only a share of each input: the {step size}, here {rate}. The {nudge}
        counts as {a dial} whose input is always 1. On paper we borrow our usual walk back.
        There is no true {slope}, so the miss stands in for the {blame}: answer less truth.
    tour: [dz1_1, dw1_1_1, {at: w1_1_1@1, every_line: true}, b1_1@1]
    ask: w1_1_2@1
    say:
      - question: The same plum meets the new {dials} and {nudge}. What is its score now?
        number: z1_1@1
        wrong:
          z1_1: That was with the old numbers. Use those after the arrows.
          z1_1@1 - b1_1@1 + b1_1: The {nudge} has moved too. It is now {b1_1@1}.
        hint: Multiply {x1} by {w1_1_1@1} and {x2} by {w1_1_2@1}. Add those, and {b1_1@1}.
        explain: "Above 0: ripe."
      - question: It comes round a third time. What happens to the first {dial}?
        predict: w1_1_1@2
        from: w1_1_1@1
        wrong:
          up: It rose because of a mistake. Is there a mistake this time?
          down: An input is taken away only for calling a green plum ripe.
    expect: {W1@1: [1, -1.1], b1_1@1: 0.4, z1_1@1: 1.2}

  - title: Both on
    <<: &switches
      input_names: [first switch, second switch]
      classes: [dark, lit]
      layers:
        - {activation: step, weights: [[0.4, -0.8]], biases: [0.3]}
      training: {learning_rate: 0.5, batch_size: 1}
    examples:
      - {inputs: [0, 0], target: dark}
      - {inputs: [0, 1], target: dark}
      - {inputs: [1, 0], target: dark}
      - {inputs: [1, 1], target: lit}
    plot:
      regions:
        - after: 0
          say: |
            A new job. A lamp is lit only when two switches are both on: this is
            called AND. The dots are the four cases. The shading is what the
            {clerk} says, and its border is a straight line.
        - {after: 4, say: "We show it the four cases in turn. Each mistake shoves the line."}
        - {after: 8, say: Twice round.}
        - {after: 16, say: "Mending one case can spoil another, so it does not always get better."}
        - after: 28
          say:
            - Seven times round, and all four are right.
            - question: We go round a hundred times more. What does the line do?
              right: It stays just where it is.
              wrong:
                It moves to the middle of the gap.: That would be wise. But what does the rule do with no mistakes?
                It goes on jumping about.: Only a mistake moves it, and there are none left.
              explain: It has been proved that if any line can part the two kinds, the rule will find one.
    expect: {W1@28: [0.9, 0.7], b1_1@28: -1.2, W1@428: [0.9, 0.7]}

  - title: One or the other
    <<: *switches
    examples:
      - {inputs: [0, 0], target: dark}
      - {inputs: [0, 1], target: lit}
      - {inputs: [1, 0], target: lit}
      - {inputs: [1, 1], target: dark}
    plot:
      regions:
        - after: 0
          say: |
            Now a light on the stairs. It is lit when just one switch is on, and
            dark when both are. This is called XOR.
        - {after: 8, say: Twice round.}
        - {after: 401, say: "A hundred times round, and it is still making mistakes."}
        - after: 4000
          say:
            - A thousand times.
            - question: Lay a ruler across the four dots. At best, how many can it get right?
              number: "3"
              wrong:
                "4": Both lit dots on one side, and both dark ones on the other? Try to draw it.
                "2": You can do better. Cut off one corner.

  - title: Why never?
    intro: |
      Try it by hand. Both switches off must be dark, so let the {nudge} be {b}.
      Each switch alone must light the lamp, so give them the {dials} {u} and {v}.
    work:
      b: {value: -2, title: "{nudge}"}
      u: {value: 3, title: "first {dial}"}
      v: {value: 6, title: "second {dial}"}
      first: {value: u + b, title: first on, why: "Above 0, so it is lit. Good."}
      second: {value: v + b, title: second on, why: Lit again. Three cases are right.}
      both:
        value: u + v + b
        title: both on
        why: With both switches on, both {dials} count, and the {nudge}.
        slips:
          first + second: That counts the {nudge} twice.
          u + v: The {nudge} is added too.
    ask: both
    say:
      - question: Both on should be dark. Why can no choice of {dials} manage it?
        right: Each {dial} raises the score, so two raise it more.
        wrong:
          The {step size} was too large.: We took no steps here. We chose the {dials} freely.
          The {nudge} is not low enough.: Lower it, and each {dial} must grow to light the lamp alone.
      - |
        XOR needs a hidden {room}. But {blame} cannot get back through a step to teach one.
        That is why the step gave way to curves and bends.
    expect: {first: 1, second: 4, both: 7}

  - title: Room to spare
    intro:
      - |
        The rule has a second fault. It is content with a score of 0.001, though the
        next plum may well fall on the wrong side. We would like it to be right
        with room to spare.
      - |
        So drop the step, and write the truth as 1 or −1. Score times truth is then
        positive when we are right, and larger the safer we are. It is called the
        {margin}. Here are three plums.
    work:
      score: {value: [2.5, -0.3, 0.8], columns: &plums [plum 1, plum 2, plum 3]}
      truth: {value: [1, -1, -1], columns: *plums}
      margins:
        value: score * truth
        title: "{margin}"
        columns: *plums
        why: The score times the truth.
      marks:
        value: max(0, 1 - margins)
        title: "{wrongness}"
        columns: *plums
        intro: |
          Now ask for a {margin} of at least 1. The {wrongness} is how far short
          of 1 it falls, or 0 if it does not fall short.
        why: Take the {margin} from 1. If that is below 0, write 0.
        slips:
          1 - abs(margins): This plum was called wrongly, so its {margin} is below 0. It falls short by more than 1.
          max(0, -margins): That is how far it is below 0. We ask for 1.
    ask: marks_3
    say: Plum 2 was called rightly, and is still marked down for being close.
    expect: {margins: [2.5, 0.3, -0.8], marks: [0, 0.7, 1.8]}

  - title: The hinge
    plot:
      over: m
      x_range: [-2, 3]
      x_label: "{margin}"
      y_label: "{wrongness}"
      y:
        - {formula: "step(-m)", name: mistakes, say: "Counting mistakes gave us a cliff, with nothing to feel."}
        - formula: max(0, 1 - m)
          name: "{hinge}"
          say: |
            The new mark is a ramp, joined to the floor like a lid: the {hinge:both}.
            On the ramp there is {a slope} to walk down.
    say:
      - question: Our plums had the {margins} 2.5, 0.3 and −0.8. Which would turn the {dials}?
        right: The last two.
        wrong:
          Only the last.: That is the perceptron's way. Is the line flat at 0.3?
          All three.: Find 2.5 on the plot. Is there any {slope} there?
        explain: It is the {perceptron rule} again, but a close call counts as a mistake.

  - title: Your turn
    intro: |
      A green plum, {x}, has been called ripe. The {dials} are {w}, the {nudge} is
      {b}, and the {step size} is {r}. Use the {perceptron rule}.
    work:
      x: {value: [4, 3], title: plum, vary: true, columns: &both [colour, softness]}
      w: {value: [1.6, 0.6], title: "{dials}", columns: *both}
      b: {value: 0.7, title: "{nudge}"}
      r: {value: 0.5, title: "{step size}"}
      new:
        value: w - r * x
        title: new {dial}
        columns: *both
        hide_formula: true
        why: It said 1 for a 0, so take away the {step size} times the input.
        slips:
          w + r * x: Adding raises the score, and this one was too high.
          w - x: Take away only a share of the input, the {step size}.
      c:
        value: b - r
        title: new {nudge}
        hide_formula: true
        why: The {nudge}'s input is always 1.
        slips: {b + r: "Adding raises the score, and this one was too high.", b: "The {nudge} learns too."}
      again:
        value: dot(new, x) + c
        title: new score
        why: The plum meets the new {dials}, and the new {nudge} is added.
        slips: {"dot(new, x)": "Add the new {nudge} too.", "dot(new, x) + b": "The {nudge} has moved too."}
    closed_book: true
    ask: [new, c, again]
    say:
      - solved: You have trained a perceptron, just as it was done in 1958.
        watched: After a mistake, add or take away the inputs. Press {key n} for another plum.
        of: page
    expect: {new: [-0.4, -0.9], c: 0.2, again: -4.1}
