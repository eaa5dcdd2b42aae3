// Everything that a lesson says arrives as strings in this JSON, and is never evaluated.
#let data = json(bytes(sys.inputs.data))
#let ink = data.colours.pairs().map(((tone, colour)) => (tone, rgb(colour))).to-dict()
#let room = 170mm // the width of the text on A4; Letter has a little more
#let hairline = 0.4pt + ink.rule
#let small(body) = text(size: 9pt, fill: ink.soft, body)

#set document(title: data.printouts.first().title, date: none)
#set text(font: "Libertinus Serif", size: 11pt, fill: ink.plain, number-width: "tabular")
#set par(leading: 0.6em, spacing: 0.95em)
#set page(paper: data.paper, margin: (x: 20mm, top: 18mm, bottom: 20mm))
#show heading.where(level: 1): set text(size: 21pt)
#show heading.where(level: 2): set text(size: 14pt)
#show heading.where(level: 2): set block(above: 1.7em, below: 0.9em)
#show heading.where(level: 3): set text(size: 11pt)
#show heading.where(level: 3): set block(above: 1.3em, below: 0.55em)

#let span((words, tone)) = {
  if tone == "plain" { words }
  else if tone == "strong" { strong(words) }
  else if tone == "term" { emph(words) }
  else { text(fill: ink.at(tone), words) }
}
#let prose(spans) = spans.map(span).join()

#let is-tall(box) = "fraction" in box.flatten()
#let shape(box) = if box != none {
  let (kind, ..parts) = box
  if kind == "row" { parts.map(shape).join() }
  else if kind == "fraction" { math.frac(..parts.map(shape)) }
  else if kind == "root" { math.sqrt(shape(parts.first())) }
  else if kind == "script" {
    math.attach(shape(parts.at(0)), br: shape(parts.at(1)), tr: shape(parts.at(2)))
  } else if kind == "fenced" {
    let (inner, left, right) = parts
    let size = if is-tall(inner) { 100% } else { 1em }
    math.lr([#symbol(left)] + shape(inner) + [#symbol(right)], size: size)
  } else if kind == "letter" { math.italic(parts.at(0)) }
  else if kind == "operator" {
    math.class(if parts.at(0) in "+−·⊙" { "binary" } else { "relation" }, parts.at(0))
  } else if parts.at(0) == "∂" { $partial$ }
  else { math.class("normal", math.upright(parts.at(0))) }
}
#let whole(body) = text(top-edge: "bounds", bottom-edge: "bounds", {
  set par(leading: 0pt) // or an inline formula may overhang its line
  box(math.equation(body))
})
#let maths(box) = if box != none { whole(math.display(shape(box))) }

// Whatever is too wide for its place shrinks to fit.
#let fitted(body) = layout(room => {
  let width = measure(body).width
  if width <= room.width { body } else {
    scale(room.width / width * 100%, reflow: true, box(width: width + 1pt, body))
  }
})

#let exhibit(item, width) = if "svg" in item {
  image(bytes(item.svg), format: "svg", width: width, alt: item.alt)
} else {
  set text(size: 10pt)
  table(
    columns: if item.widths.sum() * 1pt > room { item.widths.len() } else { item.widths.map(w => w * 1pt) },
    align: (x, _) => if x == 0 { left } else { right },
    inset: (x: 5pt, y: 3.6pt),
    stroke: (_, y) => if y == 0 { (bottom: hairline) },
    table.hline(stroke: 0.7pt + ink.soft),
    table.header(text(size: 9.5pt, strong(item.header.first())), ..item.header.slice(1).map(small)),
    ..item.rows.map(row => row.map(span)).join(),
    table.hline(stroke: 0.7pt + ink.soft),
  )
}

// Figures and short tables sit side by side while there is room. A long table may break.
#let exhibits(items) = {
  let (gap, used, rows) = (18pt, room, ())
  for item in items {
    let is-long = item.at("rows", default: ()).len() > 12
    let width = if is-long { room } else { calc.min(item.widths.sum() * 1pt, room) }
    if used + gap + width > room { rows.push(()); used = -gap }
    rows.last().push((width, grid.cell(breakable: is-long, exhibit(item, width))))
    used += gap + width
  }
  for row in rows {
    let (widths, cells) = (row.map(array.first), row.map(array.last))
    align(center, block(spacing: 1.15em, grid(columns: widths, gutter: gap, align: horizon, ..cells)))
  }
}

#let raised(words) = {
  let (base, ..power) = words.split("^")
  base + super(typographic: false, size: 0.75em, power.join())
}

