title: Attention
summary: Each word asks the others, and mixes their answers.
remarks: false
words: pencil
pin: all
model:
  Q: {value: [[2, 0, -1, 1], [-1, 1, 1, 0], [2, 1, 0, -1]], rows: &words [muddy, river, bank], learn: true}
  K: {value: [[1, 2, 0, 2], [2, 1, 1, -1], [-1, 2, 2, 0]], rows: *words, learn: true}
  V: {value: [[2, -3], [8, -2], [3, 5]], rows: *words, columns: &senses [water, money], learn: true}
  out: {value: "attention(Q, K, V, causal=true)", title: mix, rows: *words, columns: *senses}
  loss: (out[3, 1] - 8)^2 / 2

pages:
  - title: Which bank?
    intro:
      - |
        In "muddy river bank", the last word means nothing until it has heard from the others.
        {A running note} would pass their news along, fading as it went. Why not let each word
        look straight at all the rest?
    work:
      V:
        value: [[2, -3], [8, -2], [3, 5]]
        title: values
        rows: *words
        columns: *senses
        say: |
          Each word offers a row of numbers, called its value. Pretend that ours say how much
          it has to do with water, and with money.
      shares:
        value: [0.2, 0.7, 0.1]
        columns: *words
        say: Let bank share out its {attention} like this, and take that much of each value.
      mix:
        value: shares @ V
        columns: *senses
        why: Each share, times that word's value, all added up.
        slips:
          total_down(V): Take only that word's share of each value.
          shares @ V / 3: The shares already add up to 1, so there is nothing to divide by.
    ask: mix_2
    say: Now bank is mostly about water. But who chose the shares? They must come from the words themselves.
    expect: {mix: [6.3, -1.5]}

  - title: Queries meet keys
    intro: |
      Give each word two more rows. Its {query} says what it is looking for, and its {key} says
      what it can be found by. To see how well two rows match, multiply them pair by pair and
      add: a dot product.
    work:
      q: {value: [2, -1], title: bank's query, say: "Here is bank's {query}, q, and everyone's {keys}, K."}
      K: {value: [[1, 1], [2, 1], [1, 4]], title: keys, rows: *words}
      scores:
        value: dot(q, K)
        columns: *words
        why: Bank's {query} meets this word's {key}.
        slips: {"dot(abs(q), K)": "Mind the minus in the {query}."}
      shares:
        value: softmax(scores)
        columns: *words
        why: Raise e to each score, and take each one's share of the total.
        intro: We need shares, none below 0, that add up to 1. That is a job for softmax.
    tour: [{at: scores_1, every_line: true}, scores_2, shares]
    ask: scores_3
    say:
      - question: River gets {shares_2:%}. Bank's own {key} is [1, 4]. Turn the second number of the {query} until bank gives over half to itself.
        turn: q_2
        goal: shares_3 > 0.5
        between: [-3, 3]
        hint: Whose {key} has the most in its second place?
        explain: A new {query} finds a different word. So a word can learn where to look.
    expect: {scores: [1, 3, -2], shares: [0.118, 0.876, 0.00590]}

  - title: Long rows
    intro:
      - |
        Real {queries} and {keys} are long, and that makes trouble. Say that each product is 1 or
        −1, by the toss of a coin. With one product, a score's size is 1. With four, there are 16
        ways for the coins to fall. Here are all their scores.
    work:
      scores:
        value: [[4, 2, 2, 0], [2, 0, 0, -2], [2, 0, 0, -2], [0, -2, -2, -4]]
      squares: {value: scores^2, at_once: true}
      variance: {value: mean(squares), why: Their mean is 0. So this is the mean of the squared gaps.}
      spread:
        value: sqrt(variance)
        why: The root undoes the squaring.
        say:
          - question: One product has a spread of 1, and four have {spread}. Nine have 3. What is the spread with 64?
            number: sqrt(64)
            wrong: {64 / 2: "Half of 4 is 2, but half of 9 is not 3.", "64": That is the mean square.}
      lucky: {value: [8, 0], title: lucky scores}
      wild:
        value: softmax(lucky)
        title: shares
        why: Softmax turns the scores into shares.
        intro: So scores 8 apart will turn up by pure luck. See what softmax makes of 8 and 0.
      calm:
        value: softmax(lucky / 8)
        title: calmer shares
        why: Divide the scores by 8, and then softmax.
        intro: |
          One word takes all, before anything is learnt. And softmax is flat out there, so hardly
          any {blame} gets back. Now divide the same scores by 8.
    tour: [variance, wild, calm]
    say: "That is the cure: divide each score by √d, where d is the length of {a key}."
    expect: {variance: 4, spread: 2, wild_2: 0.000335, calm: [0.731, 0.269]}

  - title: All at once
    model:
      Q: {value: [[2, 0, -1, 1], [-1, 1, 1, 0], [2, 1, 0, -1]], rows: *words}
      K: {value: [[1, 2, 0, 2], [2, 1, 1, -1], [-1, 2, 2, 0]], rows: *words}
      V: {value: [[2, -3], [8, -2], [3, 5]], rows: *words, columns: *senses}
      out:
        value: attention(Q, K, V)
        title: mix
        rows: *words
        columns: *senses
        slips:
          transpose(out_weights) @ V: Use the looker's row of shares, not its column.
          out_scaled @ V: Mix by the shares, not by the scores.
    trace: forward
    intro:
      - |
        Now every word looks at every word. The {queries} are the rows of Q, the {keys} of K and the
        values of V. In the grid of scores, the row is who looks and the column is who is looked at.
      - |
        Dividing by √d is called scaling. In the picture, exps will be e to each scaled score, and
        weights the shares that softmax makes of them.
    tour:
      - {at: out_scores_1_1, every_line: true}
      - out_scores_2_3
      - out_scores
      - out_scaled_1_1
      - at: out_weights
        say:
          - question: Those are the {attention shares:both}. Which of them add up to 1?
            right: Each row.
            wrong:
              Each column.: Everyone may look at one word. It is the looker who has just one whole to share out.
              The whole grid.: Each word has a whole of its own to share out.
      - out_1_1
      - out
    ask: [out_scores_3_2, out_scaled_3_2, out_3_1]
    say: Score, scale, softmax, mix. That is {attention}, and no word was further away than any other.
    expect: {out_scores: [[4, 2, -4], [1, 0, 5], [2, 6, 0]], out_weights_3_2: 0.844, out_3_1: 7.105}

  - title: No peeking
    trace: forward
    intro:
      - question: To train {attention}, we have each word guess the next. What is wrong with letting river look at bank?
        right: It could just copy the answer.
        wrong:
          The shares would not add up to 1.: Softmax sees to that, however many there are.
          Later words say nothing about earlier ones.: They say a lot. But will bank be there when we really need to guess it?
      - |
        So that it cannot copy, each word may look only at itself and those before it. Hiding the
        rest is called the {mask}.
    tour:
      - at: out_scaled
        say:
          - question: The hidden scores are left out of softmax. What share does muddy give to itself?
            right: All of it.
            wrong:
              A third.: That would be among three words. How many is muddy allowed to look at?
              The same as before.: Before, it shared with the other two. Now they are hidden from it.
          - question: Could we have hidden a score by writing 0 in its place?
            right: No, it would still get a share.
            wrong:
              Yes, its share would be 0.: Softmax raises e to each score, and e to the 0 is 1.
              No, softmax would divide by 0.: It divides by the total of the e's, and e to the 0 is 1.
          - question: River's two scaled scores are {out_scaled_2_1} for muddy and {out_scaled_2_2} for itself. What share does muddy get?
            number: out_weights_2_1
            wrong:
              1 - out_weights_2_1: That is river's own share.
              exp(0.5) / (exp(0.5) + 1 + exp(2.5)): That was its share before the {mask}. Leave bank out of the total.
              exp(0.5): That is e to its score. Divide by the total for both words.
              "1": Raise e to each score first. e to the 0 is 1, not 0.
            hint: Raise e to each of the two, and take the first one's share of the total.
      - at: out_weights
        say: Each row still adds up to 1, shared among the words that it may see.
      - out
    say:
      - question: Raise the first number of bank's value. What happens to the first number of river's mix?
        predict: out_2_1
        set: {V_3_1: V_3_1 + 2}
        wrong:
          up: What share does river give to bank?
          down: What share does river give to bank?
    expect: {out_weights_1_1: 1, out_weights_2_1: 0.622, out_weights_2_3: 0}

  - title: And back again
    trace: [loss, backward]
    intro:
      - Bank's mix has {out_3_1} of water, and say that it should have 8. We mark it by half the squared miss.
      - question: Bank could look harder at muddy, whose value has {V_1_1} of water. What would the {wrongness} do?
        predict: loss
        set: {K_1_1: K_1_1 + 0.1}
        wrong:
          down: Shares add up to 1, so more of muddy is less of river. Is the mix then wetter, or drier?
          same: The shares change, and so does the mix.
    tour:
      - at: dout
        say: The mix was shares times values, and times swaps. A value gets the {blame} times its share, and a share gets it times its value.
      - dout_weights_3_1
      - dout_weights
      - dV_1_1
      - at: dout_scaled
        say:
          - |
            Back through softmax. One share can gain only what the others lose. So take each share's
            {blame}, less the {blames}' own mix, or average. Multiply that excess by the share.
          - Only river's score has a negative {blame}, which says "turn me up". It alone is wetter than the mix.
      - dout_scores
      - dQ
      - at: dK
        say: Scores were {queries} times {keys}, so those swap too. An update will turn bank's {query} and river's {key} towards each other.
    ask: dV_2_1
    expect: {loss: 0.400, dV_2_1: -0.755, dout_scaled_3_2: -0.676}

  - title: Where from?
    model:
      X: {shape: [5, 6]}
      Wq: {shape: [6, 4]}
      Wk: {shape: [6, 4]}
      Wv: {shape: [6, 4]}
      one: attention(X @ Wq, X @ Wk, X @ Wv)
      two: attention(X @ Wq, X @ Wk, X @ Wv, heads=2)
    text:
      - question: |
          Nobody types in {queries}, {keys} and values. Each word's {embedding} meets three
          {dial grids}, one to make each. Take 5 words with {embeddings} of 6 numbers, and make
          rows of 4. How many {dials} is that?
        count: [Wq, Wk, Wv]
        wrong:
          "24": That is one grid. There are three.
          "360": The same grids serve every word.
      - question: What shape is their grid of scores?
        shape: one_scores
        wrong:
          5x4: That is the shape of Q. Each of its rows meets each row of K.
          4x4: The 4 numbers of a row are added up into one score.
      - question: |
          A word may have two things to ask. So we can cut each row in half, and let each half
          do its own {attention}: two {heads}. Their mixes are joined side by side. How many
          scores are there now, with no {mask}?
        number: 2 * 5 * 5
        wrong:
          5 * 5: Each {head} has a grid of its own.
          2 * 5 * 2: A shorter row still gives one score for each pair of words.

  - title: Find the slip
    model:
      q: {value: [[3, -2, 2, 4]], rows: [it]}
      K: {value: [[2, 2, -3, 4], [2, 3, 2, -2]], rows: [dog, bone]}
      V: [[2], [5]]
      out: attention(q, K, V)
    show: [q, K]
    text:
      - question: A friend finds the first scaled score. Which line goes wrong first?
        wrong_line: [out_scores_1_1, out_scaled_1_1]
        slip: no_root_d
    expect: {out_scaled: [6, -2]}

  - title: Your turn
    model:
      q: {value: [[2, -1, 3, 2]], rows: [it], vary: true}
      K: {value: [[2, 3, -1, 3], [-2, 3, 2, -2]], rows: [dog, bone], vary: true}
      V: {value: [[3], [7]], rows: [dog, bone], vary: true}
      out: {value: "attention(q, K, V)", title: the mix, slips: {mean(V): "The two values do not get equal shares."}}
    trace: forward
    closed_book: true
    intro: The word "it" looks at two others, with no working shown. Score, divide by √d, softmax, and mix.
    ask: [out_scores, out_scaled_1_2, out_weights_1_1, out]
    say:
      - solved: You have done {attention} by hand. One more lesson puts it to work.
        watched: Score, scale, softmax, mix. Press {key n} for new numbers.
        of: page
    expect: {out_scores: [4, -5], out_weights_1_1: 0.989}
