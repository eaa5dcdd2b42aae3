title: A longer memory
summary: Gates, and a memory that is added to, let blame survive.
remarks: false
words: pencil
pin: all

pages:
  - title: Add, don't rewrite
    model:
      news: [6, 2, -3]
      u: 0.4
      rise: 5 * u * u
    text:
      - |
        A recurrent {clerk} rewrites its whole note at every {time step}, and the {blame}
        fades a little with each rewriting. Compare two ways to keep the news of three
        days, {news}.
      - question: |
          The first keeps {u} of its note each day, and adds the news. Raise the first
          day's news by 5. By how much does the third day's note rise?
        number: rise
        wrong:
          5 * u: That is the second day's note. It shrinks once more.
          5 * u^3: It comes in whole on the first day, and shrinks twice.
      - question: The second only adds each day's news to a running total. How much of that 5 is there after a hundred days?
        right: All of it.
        wrong:
          A hundredth of it.: That would be so for an average. This is a total.
          Next to nothing.: Nothing ever multiplies it. It is only added to.
      - |
        A total keeps it all. And going back, a plus passes the {blame} on whole. So we give
        the {clerk} such a total, c, beside its note: its {long memory:both}.

  - title: A tap on the pipe
    model:
      score: 0.5
      f: sigmoid(score)
      kept: f^10
    intro: |
      But a memory that can never forget soon fills with stale news. So before adding,
      multiply it by a number f from 0 to 1. We know how to make one of those: put a
      score through the {S-curve}.
    plot:
      over: score
      x_range: [-4, 7]
      y_range: [0, 1]
      y_label: share kept
      y:
        - formula: f
          name: one step
          say: |
            This is the {forget gate}. Our old gates were open or shut, but this one is
            more like a tap. At 1 it keeps everything, and at 0 it wipes the slate.
        - {formula: kept, name: ten steps, say: "And this is what is left after ten {time steps} at the same setting."}
    say:
      - question: Turn the gate's score until over 0.9 of the memory lasts for ten steps.
        turn: score
        goal: kept > 0.9
        between: [-4, 8]
        explain: No knife edge this time. Any high score will do, and f can never pass 1 and explode.

  - title: Three gates
    intro:
      - |
        Two more taps finish the design. The news, g, is called the {candidate}, and the
        {input gate} i says how much of it to let in.

          new c = f × old c + i × g
    work:
      old: {value: 3, title: old c}
      f: {value: 0.9, title: "{forget gate}"}
      i: {value: 0.5, title: "{input gate}"}
      g: {value: -0.8, title: "{candidate}"}
      c:
        value: f * old + i * g
        title: new c
        why: Keep the share f of the old memory, and add the share i of the {candidate}.
        slips:
          (1 - f) * old + i * g: In spite of its name, the {forget gate} is the share that is kept.
          f * old + g: Only the share i of the {candidate} gets in.
          old + i * g: The old memory goes through the {forget gate} first.
      o: {value: 0.3, title: "{output gate}"}
      h:
        value: o * tanh(c)
        title: note h
        intro: |
          Not all that is remembered matters just now. So the note, h, is the memory bent
          by tanh, times an {output gate} o. Here that is {o}.
        why: Bend the memory, and let the share o of it out.
    ask: c
    say:
      - question: A word like "um" should leave the memory just as it was. Which setting does that?
        right: f near 1, and i near 0.
        wrong:
          f near 0, and i near 1.: That wipes the memory and writes "um" in its place.
          o near 0.: That only hides the memory. It can still be overwritten.
    expect: {c: 2.3, h: 0.294}

  - title: Who turns the taps?
    model: &cell
      X: {value: [[2], [-0.5]], rows: [word 1, word 2]}
      W: {value: [[1.5], [-0.5], [0.6], [0.3]], rows: &parts [i, f, g, o], learn: true}
      U: {value: [[0.2], [0.4], [-0.3], [0.5]], rows: *parts, learn: true}
      b: {value: [-1, 3, 0.1, 0.8], columns: *parts, learn: true}
      H: lstm(X, W, U, b)
      loss: (H[2, 1] - 0.9)^2 / 2
    trace: forward
    intro:
      - |
        Four ordinary {clerks} do, one each for i, f, g and o. Each reads the word by its {dial} in W,
        and the last note by its {dial} in U, and adds its {nudge} in b.
      - |
        The gates use the {S-curve}, and the {candidate} uses tanh. The whole is called an LSTM,
        for long short-term memory.
    tour:
      - {at: H_z_1, say: "Those are the four {clerks}' scores for the first word. Now each is bent."}
      - {at: H_i_1_1, say: "The first word is a loud one, and the {input gate} opens wide for it."}
      - H_g_1_1
      - H_c_1_1
      - {at: H_h_1_1, say: "Here s is the memory after tanh, and h is the note."}
      - H_z_2
      - H_f_2_1
      - {at: H_g_2_1, say: "For the second word the {input gate} is nearly shut. Now make the new memory."}
      - H_h_2_1
    ask: H_c_2_1
    expect: {H_i_1_1: 0.881, H_c: [0.759, 0.680], H_2_1: 0.421}

  - title: The easy road back
    model: *cell
    trace: [loss, backward]
    intro: Say that the last note should have been 0.9. The {blame} comes in through the note, and reaches the memory. Watch what it takes to get from there to the memory before.
    tour:
      - dH_h_2_1
      - at: dH_c_2_1
        say:
          - question: The new c was f × old c + i × g. How much {blame} does that line send back to the old c?
            number: dH_c_2_1 * H_f_2_1
            wrong:
              dH_c_2_1: The plus passes it on whole. Then comes the times.
              dH_c_2_1 * H_c_1_1: Times swaps. Multiply by the other number, f.
            hint: The new c's {blame} is {dH_c_2_1}, and f was {H_f_2_1}.
            explain: Nearly all of it. There is no tanh and no {dial} on this road, only the {forget gate}.
      - {at: dH_c_1_1, say: "A little more came round through the note, and roads add up."}
      - at: dW
        say: The four {clerks} get their {slopes} like any others. So the gates learn for themselves when to open.
    expect: {dH_c: [-0.224, -0.222]}

  - title: Eight words back
    model:
      words: [[0.9], [0.2], [-0.3], [0.4], [0.2], [-0.2], [0.3], [-0.4]]
      keep: 4
      W: [[0], [0], [0.6], [0]]
      U: [[0], [0], [0], [0]]
      plain: rnn(words, 0.6, 0.5)
      gated: lstm(words, W, U, join(0, keep, 0, 0))
      loss: plain_h[8, 1] + gated_c[8, 1]
    show: [dplain_h as bars, dgated_c as bars]
    text:
      - |
        Eight words, with {a blame} of 1 put in after the last. The upper bars show how much
        reaches each note, h, of a plain {clerk}. Only {dplain_h_1} gets back to the first word.
      - |
        The lower bars are for the memory, c, of an LSTM with its {forget gate} well open. There
        {dgated_c_1} gets back.
      - question: The {forget gate}'s {nudge} holds it open. Turn that until under 0.1 gets back to the first word.
        turn: keep
        goal: dgated_c_1 < 0.1
        between: [-2, 6]
        explain: So an LSTM can forget too. That {nudge} is often started high, to give it a chance to learn what to keep.
    expect: {dplain_h_1: 0.00580, dgated_c_1: 0.881}

  - title: The price
    model:
      X: {shape: [7, 5]}
      W: {shape: [12, 5]}
      U: {shape: [12, 3]}
      b: {shape: [12]}
      H: lstm(X, W, U, b)
    text:
      - question: |
          A real LSTM keeps several memories side by side, each with its own four
          {clerks}. Take 3 memories, and words of 5 numbers. Every {clerk} reads the
          word and all 3 notes, and has {a nudge}. How many numbers are learnt?
        count: [W, U, b]
        wrong:
          "27": That is one {clerk} for each memory. Each has four.
          "84": Each {clerk} reads all 3 notes, not only its own.
        hint: Count for one {clerk} first. Then count the {clerks}.
        explain: Four times as many as a plain recurrent {room}. That is the price of remembering.

  - title: Find the slip
    model:
      X: [[1.5], [2]]
      W: {value: [[0.4], [-0.6], [0.5], [0.3]], learn: true}
      U: {value: [[0.2], [0.4], [-0.3], [0.5]], learn: true}
      H: lstm(X, W, U)
    text:
      - question: |
          The old memory is {H_c_1}. Now f is {H_f_2}, i is {H_i_2} and g is {H_g_2}. A friend makes
          the new memory. Which line goes wrong first?
        wrong_line: H_c_2
        slip: forget_gate_ignored
    expect: {H_c_1: 0.410}

  - title: Your turn
    intro: |
      Two {time steps} of a memory, with the gates already set. It should end at {y}, and its
      {blame} is its miss. How much gets back to the first {candidate}, g₁, and to the start?
    work:
      c0: {value: 3, title: starting c, vary: true}
      f1: {value: 0.9, title: "f, step 1"}
      i1: {value: 0.2, title: "i, step 1"}
      g1: {value: 0.5, title: "g, step 1"}
      f2: {value: 0.6, title: "f, step 2"}
      i2: {value: 0.7, title: "i, step 2"}
      g2: {value: -0.4, title: "g, step 2"}
      y: {value: 4.4, title: target, vary: true}
      c1:
        value: f1 * c0 + i1 * g1
        title: first new c
        hide_formula: true
        why: Keep the share f of the old memory, and add the share i of the {candidate}.
        slips: {c0 + i1 * g1: "The old memory goes through the {forget gate} first."}
      c2:
        value: f2 * c1 + i2 * g2
        title: second new c
        hide_formula: true
        why: The same again, from the first new c, with step 2's gates.
        slips: {f2 * c0 + i2 * g2: Go on from the first new c.}
      dg1:
        value: (c2 - y) * f2 * i1
        title: g₁'s {blame}
        hide_formula: true
        why: The miss goes back through step 2's {forget gate}, and then step 1's {input gate}.
        slips:
          (c2 - y) * i1: It has to get back through step 2's {forget gate} first.
          (c2 - y) * f2 * f1: The {candidate} came in by the {input gate}.
      dc0:
        value: (c2 - y) * f2 * f1
        title: start's {blame}
        hide_formula: true
        why: The miss goes back through both {forget gates}.
        slips: {(c2 - y) * f2: "That is one step back. There is another {forget gate}."}
    closed_book: true
    ask: [c1, c2, dg1, dc0]
    say:
      - solved: All your own. The {blame} lasts for just as long as the gates choose to remember.
        watched: The {blame} lasts for just as long as the gates choose to remember. Press {key n} for new numbers.
        of: page
    expect: {c1: 2.8, c2: 1.4, dg1: -0.36, dc0: -1.62}
