"""How each verdict is shown. Every one has its own mark and words, so that none depends on colour."""

MARKS = {"proved": "✓", "tested": "≈", "cited": "†", "refuted": "✗", "undefined": "⊘", "vacuous": "∅", "unknown": "?"}
MARKS |= {"suspect": "!", "unread": "…"}

LABELS = {verdict: verdict for verdict in MARKS} | {"tested": "tested, no proof", "cited": "cited, taken on trust"}

MEANINGS = {
    "proved": "The kernel checked a proof for every size, and the numerical checks agree.",
    "tested": "There is no proof. Points that meet the hypotheses were tried, and none of them fails.",
    "cited": "A classical theorem, taken on trust and tested where it can be. Whatever rests on it says so.",
    "refuted": "It fails at a point that is certified in exact or interval arithmetic.",
    "undefined": "At a certified point that meets the hypotheses, the conclusion has no value.",
    "vacuous": "The kernel proved that the hypotheses contradict each other.",
    "suspect": "A link of a paper that fails as read, while one small edit of it is proved.",
    "unread": "A link of a paper that was not understood.",
    "unknown": "Anything else, such as a proof that breaks or a limit that was reached. The reason is given.",
}
