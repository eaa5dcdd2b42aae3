title: GPT-2
summary: The real thing, by the same pencil.
credit: GPT-2, by Radford and others at OpenAI (2019), as the Hugging Face hub serves it.
remarks: false
words: pencil
pretrained:
  model: openai-community/gpt2
  prompt: To be or not to
  target: " be"

pages:
  - title: The real thing
    text:
      - |
        This is no toy. It is a real language model, with $weights {dials}, just as its makers
        trained them. It has $blocks blocks like the one that you did on paper.

        It reads text in pieces called {tokens}, and knows $vocabulary of them. A dot stands for
        the space before a word. Here is what it will read:

          $tokens
      - |
        To guess the next one takes $products small operations. We will stop at twenty or so, and
        every one of the others is there if you go looking.

        None is harder than those of the first lesson. Press {key e} to give it words of your own.

  - title: The next word
    trace: forward
    tour:
      - at: words_$last_1
        intro: |
          We will follow the last {token}, “$lastword”. It is number $token, so it picks that row
          of the {embedding}: $width numbers. Here is the first.
      - at: x0_$last_1
        intro: It stands in place $last, and that place has a row too. Add the two.
      - at: n1_mean_$last
        intro: Block 1 begins with {layer norm}, to put the row on one ruler. First its mean.
      - n1_spread_$last
      - at: Q1_$last_1
        intro: |
          Now {a dial grid} turns the row into {a query}. Each number of it is $width products and
          {a nudge}. Press {key l} to see the largest products first, and again for the matrices.
        say:
          - question: That was one number of the {query}, which has $width. How many {dials} are in its grid?
            count: [WQ1]
            wrong: {"$width": That many make one number. Each of the others has its own.}
      - at: mix1_scores$head_$last_1
        intro: |
          {Keys} and values are made in the same way. Each row is cut among $heads {heads},
          $headwidth numbers to each. In the first {head}, our {query} meets the first {token}'s {key}.
      - at: mix1_scaled$head_$last_1
        intro: Divide that score by the root of $headwidth.
      - at: mix1_weights$head_$last_1
        say:
          - In this {head}, “$lastword” gives {mix1_weights$head_$last_1:%} of its {attention} to the first {token}.
          - question: The first {token} gives all of its own {attention} to itself. Why?
            right: It may look at no other.
            wrong:
              It has learnt to.: No {dial} could change it. What does the {mask} leave of its row?
              Its {query} matches its own {key} best.: Softmax never gives the best one all. What does the {mask} leave of its row?
      - at: mix1_$last_1
        intro: The shares mix the values.
      - at: y1_$last_1
        intro: One more grid blends what the {heads} have heard. The skip adds that to the old row.
      - at: h1_$last_1
        intro: |
          In the block's second half, $inner {clerks} each read the row and bend their score with
          {GELU}, a rounded {bend}. Here is what the first one says.
      - at: x1_$last_1
        say: |
          A second skip, and block 1 is done. Every other block is the same arithmetic, with {dials}
          of its own. Press {key O} for an outline of them all, which opens down to single products.
      - at: x$blocks_$last_1
        intro: We leap to the end of block $blocks. Our number began as {x0_$last_1}, and has only been added to.
      - at: output_$target
        intro: |
          After one more {layer norm}, the row meets every row of the {embedding}, which gives each
          {token} a score. This one is for “$targetword”.
      - at: chances_$target
        intro: Softmax turns all $vocabulary scores into chances.
    ask: [x0_$last_1, mix1_scaled$head_$last_1]
    say: |
      That is all that it does. To write, it picks {a token} by these chances, adds it to the
      text and starts again.

      Every number here was made from {dials}, starting with rows of the {embedding}. Press {key w} on
      any line to ask where its numbers came from, and keep asking until you get there.

  - title: And back again
    trace: [loss, backward]
    intro: Say that the text really went on with “$targetword”, which had a chance of {chances_$target}.
    tour:
      - at: loss
        say: GPT-2 was trained by making this one number smaller, on one piece of text after another.
      - at: doutput_$target
        intro: The {blame} for a score is its chance, less the truth. Find it for “$targetword”.
      - at: dfinal_1
        intro: |
          Each number of the last row had a part in all $vocabulary scores, so its {blame} is the
          sum of that many paths.
      - at: dWthought$blocks_1_1
        intro: |
          Here is the first {dial} of the very last grid. Its {slope} is what it multiplied, times
          the {blame} there, summed over the {tokens}.
        say:
          - question: Only the last {token}'s product counts here. Why is the {blame} 0 for the others?
            when: $last > 1
            right: After this, only the last row is read.
            wrong:
              The {mask} hides them.: The {mask} hides later {tokens} from earlier ones. These came first.
              Their gates are shut.: "{GELU} lets a little through. Which row made the scores?"
      - at: dV$blocks_1_1
        intro: The last {token} looked at every value, so {blame} comes back through {attention} to them all. Here is the first.
      - at: dx0_$last_1
        intro: Back through every block, with the skips as a clear road, to the row that we began with.
      - at: dE_$token_1
        intro: |
          And here is the first number that you saw, in the {embedding} of “$lastword”. It made a
          score, and it was looked up, so its paths are summed.
    ask: doutput_$target
    say:
      - question: That {dial} is {E_$token_1}, and its {slope} is {dE_$token_1}. With {a step size} of 0.1, how much does an update take off it?
        number: 0.1 * dE_$token_1
        hint: An update takes off the {step size} times the {slope}.
      - |
        Do that for all $weights {dials}, again and again, and you have trained GPT-2. The models
        that chat are larger, and are trained further, but they are made of the same few steps.

        Multiply, add, bend. Then hand the {blame} back. You have done every one of them by hand.
