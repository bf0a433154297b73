"use strict";

const dialog = document.getElementById("citation");
const form = document.getElementById("filters");
const cards = [...document.querySelectorAll(".card")];
const facets = ["topic", "stance", "strength", "quote"];
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
let searchable;

function openCitation(link) {
  const copies = link.dataset.cards.split(" ").map((id) => {
    const copy = document.getElementById(id).cloneNode(true);
    copy.removeAttribute("id");
    copy.hidden = false;
    const details = copy.querySelector("details");
    details.querySelector("summary").remove();
    // The passage holds the quote, so it takes the quote's place.
    const passage = details.querySelector(".passage");
    if (passage) copy.querySelector("blockquote").replaceWith(details.querySelector(".label"), passage);
    details.replaceWith(...details.children);
    return copy;
  });
  document.getElementById("citation-title").textContent = link.getAttribute("aria-label");
  document.getElementById("citation-body").replaceChildren(...copies);
  dialog.showModal();
  dialog.scrollTop = 0;
}

function applyFilters() {
  const textOf = (card) => [...card.querySelectorAll(":scope > blockquote, :scope > .meta")].map((part) => part.innerText);
  searchable ??= cards.map((card) => fold(textOf(card).join(" ")));
  const words = fold(form.elements.search.value).split(/\s+/).filter(Boolean);
  const chosen = facets.map((name) => [name, form.elements[name].value]).filter(([, value]) => value);
  const topics = new Set();
  let shown = 0;
  cards.forEach((card, index) => {
    const fits = chosen.every(([name, value]) => card.dataset[name].split(" ").includes(value));
    card.hidden = !fits || !words.every((word) => searchable[index].includes(word));
    if (!card.hidden) {
      shown += 1;
      topics.add(card.dataset.topic);
    }
  });
  const filtering = words.length + chosen.length > 0;
  document.body.classList.toggle("filtering", filtering);
  for (const finding of document.querySelectorAll(".finding")) {
    finding.hidden = filtering && !topics.has(finding.dataset.topic);
  }
  showCount(shown);
}

function showCount(shown) {
  const output = form.querySelector("output");
  output.textContent = output.dataset.wording.replace("{shown}", shown).replace("{total}", cards.length);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.dataset.cards && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    openCitation(link);
  } else if (link?.getAttribute("href").startsWith("#")) {
    dialog.close();
    if (document.getElementById(link.hash.slice(1))?.hidden) {
      form.reset();
      applyFilters();
    }
  } else if (event.target === dialog || event.target.closest("dialog button")) {
    dialog.close();
  }
});
form.addEventListener("input", applyFilters);
form.addEventListener("reset", () => setTimeout(applyFilters));
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = cards.length === 0;
showCount(cards.length);