#let operations(items) = grid(
  columns: (40pt, auto, auto, 1fr),
  column-gutter: 4pt,
  inset: (y: 3.2pt),
  align: (left + horizon, right + horizon, left + horizon, left + horizon),
  ..items.map(line => {
    let result = if line.completes { strong(line.result) } else { line.result }
    let at-least(width, body) = context box(width: calc.max(width, measure(body).width), body)
    (
      small(line.label),
      at-least(104pt, raised(line.left)),
      at-least(88pt, [#math.equation(line.relation) #result #h(3pt) #small(emph(line.note))]),
      fitted(text(size: 9pt, fill: ink.soft, maths(line.formula))),
    ).map(grid.cell.with(breakable: false))
  }).join(),
)

#let algebra(items) = grid(
  columns: (3fr, 2fr),
  column-gutter: 14pt,
  inset: (y: 4pt),
  align: left + horizon,
  ..items.map(line => {
    let tone = (verified: ink.good, "false": ink.bad).at(line.status, default: ink.second)
    let words = if line.words != "" { text(size: 9pt, fill: tone, line.words + " ") }
    let formula = maths(line.formula)
    (pad(left: 12pt, if line.is_short { formula } else { fitted(formula) }), words + small(line.why))
  }).join().map(grid.cell.with(breakable: false)),
)

// Each question has room for its working beneath it, and the box for its answer comes last.
#let blank(task) = block(breakable: false, spacing: 0pt, inset: (y: 6pt), stroke: (top: hairline), grid(
  columns: (16pt, 1fr, auto, 84pt),
  rows: (auto, task.lines * 20pt),
  column-gutter: 6pt,
  align: (right, left, right, right),
  text(size: 10.5pt, strong(str(task.number))),
  grid.cell(colspan: 2, text(size: 10.5pt, task.description)),
  small(task.marks),
  grid.cell(colspan: 3, align: right + bottom, box(height: 24pt, align(horizon, maths(("row", task.symbol, ("operator", "=")))))),
  grid.cell(align: bottom, rect(width: 100%, height: 24pt, radius: 3pt, stroke: 0.6pt + ink.soft)),
))
#let blanks(items) = block(above: 1.3em, items.map(blank).join())

#let answers(items) = grid(
  columns: (16pt, 1fr, auto, auto, auto, auto),
  column-gutter: (6pt, 10pt),
  inset: (y: 4pt),
  align: (right + horizon, left + horizon, ..(right + horizon,) * 4),
  ..items.map(task => (
    grid.hline(stroke: hairline),
    str(task.number),
    text(size: 10pt, task.description),
    small(task.name),
    strong(task.answer),
    small(if task.exact != "" { "exact " + task.exact }),
    small(task.marks),
  )).join(),
  grid.hline(stroke: hairline),
)

#let paragraph(item) = {
  let body = prose(item.prose)
  if item.style == "item" { list(indent: 8pt, body) }
  else if item.style == "display" {
    pad(left: 12pt, raw(item.prose.map(span => span.first()).join(default: ""), block: true))
  } else if item.style == "verdict" {
    block(width: 100%, inset: 8pt, fill: ink.good.lighten(93%), stroke: (left: 2pt + ink.good), body)
  } else { block(sticky: item.prose.all(span => span.last() == "soft"), spacing: 0.95em, par(body)) }
}

#let titled(item) = heading(level: 3, outlined: false, [#item.text #h(1fr) #small(text(weight: "regular", smallcaps(item.phase)))])

#let draw = (
  heading: items => items.map(titled).join(),
  paragraph: items => items.map(paragraph).join(),
  operation: operations,
  maths: algebra,
  blank: blanks,
  answer: answers,
  exhibit: exhibits,
)

#let sections(printout, level: 2) = for section in printout.sections {
  if section.title != "" { heading(level: level, section.title) }
  for run in section.runs { draw.at(run.kind)(run.items) }
}
#let masthead(title, byline) = {
  heading(level: 1, title)
  let ruled = block.with(width: 100%, inset: (bottom: 9pt), stroke: (bottom: 0.9pt + ink.plain))
  if byline == "" { ruled(above: 0pt) } else { ruled(above: 1.4em, byline) }
}
#let footed(words, body) = page(footer: context small[#words #h(1fr) #counter(page).display()], {
  counter(page).update(1)
  body
})

#let first = data.printouts.first()
#if data.is_class and first.is_key {
  // A class's keys run on, several to a page.
  footed(first.title, {
    if data.pages_before == 0 { masthead(first.title, "Answer keys") }
    counter(page).update(data.pages_before + 1)
    for key in data.printouts {
      let is-short = key.sections.map(section => section.runs.first().items.len()).sum() < 20
      block(above: 2em, breakable: not is-short, {
        heading(level: 2, text(size: 12pt, key.student))
        sections(key, level: 3)
      })
    }
  })
} else {
  for printout in data.printouts {
    footed(if data.is_class { printout.student } else { printout.title }, {
      masthead(printout.title, printout.byline)
      sections(printout)
      if printout.credit != "" { block(above: 2em, small(printout.credit)) }
    })
  }
}
