#let soft = rgb("565d66")
#let rule = rgb("ccc7bd")
#let accent = rgb("175e8c")

#let excerpt(body) = block(sticky: true, stroke: (left: 2pt + rule), inset: (left: 9pt, y: 2pt), below: 0.6em, text(10pt, body))
#let details(body) = block(inset: (left: 9pt), above: 0.6em, text(8.5pt, fill: soft, body))
#let references(body) = text(9.5pt, body)

#let report(title: "", status: "", language: "en", fonts: (), body) = {
  set document(title: title, date: none)
  set page(paper: "a4", margin: (x: 2.4cm, y: 2.4cm), numbering: "1")
  set text(11pt, font: fonts, lang: language, hyphenate: false)
  set par(leading: if language == "zh" { 0.85em } else { 0.65em })
  set table(stroke: (_, y) => (bottom: 0.5pt + rule), fill: (_, y) => if y == 0 { rgb("f1eee8") }, inset: 6pt)
  show table: set text(9.5pt)
  show table.cell.where(y: 0): strong
  show link: set text(fill: accent)
  // A bare raised number after a figure would read as a power.
  set footnote(numbering: "[1]")
  set super(typographic: false)
  show footnote.entry: set text(8pt)
  show heading: set block(above: 1.6em, below: 0.8em)
  show heading.where(level: 1): set text(15pt, fill: accent)
  show heading.where(level: 2): set text(12.5pt)
  show heading.where(level: 3): set text(10pt, fill: soft)
  block(below: 1em, text(22pt, weight: "bold", title))
  text(10pt, fill: soft, status)
  body
}
