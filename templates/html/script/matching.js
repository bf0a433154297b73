// Finding words in the page, and highlighting them. Nothing here changes the page's elements.

// Readers leave out these scripts' accents and vowel points. Elsewhere a mark makes another letter: パン is not バン.
const OPTIONAL_MARKS = /([\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}])\p{M}+/gu;
const UNSEEN = /[\p{Cf}\u0301\u0640\ufe0f]/gu;
const LETTER_WITH_MARKS = /\P{M}[\p{M}\uff9e\uff9f]*/gu;
const TYPED_AS = { "‘": "'", "’": "'", "“": '"', "”": '"', "‐": "-", "–": "-", "−": "-", ß: "ss", ς: "σ", ё: "е" };
const TYPED_OTHERWISE = new RegExp(`[${Object.keys(TYPED_AS).join("")}]`, "g");
const WITHIN_A_LINE = new Set(["A", "BDI", "CODE", "EM", "MARK", "S", "SPAN", "STRONG"]);
const HIGHLIGHTS_AT_A_TIME = 100;
let highlighting;

function fold(text) {
  if (/^[\0-\x7f]*$/.test(text)) return text.toLowerCase();
  const bare = text.normalize("NFKD").replace(OPTIONAL_MARKS, "$1").normalize("NFC").replace(UNSEEN, "");
  return bare.toLowerCase().replace(TYPED_OTHERWISE, (character) => TYPED_AS[character]);
}

// One pattern for each word, and for each phrase in quotation marks.
function patternsOf(query) {
  const terms = fold(query).replace(/[「」«»„]/g, '"').matchAll(/"([^"]*)"?|[^\s"]+/g);
  const wanted = [...terms].map(([word, phrase]) => (phrase ?? word).trim()).filter(Boolean);
  return wanted.map((term) => new RegExp(term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "g"));
}

// Calls `visit` with the text of each node that a search reads, and with a space where a block begins.
function readText(node, visit) {
  if (node.nodeType === Node.TEXT_NODE) {
    visit(node.data, node);
  } else if (!node.classList.contains("unsearched")) {
    if (!WITHIN_A_LINE.has(node.tagName)) visit(" ", null);
    for (let child = node.firstChild; child; child = child.nextSibling) readText(child, visit);
  }
}

function searchedText(element) {
  let text = "";
  readText(element, (piece) => (text += piece));
  return fold(`${text} ${element.dataset.words ?? ""}`);
}

function rangesOf(element, patterns) {
  let text = "";
  const origins = [];
  readText(element, (piece, node) => {
    for (const { 0: letter, index } of piece.matchAll(LETTER_WITH_MARKS)) {
      text += fold(letter);
      while (origins.length < text.length) origins.push({ node, start: index, end: index + letter.length });
    }
  });
  const matches = patterns.flatMap((pattern) => [...text.matchAll(pattern)]);
  return matches.map((match) => {
    const first = origins[match.index];
    const last = origins[match.index + match[0].length - 1];
    return new StaticRange({ startContainer: first.node, startOffset: first.start, endContainer: last.node, endOffset: last.end });
  });
}

function highlight(elements, patterns) {
  if (!CSS.highlights) return;
  clearTimeout(highlighting);
  CSS.highlights.delete("found");
  if (patterns.length === 0) return;
  const found = new Highlight();
  CSS.highlights.set("found", found);
  const continueFrom = (start) => {
    const end = start + HIGHLIGHTS_AT_A_TIME;
    for (const element of elements.slice(start, end)) {
      for (const range of rangesOf(element, patterns)) found.add(range);
    }
    if (end < elements.length) highlighting = setTimeout(continueFrom, 100, end);
  };
  continueFrom(0);
}
