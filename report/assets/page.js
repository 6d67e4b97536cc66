// The page's behaviour: filling packed parts, listing hits, and keeping the reader's place in the browser's history.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const form = document.querySelector("form");
const search = form.querySelector("input");
const filters = all(".filters button");
const [contents, hits] = [byId("contents"), byId("hits")];
const cards = all("article");
const landmarks = all("#summary, #key, h2[id], article, figure[id], #dependencies details");
const WIDEST_ON_PAPER = 640; // pixels on the screen
const isOn = (button) => button.getAttribute("aria-pressed") === "true";

// The reader's place is a landmark and its distance from the top, since parts above it may yet change height.

function place() {
  const landmark = landmarks.find((element) => element.getBoundingClientRect().bottom > innerHeight / 4);
  return landmark ? { id: landmark.id, top: landmark.getBoundingClientRect().top } : null;
}

function goTo(where) {
  const shift = where ? byId(where.id).getBoundingClientRect().top - where.top : 0;
  if (Math.abs(shift) >= 1) scrollBy(0, shift);
}

// Packed parts (see packing.py)

let parts = [];
let proofsOpen = null; // until the reader opens or closes them all

async function unpack() {
  if (!byId("pack")) return;
  const text = atob(byId("pack").textContent);
  const bytes = new Uint8Array(text.length).map((_, k) => text.charCodeAt(k));
  parts = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function fill(places) {
  for (const empty of places.filter((element) => element.dataset.part)) {
    empty.innerHTML = parts[empty.dataset.part];
    delete empty.dataset.part;
    nearing.unobserve(empty);
    if (proofsOpen !== null) for (const proof of all("details.proof", empty)) proof.open = proofsOpen;
  }
}

const nearing = new IntersectionObserver(
  (entries) => {
    const near = entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target);
    const where = near.length ? place() : null;
    fill(near);
    goTo(where);
  },
  { rootMargin: "100% 0px" },
);

// The list of hits takes the place of the contents.

let records;
let beforeSearch = null;

function hitOf(card) {
  const item = document.createElement("li");
  item.append(...all(":scope > header, :scope > .description", card).map((part) => part.cloneNode(true)));
  return item;
}

function list() {
  const tags = filters.filter(isOn).map((button) => button.value);
  const wanted = tags.length > 0 || search.value.trim() !== "";
  if (wanted && hits.hidden) beforeSearch = place();
  if (!wanted) return showContents(hits.hidden ? null : beforeSearch);
  records ??= cards.map(recordOf);
  const isTagged = (card) => !tags.length || card.dataset.tags.split(" ").some((tag) => tags.includes(tag));
  const found = ranked(records, search.value).filter(isTagged);
  hits.querySelector("ol").replaceChildren(...found.map(hitOf));
  hits.querySelector("output").value = `${found.length} of ${cards.length} results`;
  [hits.hidden, contents.hidden] = [false, true];
  scrollTo(0, 0);
}

function showContents(where) {
  [hits.hidden, contents.hidden] = [true, false];
  hits.querySelector("ol").replaceChildren();
  goTo(where);
}

function press(tags) {
  for (const button of filters) button.setAttribute("aria-pressed", tags.includes(button.value));
}

// History. Links are ordinary links; each entry also remembers its search and its place.

function remember() {
  const tags = filters.filter(isOn).map((button) => button.value);
  const view = hits.hidden ? { place: place() } : { place: beforeSearch, listAt: scrollY };
  history.replaceState({ query: search.value, tags, ...view }, "");
}

function arrive() {
  const state = history.state;
  press(state?.tags ?? []);
  search.value = state?.query ?? search.value;
  if (state?.listAt !== undefined) {
    list();
    beforeSearch = state.place;
    return scrollTo(0, state.listAt);
  }
  showContents();
  const target = byId(state?.place?.id ?? location.hash.slice(1));
  if (!target) return scrollTo(0, 0);
  if (target.matches("article, figure")) fill(all("[data-part]", target));
  if (target.id === location.hash.slice(1)) {
    const details = target.matches("details") ? target : target.matches("article") && target.querySelector(".proof");
    if (details && !state) details.open = true;
  }
  if (state?.place) goTo(state.place);
  else target.scrollIntoView();
}

// In a graph, light a node, everything under it and everything that rests on it.

function trace(graph, node) {
  for (const element of all(".lit")) element.classList.remove("lit");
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

// Paper does not scroll, so what cannot wrap is set smaller there.
function fitToPaper() {
  const widths = all(".formula math").map((math) => [math, math.getBoundingClientRect().width]);
  for (const [math, width] of widths) if (width > WIDEST_ON_PAPER) math.style.setProperty("--fit", WIDEST_ON_PAPER / width);
}

function listen() {
  search.oninput = list;
  form.onsubmit = (event) => {
    event.preventDefault();
    if (hits.hidden) list();
    else hits.querySelector("li a")?.click();
  };
  for (const button of filters)
    button.onclick = () => {
      button.setAttribute("aria-pressed", !isOn(button));
      list();
    };
  byId("unfold").onclick = ({ target }) => {
    const where = place();
    proofsOpen = !proofsOpen;
    for (const proof of all("details.proof")) proof.open = proofsOpen;
    target.textContent = proofsOpen ? "Close all proofs" : "Open all proofs";
    goTo(where);
  };
  for (const type of ["mouseover", "focusin"])
    byId("dependencies")?.addEventListener(type, ({ target }) => trace(target.closest(".graph"), target.closest("[data-node]")));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      search.value = "";
      press([]);
      list();
    } else if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.select();
      search.focus();
    }
  });
  addEventListener("click", (event) => {
    const address = event.target.closest("a[href]")?.getAttribute("href");
    if (!address || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    remember();
    if (address !== location.hash) return;
    event.preventDefault(); // the browser would replace this entry, and with it the search
    history.pushState(null, "", address);
    arrive();
  });
  let pause;
  for (const type of ["scroll", "input"])
    addEventListener(type, () => {
      clearTimeout(pause);
      pause = setTimeout(remember, 200);
    });
  addEventListener("popstate", arrive);
  addEventListener("beforeprint", () => {
    fill(all("[data-part]"));
    const closed = all("details:not([open])");
    for (const details of closed) details.open = true;
    fitToPaper();
    addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
  });
}

history.scrollRestoration = "manual";
form.hidden = false;
unpack().then(() => {
  listen();
  if (history.state || location.hash) arrive();
  else list();
  for (const empty of all("[data-part]")) nearing.observe(empty);
  document.body.classList.add("ready");
});
