// Each entry of the browser's history holds the filters and the open citation, so Back undoes one step in the page.

const TYPING_PAUSE = cardCount > 1000 ? 200 : 0;
const SETTLING_FRAMES = document.querySelector(".batch") ? 10 : 0;
let typing;
let settling;
let isGoingBack = false;
let afterGoingBack = null;
let currentHit = 0;

function currentView() {
  return { filters: filtersInForce, citation: citations.indexOf(openLink) };
}

function remember() {
  history.replaceState(currentView(), "");
}

function restore(view) {
  cancelAnimationFrame(settling);
  closeCitation();
  setFilters(view.filters);
  // A frame later, the browser has scrolled back to the sentence.
  const link = citations[view.citation];
  if (link) requestAnimationFrame(() => history.state?.citation === view.citation && openCitation(link));
}

// Going back takes a moment, and would undo a step made meanwhile.
function step(action) {
  if (isGoingBack) afterGoingBack = action;
  else action();
}

function cite(link) {
  if (link === openLink) return dismiss();
  if (!openLink) {
    // Closing the citation returns to this entry, and must leave the page where the reader has scrolled it.
    history.scrollRestoration = "manual";
    history.pushState(currentView(), "");
    history.scrollRestoration = "auto";
  }
  openCitation(link);
  remember();
}

function dismiss() {
  if (!openLink) return;
  closeCitation();
  isGoingBack = true;
  history.back();
  // A viewer that embeds the page may not let it go back.
  setTimeout(resume, 1000);
}

function resume() {
  const waiting = afterGoingBack;
  isGoingBack = false;
  afterGoingBack = null;
  waiting?.();
}

// In a long page, a batch has its true size only once it is drawn, which takes a few frames and moves what follows.
function bringIntoView(element, framesLeft = SETTLING_FRAMES) {
  cancelAnimationFrame(settling);
  element.scrollIntoView();
  if (framesLeft > 0) settling = requestAnimationFrame(() => bringIntoView(element, framesLeft - 1));
}

function arrive() {
  const target = document.querySelector(":target");
  closeCitation();
  if (target?.closest(".filtered-out")) setFilters({});
  showFacets(false);
  remember();
  if (!target) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  bringIntoView(target);
}

function follow(link) {
  if (link.hash === location.hash) history.pushState(null, "");
  else location.hash = link.hash;
  arrive();
  if (link.dataset.source) {
    setFilters({ source: link.dataset.source });
    remember();
    showHit(0);
  }
}

function showHit(index) {
  currentHit = index;
  const hit = hits[index] ?? document.getElementById("nothing-found");
  const hasHeadingAbove = index === 0 && !hit.closest("#summary");
  bringIntoView(hasHeadingAbove ? (hit.closest("section") ?? hit) : hit);
}

function filter() {
  const filters = filtersInForm();
  if (JSON.stringify(filters) === JSON.stringify(filtersInForce)) return;
  if (openLink) closeCitation();
  else if (!isAnyFilter(filtersInForce)) history.pushState(currentView(), "");
  const beingRead = isAnyFilter(filters) ? null : hits.find((hit) => hit.getBoundingClientRect().bottom > form.offsetHeight);
  applyFilters(filters);
  remember();
  if (isAnyFilter(filters)) showHit(0);
  else if (beingRead) bringIntoView(beingRead);
}

function markCurrentSection() {
  const links = [...document.querySelectorAll("#contents a")];
  const current = links.findLast((link) => {
    const box = document.getElementById(link.getAttribute("href").slice(1)).getBoundingClientRect();
    return box.height > 0 && box.top < innerHeight / 4;
  });
  for (const link of links) link.ariaCurrent = link === current ? "location" : null;
}

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest("a[href^='#']");
  if (link) {
    event.preventDefault();
    step(() => (link.dataset.cards && citations.includes(link) ? cite(link) : follow(link)));
  } else if (event.target.matches("dialog:modal") || event.target.closest("dialog button")) {
    dismiss();
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && openLink) {
    event.preventDefault();
    dismiss();
  } else if (event.key === "/" && !event.target.closest("input, select") && !form.hidden) {
    event.preventDefault();
    form.elements.search.select();
  }
});
// A phone's Back button closes a modal dialog by itself.
dialog.addEventListener("close", () => dialog.open || dismiss());
wideScreen.addEventListener("change", () => openLink && openCitation(openLink));
form.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(step, TYPING_PAUSE, filter);
});
form.addEventListener("reset", () => setTimeout(step, 0, filter));
form.addEventListener("submit", (event) => event.preventDefault());
form.elements.search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || hits.length === 0) return;
  showHit((currentHit + hits.length + (event.shiftKey ? -1 : 1)) % hits.length);
});
addEventListener("popstate", (event) => {
  if (event.state) restore(event.state);
  setTimeout(() => (history.scrollRestoration = "auto"), 100);
  resume();
});
// The reader changed the address by hand.
addEventListener("hashchange", () => history.state ?? arrive());
addEventListener("scroll", markCurrentSection, { passive: true });

// A brief has no cards to filter.
if (cardCount > 0) startFilters();
if (history.state) restore(history.state);
else remember();
