title: Walk any formula back
summary: Four small rules find the slopes of anything.
words: pencil
pin: all
model:
  a: 2
  b: 5
  c: 3
  s: a + b
  loss: {value: s * c, slips: {a + b * c: "Add first. It is the whole of s that is multiplied."}}

pages:
  - title: A bare formula
    trace: [forward, loss]
    intro:
      - |
        So far every {building} has been {rooms} of {clerks}. The ones that see
        and talk are wired in stranger ways. Must we learn a new walk back for
        each? Happily, no. Four small rules do for all of them.
      - |
        To find the rules, take a bare formula: add a and b, then multiply by c.
        We treat the result as the {wrongness}, L. The picture has a node for
        each step and a wire for each number. It is called a graph.
    ask: loss
    expect: {s: 7, loss: 21}

  - title: Wiggle it
    show: network
    text:
      - question: |
          L was {s} × {c} = {loss}. Wiggle c up by 0.1, and work L out again. By
          how much has it risen?
        number: s * (c + 0.1) - loss
        wrong:
          s * (c + 0.1): That is the new L. Take away the old one.
          c * 0.1: It is c that moves, and it is multiplied by {s}.
        hint: Multiply {s} by the new c, then take away {loss}.
        explain: |
          Divide by the wiggle, and c's {slope} is {dc}. That is the very number
          that c was multiplied by.
      - question: |
          Put c back, and wiggle s up by 0.1 instead. By how much does L rise
          now?
        number: (s + 0.1) * c - loss
        wrong:
          (s + 0.1) * c: That is the new L. Take away the old one.
          s * 0.1: That was for c. This time the extra 0.1 is multiplied by {c}.
      - |
        So c has the {slope} {dc}, and s has the {slope} {ds}. Rule one: times swaps. Each
        number takes the {blame} that arrives, times the other number.
      - question: Now wiggle a up by 0.1. What happens to s, which is a + b?
        right: It rises by 0.1 too.
        wrong:
          It rises by 0.1 times b.: That would be so for a × b. Here b is only added.
          It rises by half of 0.1.: "Try it: add the new a to {b}."
      - |
        s moves with a, one for one. So a moves L just as s does, and so would b. Rule two:
        plus passes the {blame} on, whole, to both sides.

  - title: Swap and pass
    trace: backward
    intro: |
      Now the same {slopes} with no wiggling. Walk from right to left, and watch
      each {blame} appear under its wire. The name dc is short for "the {slope}
      of L for c".
    say:
      - question: Suppose that c were 8, not {c}. Which {slope} would stay as it is?
        right: That of c itself.
        wrong:
          That of a.: Follow it back. The {blame} for a came from s, and s took the value of c.
          That of s.: Times swaps. The {slope} of s is the other number, and that is c.
        explain: In a product, a number's {slope} comes from its partner, never from itself.
    expect: {ds: 3, dc: 7, da: 3, db: 3}

  - title: The larger wins
    model: &contest
      a: 3
      b: 5
      c: 4
      u: 2 * a
      m: max(u, b)
      loss: m * c
    trace: [forward, loss]
    intro: A new graph, with a new kind of node. Of its two numbers, max hands on the larger.
    say:
      - question: Wiggle b up by 0.1. Which way does L go?
        predict: loss
        set: {b: b + 0.1}
        wrong:
          up: Would the new b beat {u}? If not, what does max hand on?
          down: Nothing here gets smaller. Ask what max hands on.
      - question: Does b never matter? Turn it until L is above {loss}.
        turn: b
        goal: loss > 24
        between: [0, 10]
        hint: It has to win first.
      - |
        Only the winner matters. Rule three: max routes. All of the {blame} goes to the
        winner, and the loser gets 0.
    expect: {u: 6, m: 6, loss: 24}

  - title: Route it
    model: *contest
    trace: backward
    intro: |
      With b back at {b}, go back through the times, the max and the doubling. The last is
      yours. On the way, gate(…) is 1 for a number above 0, and otherwise 0.
    ask: da
    expect: {dm: 4, dc: 6, du: 4, db: 0, da: 8}

  - title: Used twice
    model: &fork
      x: 4
      u: x + 3
      loss: u * x
    trace: [forward, loss]
    intro: Here the wire from x forks. One road goes through the plus, and one straight to the times.
    say:
      - question: |
          Wiggle x up by 0.01, on both roads. What is its {slope}: the change in L,
          over the wiggle?
        number: ((u + 0.01) * (x + 0.01) - loss) / 0.01
        within: 0.02
        wrong:
          (u + 0.01) * (x + 0.01) - loss: That is the change. Divide it by 0.01.
          u: That moves x on the straight road only. It moves u as well.
          x: That moves u only. The x on the straight road moves as well.
        hint: The new L is 7.01 × 4.01.
      - question: |
          You measured about {dx}. By our rules one road brings back {du}, and the
          other {u}. What do we do where roads meet?
        right: Add what they bring.
        wrong:
          Multiply what they bring.: That gives {loss}. We multiply along one road, not across two.
          Keep the larger.: That gives {u}, which is short of what you measured.
      - |
        {du} and {u} make {dx}. Rule four: a number that is used twice adds up its {blames}.
    expect: {u: 7, loss: 28}

  - title: Roads add up
    model: *fork
    trace: backward
    intro: Walk it back, and watch the two roads meet under x.
    say:
      - question: A square is a fork too, since it is x × x. What is its {slope} when x is 9?
        number: 9 + 9
        wrong:
          "9": That is one road. Both sides of the times are x.
          9 * 9: That is the square itself. Swap at the times, then add the two roads.
        explain: Twice the number. That is where the 2 comes from when we go back through a squared miss.
    expect: {du: 4, dx: 11}

  - title: An old friend
    model:
      x: 3
      w: {value: 2, learn: true}
      b: {value: -1.5, learn: true}
      z: w * x + b
      a: max(0, z)
      loss: (a - 2)^2
    trace: [forward, loss, backward]
    intro: |
      You have met this graph before. It is one {clerk}, with {a dial} w, {a nudge}
      b and the {bend}, marked by its squared miss from 2. In the picture, ^2 means "square it".
    tour:
      - z
      - a
      - loss
      - at: da
        say: |
          That is twice the miss. Any step with one number going in, such as a
          square, ln or the {S-curve}, has a rate of its own. Multiply by it and
          walk on.
      - at: dz
        say:
          - question: We used to say "the gate is open". Which rule is that?
            right: "Max routes: z beat 0."
            wrong:
              Times swaps.: Nothing is multiplied between z and a. Look at that node.
              Plus passes it on.: A plus always passes it on. A gate can be shut.
    ask: dw
    say: The {nudge} took the {blame} whole, and the {dial} took it times x. The old rules were these all along.
    expect: {z: 4.5, loss: 6.25, da: 5, db: 5, dw: 15}

  - title: Find the slip
    model:
      p: 6
      q: 2
      r: p * q
      loss: 5 * r + q
    trace: [forward, loss]
    intro: Here is one for a friend to walk back. First we go forward.
    tour: [loss]
    say:
      - question: A friend walks back to r, and on to p. Which line goes wrong first?
        wrong_line: [dr, dp]
        slip: not_swapped
      - question: Now q, which is used twice. What is its {blame}?
        number: dq
        wrong:
          dr * p: That is the road through r. Add the {blame} of 1 that comes straight from the plus.
          "1": That is the straight road. Add the one through r.
          p + 1: The {blame} that reaches r is {dr}, not 1. Multiply by that too.
        hint: One road goes straight to the plus. The other goes through r, whose {blame} is {dr}.
    expect: {loss: 62, dr: 5, dp: 10, dq: 31}

  - title: Your turn
    model:
      a: {value: 3, vary: true}
      b: {value: 5, vary: true}
      c: {value: 2, vary: true}
      p: a * b
      s: {value: "p + max(b, c)", slips: {p + b + c: "Of b and c, max hands on only the larger."}}
      loss: {value: s * a, slips: {s + a: The last node multiplies.}}
    trace: [forward, loss, backward]
    closed_book: true
    intro: |
      All four rules at once, with no working shown. Here s is a × b + max(b, c), and L is
      s × a. Copy the graph, and write each {blame} under its wire.
    ask: [s, loss, db, da]
    say:
      - solved: You walked it back alone. Programs that train {buildings} do just this, on graphs of any size.
        partly: Pass, swap, route, and add where roads meet. Press {key n} for new numbers.
        watched: |
          Pass, swap, route, and add where roads meet. Programs that train
          {buildings} do just this. Press {key n} to try it with new numbers.
        of: page
    expect: {s: 20, loss: 60, db: 12, da: 35, dc: 0}
