title: Through time
summary: Reading word by word, and why old words are forgotten.
remarks: false
words: pencil
pin: all

pages:
  - title: Words as numbers
    intro:
      - question: |
          {A building} eats numbers, and we want it to read. So number the words: dog is
          1, bites is 2 and man is 3. Why not feed in those numbers as they are?
        right: It would take man to be three dogs.
        wrong:
          They are too small.: Size is easily mended with {a dial}. Think of what the {dial} would do to all three.
          Inputs cannot be whole numbers.: They can. But {a clerk} multiplies them, as if they were amounts.
      - |
        Those numbers are only labels, and not amounts. A word, known by its label, is
        called {a token}.
    work:
      E:
        value: [[0.8, -0.4], [-0.5, 0.9], [0.6, 0.2]]
        rows: &words [dog, bites, man]
        say: |
          So keep a table, E, with a row of numbers for each word. It is called
          {an embedding}. Its numbers are {dials}, and they are learnt like any others.
      tokens: [3, 2, 1]
      X:
        value: E[tokens]
        rows: [man, bites, dog]
        at_once: true
        intro: To read "man bites dog", or {tokens}, we just copy out those rows.
      bag:
        value: total_down(X)
        title: all added
        why: Add up each column.
        intro: Sentences come in all lengths, but {a clerk} has a fixed number of {dials}. Could we add the rows up?
    say:
      - question: What would "dog bites man" add up to?
        right: Just the same.
        wrong:
          The same, but with the signs flipped.: It has the same three rows, and none is negated.
          The same two numbers, swapped.: The rows change places. The columns do not.
        explain: One of those is news and the other is not. We need a way to read in order.
    expect: {bag: [0.9, 0.7]}

  - title: A running note
    model: &note
      w: {value: 2, learn: true}
      u: {value: 0.5, learn: true}
      h1: w * 3
      h2: h1 * u + w * 2
      h3: {value: h2 * u + w * 5, slips: {h2 + w * 5: The last note is multiplied by u first.}}
    trace: forward
    intro:
      - |
        Read as you do: one word at a time, with a note of the story so far. Let each word
        be just one number for now: 3, then 2, then 5.
      - |
        One {clerk} reads them all. It has {a dial} w for the new word, and {a dial} u for
        its own last note. The sum is its new {running note:both}, h. Each turn is
        {a time step}, and the picture lays three side by side.
    ask: h3
    say:
      - question: "Now read them backwards: 5, 2, 3. What is the last note then?"
        number: w * 3 + u * (w * 2 + u * w * 5)
        wrong:
          h3: Work it through. The first note is now {w} × 5.
          w * 2 + u * w * 5: That is the second note. There is one more word.
        hint: Each new note is {w} times the word, plus half of the last note.
      - |
        So now order counts. {A clerk} that reads its own note is called recurrent.
      - question: Back in the first order, raise the first word by 9. By how much does the last note rise?
        number: 9 * w * u * u
        wrong:
          9 * w: That is the rise in the first note. It is handed on twice.
          9 * w * u: That is the rise in the second note. It is handed on once more.
        explain: The same rise in the last word would have added 18. Old words count for less.
    expect: {h1: 6, h2: 7, h3: 13.5}

  - title: Back through time
    model: {<<: *note, loss: (h3 - 3.5)^2 / 2}
    trace: [loss, backward]
    intro: |
      Say that the last note should have been 3.5, and mark it by half the squared miss.
      Laid out like this, it is only a graph, and we know how to walk those back.
    tour:
      - at: dh3
        say: The last note's {blame} is its miss. To go back one {time step}, multiply by u.
      - dh2
      - at: du
        every_line: true
        say: |
          The {dial} u was used twice, so it adds up two {blames}, each times the note that it
          multiplied then. And w was used three times, on the words 3, 2 and 5. The rest is yours.
    ask: [dh1, dw]
    expect: {dh3: 10, dh2: 5, dh1: 2.5, dw: 67.5, du: 100}

  - title: The real thing
    model: &reader
      E:
        value: [[0.8, -0.4], [-0.5, 0.9], [0.6, 0.2]]
        rows: *words
        learn: true
      tokens: [1, 2, 1]
      W: {value: [[0.5, 1.5]], learn: true}
      U: {value: [[0.6]], learn: true}
      X: {value: "E[tokens]", rows: [dog, bites, dog]}
      H: rnn(X, W, U)
      loss: (H[3, 1] - 0.9)^2 / 2
    trace: [forward, loss]
    intro:
      - |
        Now a real recurrent {building}, or RNN, reads "dog bites dog". It picks two numbers
        from E for each word, so there are two {dials} in W. U is our old u, and H holds the notes.
      - |
        A note could grow without end, so each score is bent by tanh, the {S-curve}'s cousin,
        which keeps it between −1 and 1. A calculator has a key for it.
    tour:
      - H_z_1_1
      - H_h_1_1
      - {at: H_z_2_1, every_line: true}
      - H_h_2_1
      - H_h_3_1
      - loss
    ask: H_z_3_1
    say:
      - question: The sentence grows to 100 words. How many {dials} do W and U then hold?
        count: [W, U]
        wrong:
          "300": The same {dials} read every word.
        explain: The length makes no difference.
    expect: {H_z_1_1: -0.2, H_h_1_1: -0.197, H_h_3_1: 0.247}

  - title: Fading
    model: *reader
    trace: backward
    intro: |
      Each step back now has two links. First comes tanh, whose rate is 1 less the note
      squared, so never above 1. Then comes U. Watch the size of the {blame}.
    tour:
      - dH_h_3_1
      - {at: dH_z_3_1, every_line: true}
      - dH_h_2_1
      - dH_z_2_1
      - at: dX
        say:
          - question: Those are the {blames} for the three words read. What does dog's row of the table get?
            right: The first and the third, added.
            wrong:
              Only the third, as the latest.: The row was copied out twice, so there are two roads back to it.
              All three, added.: The second was a copy of another row.
      - at: dE
        say: The word man was not read, so its row gets 0. A word is learnt only when it is met.
    ask: dH_h_1_1
    expect: {dH_h: [-0.0954, -0.368, -0.653], dE_3_1: 0}

  - title: A long way back
    model:
      u: 0.5
      kept: u^20
    intro:
      - question: Say that each step back halves the {blame}. It starts at 64. What is left after ten steps?
        number: 64 * u^10
        wrong:
          64 * u / 10: Halve it ten times over. 32, 16, 8…
          64 * u^9: That is nine steps. Halve it once more.
    plot:
      over: n
      x_range: [0, 20]
      y_range: [0, 3]
      x_label: steps back
      y_label: share of the {blame}
      y:
        - formula: 0.5^n
          name: × 0.5
          say: A word ten back is hardly blamed at all, so nothing is learnt from it. Books call {a slope} a gradient, and this the vanishing gradient.
        - {formula: 0.8^n, name: × 0.8, say: A gentler rate only puts it off.}
        - formula: 1.2^n
          name: × 1.2
          say: And above 1 the {blame} explodes, so that one update can wreck the {dials}.
    say:
      - question: Find a rate that leaves between half and double the {blame} after twenty steps.
        turn: u
        goal: [kept > 0.5, kept < 2]
        between: [0, 2]
        explain: A knife edge, and tanh moves the rate with every word. The next lesson finds a safer way.

  - title: Your turn
    intro: |
      Three words, {x1}, {x2} and {x3}, and no tanh. Each note is w times the word, plus u times
      the last note. The third should be {y}, and its {blame} is its miss. Go forward, and then
      back to w.
    work:
      x1: {value: 4, title: word 1, vary: true}
      x2: {value: -2, title: word 2, vary: true}
      x3: {value: 5, title: word 3, vary: true}
      w: {value: 3, vary: true}
      u: 0.4
      y: {value: 7.52, title: target, vary: true}
      h2:
        value: w * x2 + u * (w * x1)
        title: note 2
        why: The first note is w times word 1. Take u of that, and add w times word 2.
        slips: {w * x2: "Add u times the first note.", w * x2 + u * x1: "u multiplies the first note, not the first word."}
      h3:
        value: w * x3 + u * h2
        title: note 3
        why: w times word 3, plus u times note 2.
        slips: {w * x3: Add u times the last note.}
      dh2:
        value: (h3 - y) * u
        title: note 2's {blame}
        hide_formula: true
        why: Note 3's {blame} is its miss. One step back multiplies by u.
        slips: {(h3 - y) * w: "The last note was multiplied by u, not by w.", h3 - y: "That is note 3's. Go back one step."}
      dh1:
        value: dh2 * u
        title: note 1's {blame}
        hide_formula: true
        why: One more step back multiplies by u again.
        slips: {dh2 * w: "The first note was multiplied by u, not by w."}
      dw:
        value: (h3 - y) * x3 + dh2 * x2 + dh1 * x1
        title: w's {slope}
        hide_formula: true
        why: At each {time step}, take the note's {blame} times the word. Add up all three.
        slips:
          (h3 - y) * x3: That is the last {time step} only. w was used at all three.
          (h3 - y) * (x1 + x2 + x3): Each word meets its own note's {blame}, which has faded.
    closed_book: true
    ask: [h2, h3, dh2, dh1, dw]
    say:
      - solved: That was backpropagation through time, and you did it alone.
        watched: Lay the {time steps} side by side, walk back, and add up each {dial}'s uses. Press {key n} for new numbers.
        of: page
    expect: {h2: -1.2, h3: 14.52, dh2: 2.8, dh1: 1.12, dw: 33.88}
