// All text arrives as JSON strings, which typst shows and never reads as markup.
#let report = json("report.json")
#let navy = rgb("#262c55")
#let grey = rgb("#59616d")
#let pale = rgb("#f5f6f9")
#let (red, green) = (rgb("#b8400a"), rgb("#007d5b"))
#let tones = (
  differs: rgb("#3a48a8"), negligible: green, undecided: rgb("#667080"),
  problem: red, worse: red, fine: green, better: green,
)
#let washes = (problem: rgb("#f8cdb8"), unclear: rgb("#e5e7eb"), fine: rgb("#dcf1e8"))

#set document(title: report.title, keywords: "gemsim report")
#set text(font: "DejaVu Sans", size: 9pt, fill: rgb("#22272e"), ligatures: false)
#set par(leading: 0.72em)
#set page(paper: "a4", margin: (x: 20mm, y: 20mm), footer: context text(7.5pt, grey)[
  #report.title #h(1fr) #counter(page).display()
])
#show heading.where(level: 1): it => block(
  width: 100%, above: 2em, below: 1em, inset: (bottom: 5pt), sticky: true,
  stroke: (bottom: 1pt + luma(220)), text(13pt, navy, it.body),
)
#show heading.where(level: 2): set text(10pt)
#show heading.where(level: 2): set block(above: 1.6em, below: 0.9em)

#let front = report.front
#block(width: 100%, fill: navy, inset: if front == none { 16pt } else { 12pt }, stroke: (bottom: 3pt + rgb("#e3b84c")))[
  #text(20pt, white, weight: "bold", report.title)

  #text(rgb("#d5d9f2"), report.subtitle)
]

#let cautions = for caution in report.cautions {
  block(width: 100%, fill: rgb("#fff4e0"), inset: 9pt, stroke: (left: 3pt + rgb("#d97706")))[*Caution.* #caution]
}

#let first-page = if front != none {
  let verdict = text(14pt, navy, weight: "bold", front.verdict)
  if front.picture == none { block(verdict) } else {
    let picture = image(front.picture.file, width: 100%, height: 42mm, fit: "contain")
    grid(columns: (2fr, 3fr), gutter: 14pt, align: horizon, picture, verdict)
  }
  cautions
  for card in front.cards {
    block(width: 100%, fill: pale, inset: 7pt, spacing: 5pt, stroke: (left: 3pt + tones.at(card.tone)), {
      [#strong(card.title + ".") #card.text]
      let tone = if card.fix_label == "Fix" { tones.fine } else { tones.problem }
      if card.fix != "" { block(above: 6pt)[#text(tone, weight: "bold")[#card.fix_label.] #card.fix] }
    })
  }
  let rest = for (label, said) in front.rest { block(spacing: 9pt)[#strong(label) #said] }
  v(4pt)
  if front.grid == none { rest } else {
    let cell(grade) = table.cell(fill: washes.at(grade, default: none), grade)
    let counts = text(7pt, table(
      columns: front.grid.head.len(), inset: 3.5pt, stroke: 1pt + white,
      align: (x, _) => if x == 0 { left } else { center },
      ..front.grid.head.map(strong), ..front.grid.rows.flatten().map(cell),
    ))
    grid(columns: (1fr, auto), gutter: 12pt, rest, counts)
  }
  block(text(8pt, grey, report.legend))
}

#if front != none {
  // A long first page is shrunk, so that it still stands alone.
  block(height: 1fr, layout(room => {
    let height(zoom) = measure(block(width: room.width / zoom, first-page)).height * zoom
    let zoom = (1, 0.94, 0.88, 0.82, 0.76, 0.7).find(zoom => height(zoom) <= room.height)
    if zoom == none { zoom = room.height / (height(0.7) / 0.7) }
    place(scale(zoom * 100%, origin: top + left, block(width: room.width / zoom, height: room.height / zoom, first-page)))
  }))
  pagebreak()
} else {
  heading(level: 1)[Findings]
  cautions
  for finding in report.findings {
    let tone = tones.at(finding.verdict)
    let badge = box(fill: tone, inset: (x: 6pt, y: 3pt), radius: 6pt, text(8pt, white, finding.badge))
    block(width: 100%, fill: pale, inset: 9pt, stroke: (left: 3pt + tone), breakable: false, {
      grid(columns: (1fr, auto), align: horizon, gutter: 6pt, strong(finding.question), badge)
      block(above: 5pt, finding.finding)
    })
  }
  text(8pt, grey, report.legend)
}

#let first-folded = report.chapters.position(chapter => chapter.is_folded)
#for (at, chapter) in report.chapters.enumerate() {
  if at == first-folded {
    pagebreak(weak: true)
    text(20pt, navy, weight: "bold")[Appendix]
  }
  heading(level: 1, chapter.title)
  for part in chapter.blocks {
    if part.kind == "figure" {
      block(breakable: false, above: 1.6em, {
        image(part.file, width: part.width * 1%)
        if part.caption != "" { block(above: 5pt, text(8pt, grey, part.caption)) }
      })
    } else if part.kind == "table" {
      set text(7.5pt)
      table(
        columns: part.widths.map(width => width * 1fr),
        inset: (left: 0pt, right: 6pt, y: 3.5pt),
        stroke: (_, y) => (bottom: if y == 0 { 0.6pt + grey } else { 0.4pt + luma(220) }),
        table.header(..part.head.map(strong)),
        ..part.rows.flatten(),
      )
    } else if part.kind == "items" {
      list(..part.items)
    } else if part.kind == "heading" {
      heading(level: 2, part.text)
    } else if part.kind == "code" {
      block(width: 100%, fill: pale, inset: 9pt, breakable: part.text.len() > 1500, raw(part.text.trim()))
    } else if part.kind == "note" {
      par(text(8pt, grey, part.text))
    } else {
      par(part.text)
    }
  }
}
