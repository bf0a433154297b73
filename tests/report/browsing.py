"""What the tests of the web page share."""

WIDE = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 700}
HIGHLIGHTED = """[...(CSS.highlights.get("found") ?? [])].map(found => {
  const range = new Range();
  range.setStart(found.startContainer, found.startOffset);
  range.setEnd(found.endContainer, found.endOffset);
  return range.toString();
})"""
ARABIC = "Python هي لغة برمجة سريعة."
