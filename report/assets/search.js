// Ranks the results against a query. A word counts for most in an id, then in a description, then anywhere else.
const WEIGHTS = { id: 6, description: 4, rest: 1 };
const SMALL_WORDS = new Set(["a", "an", "and", "for", "in", "is", "of", "on", "the", "to", "with"]);

// Case, accents, hyphens, apostrophes and a plural's "s" make no difference.
function wordsOf(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}|['’ʼ`´](s\b)?/gu, "");
  return (plain.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => word.replace(/(?<=...[^s])s$/, ""));
}

function recordOf(card) {
  const field = (text) => {
    const words = wordsOf(text);
    return [...new Set([...words, ...wordsOf(text.replace(/[-‐‑–]/g, ""))])];
  };
  const id = card.querySelector("h3").textContent;
  const description = card.querySelector(".description")?.textContent ?? "";
  return { card, name: wordsOf(id).join(" "), id: field(id), description: field(description), rest: field(card.dataset.words) };
}

// 1 for the word itself, and less for a longer word that it begins.
const likeness = (words, word) => (words.includes(word) ? 1 : words.some((other) => other.startsWith(word)) ? 0.6 : 0);

// What each word of the query earns in one record. A run of words also matches its initials in an id: "md", "ucb".
function earnings(record, words) {
  const named = new Set(record.id.filter((part) => words.some((word) => part.startsWith(word))));
  const earned = words.map((word) =>
    Object.entries(WEIGHTS).reduce((sum, [field, weight]) => Math.max(sum, weight * likeness(record[field], word)), 0),
  );
  const initials = words.map((word) => word[0]).join("");
  for (const part of record.id) {
    const at = part.length > 1 ? initials.indexOf(part) : -1;
    if (at < 0) continue;
    named.add(part);
    for (let k = at; k < at + part.length; k++) earned[k] = Math.max(earned[k], WEIGHTS.id);
  }
  return { earned, share: named.size / record.id.length };
}

// The cards that have the most of the words, best first: by where the words are, how much of the id they name, and
// whether the result is a headline or an erratum.
function ranked(records, query) {
  const typed = wordsOf(query);
  const words = typed.some((word) => !SMALL_WORDS.has(word)) ? typed.filter((word) => !SMALL_WORDS.has(word)) : typed;
  if (!words.length) return records.map(({ card }) => card);
  const scored = records.map((record) => {
    const { earned, share } = earnings(record, words);
    const tags = record.card.dataset.tags.split(" ");
    const standing = 2 * tags.includes("headline") - 2 * tags.includes("errata");
    const mean = earned.reduce((sum, value) => sum + value) / words.length;
    const score = mean + 4 * share + standing + 100 * (record.name === typed.join(" "));
    return { card: record.card, score, found: earned.filter(Boolean).length };
  });
  const most = Math.max(...scored.map(({ found }) => found), Math.floor(words.length / 2) + 1);
  const best = scored.filter(({ found }) => found === most);
  return best.sort((first, second) => second.score - first.score).map(({ card }) => card);
}
