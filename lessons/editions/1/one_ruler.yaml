title: One ruler for all
summary: Putting large and small measurements on one scale.
words: pencil

pages:
  - title: A shout, a whisper
    intro: |
      In the doctor's records a lump's radius runs from about 7 to 28. Its
      smoothness runs from about 0.05 to 0.16.

      Give each the same {dial}, 1. How far can each move the score?
    work:
      high: {value: [28, 0.16], columns: &both [radius, smoothness]}
      low: {value: [7, 0.05], columns: *both}
      swing: {value: high - low, columns: *both, why: "The highest, less the lowest."}
      ratio: {value: swing_1 / swing_2, why: How many times louder is the radius?}
    say: |
      The radius shouts and the smoothness whispers, only because of their
      units. Their {slopes} will be as uneven, so no one {step size} suits both.
    expect: {swing: [21, 0.11], ratio: 190.909}

  - title: Make a ruler
    intro: |
      The cure is to ask of every {measurement}: how unusual is it? For that we
      need what is usual, and how far cases tend to stray. Take five radii.
    work:
      radii: [[12.0], [14.0], [15.0], [16.0], [18.0]]
      mean:
        value: total_down(radii) / 5
        why: "Add them up, and divide by how many there are."
      gaps: {value: radii - mean, why: How far is each from the mean?}
      squares:
        value: gaps^2
        why: Squaring stops the gaps below from cancelling those above.
      spread:
        value: sqrt(total_down(squares) / 5)
        why: Take the mean of the squares. A square root then undoes the squaring.
    say: |
      Mean {mean}, spread {spread}. The spread's proper name is the standard
      deviation. Those two numbers are our ruler.
    expect: {mean: 15.0, spread: 2.0}

  - title: Use it
    intro: |
      Take away the mean, and divide by the spread. This is called
      {humbling:both}. Each {measurement} has its own mean and its own spread.
    work:
      lump: {value: [17.0, 0.12], columns: *both}
      mean: {value: [15.0, 0.10], columns: *both}
      spread: {value: [2.0, 0.02], columns: *both}
      scaled:
        value: (lump - mean) / spread
        columns: *both
        why: How far is it from the mean? And how many spreads is that?
    say: |
      {lump_1} and {lump_2} looked nothing alike. Both turn out to be one spread
      above the usual, and now they speak equally loudly.
    expect: {scaled: [1.0, 1.0]}

  - title: Your turn
    intro: The mean is {mean} and the spread is {spread}. What does a radius of {radius} become?
    work:
      radius: 11.0
      mean: 15.0
      spread: 2.0
      scaled:
        value: (radius - mean) / spread
        title: the scaled radius
        why: Take away the mean, then divide by the spread.
        slips:
          radius - mean: That is the distance from the mean. Now count it in spreads.
          radius / spread: Take away the mean before you divide.
    ask: scaled
    say: |
      Two spreads below the usual. That is how a size can be negative, and why
      the average {patient} is all zeros.
    expect: {scaled: -2.0}

  - title: Whose ruler?
    text: |
      Find the mean and the spread from the {study pile} alone. Then use that
      same ruler on the {practice pile}, on the {exam pile}, and on everyone who
      walks in later.

      A ruler made from all the cases has peeked into the sealed envelope. And a
      new ruler for each pile would change what the numbers mean.

      That is the last of the pieces. Next comes the real thing: all 569 cases.
