// Search, filters and highlighting. The page is complete without them.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const form = document.querySelector("form");
const search = form.querySelector("input");
const filters = all(".filters button");
const plain = (text) => text.normalize("NFKC").toLowerCase();
const cards = all("article").map((card) => [card, plain(`${card.textContent} ${card.dataset.words}`)]);
const isOn = (button) => button.getAttribute("aria-pressed") === "true";

function filter() {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  const verdicts = filters.filter(isOn).map((button) => button.value);
  for (const [card, text] of cards) {
    const wanted = !verdicts.length || verdicts.includes(card.dataset.verdict);
    card.hidden = !(wanted && words.every((word) => text.includes(word)));
  }
  for (const section of all("section.results")) section.hidden = !section.querySelector("article:not([hidden])");
  const filtered = document.body.classList.toggle("filtered", words.length + verdicts.length > 0);
  const shown = cards.filter(([card]) => !card.hidden).length;
  form.querySelector("output").value = filtered ? `${shown} of ${cards.length} results` : "";
}

function clear() {
  search.value = "";
  for (const button of filters) button.setAttribute("aria-pressed", false);
  filter();
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  if (!target.checkVisibility()) clear();
  const details = target.matches("details") ? target : target.querySelector(":scope > .proof");
  if (details) details.open = true;
  target.scrollIntoView();
}

// Light a node, everything under it and everything that rests on it.
function trace(graph, node) {
  for (const element of all(".lit", graph)) element.classList.remove("lit");
  for (const [near, far] of node ? [["from", "to"], ["to", "from"]] : []) {
    const reached = new Set([node.dataset.node]);
    for (const id of reached) {
      graph.querySelector(`[data-node="${id}"]`).classList.add("lit");
      for (const edge of all(`[data-${near}="${id}"]`, graph)) {
        edge.classList.add("lit");
        reached.add(edge.dataset[far]);
      }
    }
  }
}

form.hidden = false;
form.onsubmit = (event) => event.preventDefault();
search.oninput = filter;
for (const button of filters)
  button.onclick = () => {
    button.setAttribute("aria-pressed", !isOn(button));
    filter();
  };
document.getElementById("unfold").onclick = ({ target }) => {
  const opening = target.textContent.startsWith("Open");
  for (const proof of all("details.proof")) proof.open = opening;
  target.textContent = opening ? "Close all proofs" : "Open all proofs";
};
for (const graph of all(".graph")) {
  for (const type of ["mouseover", "focusin"])
    graph.addEventListener(type, ({ target }) => trace(graph, target.closest("[data-node]")));
  for (const type of ["mouseleave", "focusout"]) graph.addEventListener(type, () => trace(graph, null));
}
addEventListener("keydown", (event) => {
  if (event.key === "Escape") clear();
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
addEventListener("click", ({ target }) => reveal(target.closest("a[href]")?.getAttribute("href") ?? ""));
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("beforeprint", () => {
  const closed = all("details:not([open])");
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
reveal(location.hash);
