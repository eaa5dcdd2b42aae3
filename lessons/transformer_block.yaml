title: A transformer on paper
summary: One whole block guesses the next word, and learns.
remarks: false
words: pencil
pin: all
training: {learning_rate: 0.05}

pages:
  - title: The game
    text:
      - |
        The programs that write and chat all play one game: given some words, guess the next.
        Their design is called a transformer, and you have now met every part of it.

        Ours knows four words: to, be, or, not. It will read "to be or", and it should say "not".
      - question: Our doctor needed a lab test for each target. Where do this game's targets come from?
        right: From the text itself.
        wrong:
          From people, who mark each guess.: Nobody could mark so many. Open any book. What says which word comes next?
          From another {building}.: Then who taught that one? Open any book. What says which word comes next?
        explain: Every word ever written is a free example. That is why these {buildings} can be so large.

  - title: Words and places
    model: &placed
      E:
        value: [[-0.8, 0.8, 0.3, -0.3], [0.3, 0.6, -0.7, 0.3], [1.2, 0.1, 0.1, -0.6], [-0.3, -0.9, -0.3, 0.1]]
        rows: &known [to, be, or, not]
        learn: true
      P:
        value: [[0.2, 0, -0.1, 0.3], [0, 0.3, 0.2, -0.2], [-0.2, 0.1, 0.3, 0.2]]
        rows: [first, second, third]
        learn: true
      tokens: [1, 2, 3]
      x: {value: "E[tokens] + P", title: row, rows: &read [to, be, or]}
    trace: forward
    intro:
      - question: Each word starts as its row of the {embedding}, E. In {attention}, would "or" get another mix if "to" and "be" changed places?
        right: No, just the same mix.
        wrong:
          Yes, the nearer word gets more.: A share comes from {a query} and {a key}. Neither says how near a word is.
          Yes, the first word gets more.: A share comes from {a query} and {a key}. Neither says which word is first.
      - |
        {Attention} cannot tell what order the words came in. So we add a row from a second
        table, P, which has one for each place.
    tour: [x_1_1, x_2_2, x]
    ask: x_2_3
    say: Each word now has a row of four numbers. From here on, that row is only ever added to.
    expect: {x: [[-0.6, 0.8, 0.2, 0], [0.3, 0.9, -0.5, 0.1], [1, 0.2, 0.4, -0.4]]}

  - title: Look around
    model: &looked
      <<: *placed
      Wq: {value: [[0.5, 0, -0.5, 0], [0, 1, 0, 0.5], [0.5, 0, 0, -1], [0, -0.5, 0.5, 0]], learn: true}
      Wk: {value: [[0, 0.5, -1, 0], [0.5, 0, 0, 0.5], [-0.5, 0.5, 0, 0], [0, 0, 0.5, 1]], learn: true}
      Wv: {value: [[0.2, 0, 0.3, 0], [0, -0.4, 0, 0.5], [0.3, 0, -0.2, 0], [0, 0.2, 0, -0.3]], learn: true}
      n: {value: "layer_norm(x, eps=0)", title: on the ruler, rows: *read}
      Q: {value: n @ Wq, rows: *read}
      K: {value: n @ Wk, rows: *read}
      V: {value: n @ Wv, rows: *read}
      mix: {value: "attention(Q, K, V, causal=true)", rows: *read}
      y: {value: x + mix, title: new row, rows: *read, slips: {x * mix: "The mix is added, not multiplied."}}
    trace: forward
    intro: A transformer is a stack of blocks, and a block has two halves. In the first, the words talk to each other. We follow the last word, "or".
    tour:
      - {at: n_spread_3, intro: "First comes {layer norm}, to put each row on one ruler."}
      - n
      - {at: Q, intro: "Three {dial grids} turn each row into {a query}, {a key} and a value. In the picture, @ is rows meeting a grid."}
      - K
      - V
      - {at: mix_scores, intro: "{Queries} meet {keys}, behind the {mask}."}
      - mix_scaled
      - at: mix_weights
        say: '"Or" gives {mix_weights_3_1:%} to "to", {mix_weights_3_2:%} to "be", and the rest to itself.'
      - at: mix
        say:
          - question: Those are the mixes. Why add each to its word's old row, x, and not just use the mix?
            right: A plus passes the {blame} on whole.
            wrong:
              The mix is too short.: It has four numbers, just as x has. Think of the way back.
              It keeps the row on one ruler.: That is the job of {layer norm}. Think of the way back.
            explain: That is the skip.
      - y
    ask: [Q_3_1, y_3_2]
    expect: {n_3_1: 1.4, Q_3_1: 0.8, mix_weights_3_2: 0.208, y_3_2: -0.103}

  - title: Think it over
    model: &thought
      <<: *looked
      W1: {value: [[0.5, -0.5, 0], [0, 0.5, 1], [1, 0, -0.5], [0, 0.5, -0.5]], learn: true}
      W2: {value: [[-0.3, 0, 0.2, 0.4], [0.5, 0.2, 0, -0.1], [0, -0.4, 0.3, 0.2]], learn: true}
      last: y[3]
      m: {value: "layer_norm(last, eps=0)", title: on the ruler}
      s: m @ W1
      h: {value: relu(s), title: hidden output}
      thought: h @ W2
      z: {value: last + thought, slips: {thought: That is the thought alone. The skip adds the old row.}}
    trace: forward
    intro: |
      In the second half, each word thinks over what it has heard, by itself. This is an ordinary
      {building} of two {rooms}. Every word would go through the same one, but we need only the
      last.
    tour:
      - {at: m, say: "{Layer norm} again. Now three hidden {clerks} read that row."}
      - s
      - h
      - thought
      - at: z
        say: And a second skip. That is the whole block.
    ask: z_1
    say:
      - question: Four numbers went in for each word, and four came out. Why is that handy?
        right: Another block can go on top.
        wrong:
          There are four words to choose from.: That is only chance. Real rows are far shorter than their list of words.
          It proves that nothing was lost.: A row of the same length can still lose things. What could read it next?
    expect: {s: [1.22, -1.64, -0.94], z_1: 0.797}

  - title: The guess
    model: &whole
      <<: *thought
      scores: {value: "dot(z, E)", columns: *known}
      chances: {value: softmax(scores), columns: *known}
      loss: -ln(chances[4])
    trace: [forward, loss]
    intro: |
      To turn the last row into a guess, match it against each word's own row of E, by a dot
      product. Softmax makes those scores into chances.
    tour:
      - scores_1
      - scores
      - at: chances
        say:
          - It likes "or" best. Its {dials} are only made up, after all.
          - question: The truth is "not". What is the {wrongness}? You will want the ln key.
            number: loss
            wrong: {"-ln(chances_3)": "Mark the chance that it gave to the truth, not to its favourite."}
            hint: Take ln of the chance of the true word, and flip the sign.
      - loss
    expect: {chances: [0.139, 0.175, 0.517, 0.169], loss: 1.778}

  - title: Back through it all
    model: *whole
    trace: backward
    intro: Now back, with no new rule at all. We stop only at the landmarks.
    tour:
      - at: dscores
        say: As ever after softmax, each score's {blame} is its chance less the truth. Only "not" is told to rise.
      - dz
      - at: ds
        say:
          - question: The third hidden {clerk}'s score gets no {blame}. Why?
            right: Its gate was shut.
            wrong:
              The {mask} hid it.: The {mask} is in the other half. This {clerk}'s score was {s_3}.
              The skip took it all.: A plus passes the {blame} whole to both sides. This {clerk}'s score was {s_3}.
      - at: dlast
        say: Here two roads meet, one through the {clerks} and one along the skip.
      - at: dy
        say:
          - question: So far only the row of "or" has any {blame}. Can any reach "to" and "be"?
            right: Yes, by their {keys} and values.
            wrong:
              Yes, by their {queries}.: Their {queries} made their own mixes, which we never used.
              No, they made no guess.: But "or" looked at them, and mixed in what it found.
      - dV
      - dK
      - at: dx
        say: All three rows have {blame} now. Each is passed on to its place in P, and to its word in E.
      - at: dE
        say: The row of "not" has {a slope} too, though it was never read. It was used in the guess.
    expect: {dscores_4: -0.831, ds_3: 0, dQ_1_1: 0}

  - title: Did it learn?
    model: *whole
    show: [chances as bars, chances@1 as bars]
    text:
      - |
        One update, with {a step size} of {rate}, turns every {dial} against its {slope}. Here are the
        chances before and after. "Not" has gone from {chances_4:%} to {chances_4@1:%}.
      - question: Find {a step size} at which one update gives "not" over 75%.
        turn: rate
        goal: chances_4@1 > 0.75
        between: [0, 1]
        explain: Further still, and it overshoots. Even this only suits one sentence. With billions to please, the steps must be tiny.
    expect: {chances_4@1: 0.324}

  - title: Again and again
    model: *whole
    plot:
      over: updates
      x_range: [0, 20]
      y_range: [0, 1]
      y_label: chance
      y:
        - {formula: chances_3, name: or, say: "With small steps, its first favourite fades away."}
        - formula: chances_4
          name: not
          say: |
            After twenty updates it gives "not" {chances_4@20:%}. To write, it would pick a word by
            these chances, put it on the end, and go round again.
    say:
      - question: |
          Count its {dials}. E is 4×4 and P is 3×4. Attention has three grids of 4×4. The two {rooms}
          have 4×3 and 3×4.
        count: all
      - |
        A real one has longer rows, many {heads}, and dozens of blocks. And thanks to the
        {mask}, every word guesses its own next word in the same pass.

  - title: Your turn
    intro: |
      A still smaller block, with no norms and two words to choose from. The last word's row is x,
      and {attention} has made its mix. Begin with the skip.
    work:
      x: {value: [0.9, -0.8], vary: true}
      mix: {value: [0.8, 0.4], vary: true}
      y:
        value: x + mix
        title: new row y
        columns: &places [first, second]
        why: The mix is added to the old row.
        slips: {mix: "The skip keeps the old row, and adds the mix to it."}
      W1: [[2], [1.5]]
      h:
        value: relu(y @ W1)
        title: hidden output h
        intro: Now think it over. One hidden {clerk} reads y, with the {dials} W1 and the {bend}.
        why: Multiply y by the {dials}, and add. If that is below 0, write 0.
        slips: {relu(mix @ W1): "It reads y, the old row and the mix together.", relu(x @ W1): "It reads y, the old row and the mix together."}
      W2: [-0.4, 0.6]
      z:
        value: y + h * W2
        title: last row z
        columns: *places
        intro: Its output is multiplied by each number of W2. Do not forget the second skip.
        why: Multiply h by this number of W2, and add this number of y.
        slips: {h * W2: "That is the thought alone. The skip adds y to it."}
      E: {value: [[2, 1], [-0.5, 3]], rows: &two [be, not]}
      scores:
        value: dot(z, E)
        title: score
        columns: *two
        intro: Now guess. Match z against each word's row of E.
        why: Multiply z by this word's row, pair by pair, and add.
      chance:
        value: exp(scores_2) / total(exp(scores))
        title: the chance of "not"
        why: Raise e to each score. Take the second one's share of the total.
        slips: {scores_2 / total(scores): Raise e to each score first.}
    closed_book: true
    ask: [y, h, z, scores, chance]
    say:
      - solved: You have run a transformer by hand. The large ones mostly do more of the same.
        watched: Look around, think it over, and guess. The large ones mostly do more of the same. Press {key n} for new numbers.
        of: page
    expect: {y: [1.7, -0.4], h: 2.8, z: [0.58, 1.28], scores: [2.44, 3.55], chance: 0.752}
