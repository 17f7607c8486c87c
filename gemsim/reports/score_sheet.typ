// Every text comes from JSON, so none of it is read as markup.
#let sheet = json(bytes(sys.inputs.sheet))
#set document(title: sheet.title)
#set page(paper: "a4", flipped: true, margin: 12mm)
#set text(size: 9pt)

#text(size: 15pt, weight: "bold", sheet.title)
#h(1em)
#sheet.help

#let whole(body) = table.cell(rowspan: sheet.seats, breakable: false, body)
#let game(number) = (
  whole(str(number)),
  ..range(sheet.shared - 1).map(_ => whole[]),
  ..range(1, sheet.seats + 1)
    .map(seat => (str(seat), ..range(sheet.head.len() - sheet.shared - 1).map(_ => [])))
    .flatten(),
)

#table(
  columns: sheet.widths.map(width => width * 1fr),
  rows: (auto, 8mm),
  align: center + horizon,
  inset: (x: 2pt, y: 5pt),
  fill: (_, y) => if y == 0 { luma(232) },
  stroke: (_, y) => (
    x: 0.4pt + gray,
    top: if y == 0 or calc.rem(y - 1, sheet.seats) == 0 { 1pt } else { 0.4pt + gray },
    bottom: 1pt,
  ),
  table.header(..sheet.head.map(strong)),
  ..range(1, sheet.games + 1).map(game).flatten(),
)
