title: One ruler for all
summary: Putting large and small measurements on one scale.
words: pencil

pages:
  - title: A shout, a whisper
    intro: |
      In the doctor's records a lump's radius runs from about 7 to 28. Its smoothness runs from
      about 0.05 to 0.16.

      Give each the same {dial}, 1. How far can each move the score?
    work:
      high: {value: [28, 0.16], columns: &both [radius, smoothness]}
      low: {value: [7, 0.05], columns: *both}
      swing: {value: high - low, columns: *both, why: "The highest, less the lowest."}
      ratio: {value: swing_1 / swing_2, why: How many times louder is the radius?}
    say:
      - question: The radius shouts, and the smoothness whispers. Does that mean that it matters more?
        right: "No: it depends on the ruler."
        wrong:
          "Yes: it moves the score more.": Measure it in metres and not millimetres, and it would whisper.
          "No: small numbers matter more.": Size alone tells us nothing, either way. Think of metres and millimetres.
      - |
        It is still a nuisance. By rule 1, their {dials} get {slopes} that are just as uneven, so no
        one {step size} suits both.
    expect: {swing: [21, 0.11], ratio: 190.909}

  - title: Make a ruler
    intro: |
      The cure is to ask of every {measurement}: how unusual is it? For that we need what is usual,
      and how far cases tend to stray. Take five radii.
    work:
      radii: [[12.0], [14.0], [15.0], [16.0], [18.0]]
      mean: {value: total_down(radii) / 5, why: "Add them up, and divide by how many there are."}
      gaps: {value: radii - mean, why: How far is each from the mean?}
      squares:
        value: gaps^2
        why: Squaring stops the gaps below from cancelling those above.
        say: |
          Now take the mean of those squares, and then its square root, to undo the squaring. That
          is the spread.
      spread:
        value: sqrt(total_down(squares) / 5)
        title: the spread
        why: Take the mean of the squares. A square root then undoes the squaring.
        slips:
          sqrt(total_down(squares)): Divide by how many there are, before you take the root.
          sqrt(total_down(squares) / 4): Divide by all five.
    tour: [mean, gaps]
    ask: spread
    say:
      - Mean {mean}, spread {spread}. The spread's proper name is the standard deviation. Those two are our ruler.
      - question: Change the middle radius to 25. Which way does the spread go?
        predict: spread
        set: {radii_3: 25}
        wrong:
          down: 25 is far from all the others. Do the cases now stray more, or less?
          same: The mean moves, and so does every gap.
    expect: {mean: 15.0, spread: 2.0}

  - title: Use it
    intro: |
      Take away the mean, and divide by the spread. This is called {humbling:both}. Each
      {measurement} has its own mean and its own spread.
    work:
      lump: {value: [17.0, 0.12], columns: *both}
      mean: {value: [15.0, 0.10], columns: *both}
      spread: {value: [2.0, 0.02], columns: *both}
      scaled:
        value: (lump - mean) / spread
        columns: *both
        why: How far is it from the mean? And how many spreads is that?
    say: |
      {lump_1} and {lump_2} looked nothing alike. Both turn out to be one spread above the usual,
      and now they speak equally loudly.
    expect: {scaled: [1.0, 1.0]}

  - title: Your turn
    intro: The mean is {mean} and the spread is {spread}. We scale one radius, and you do the other.
    work:
      radius: {value: [11.0, 12.4], columns: &two [ours, yours]}
      mean: 15.0
      spread: 2.0
      scaled:
        value: (radius - mean) / spread
        title: the scaled radius
        columns: *two
        why: Take away the mean, then divide by the spread.
        slips:
          radius - mean: That is the distance from the mean. Now count it in spreads.
          radius / spread: Take away the mean before you divide.
    ask: scaled_2
    say: That is how our first {patient}'s texture could be negative, and why the average one is all zeros.
    expect: {scaled: [-2.0, -1.3]}

  - title: Whose ruler?
    text:
      - question: Which cases should the mean and the spread come from?
        right: The {study pile} alone.
        wrong:
          All of them.: Then the ruler has peeked into the sealed envelope.
          Each pile's own.: Then the same lump would be a different number in each pile.
        explain: That one ruler then serves every pile, and everyone who walks in later.
      - solved: "You worked all of that yourself. Next comes the real thing: all 569 cases."
        watched: "That is the last of the pieces. Next comes the real thing: all 569 cases."
