"""Writes reference.json: sentence-transformers' own vectors, which real.rs compares with ours.

Run it with `python tests/embedder/reference.py` after `pip install sentence-transformers`.
"""

import json
from pathlib import Path

from sentence_transformers import SentenceTransformer

MODELS = ["all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"]
TEXTS = [
    "The striker scored twice in the second half.",
    "",
    "  Crème BRÛLÉE für zwölf Gäste –\tso ﬁne! 🍮\n",
    "港口今天有大雾。किसान खेत में हैं",
    # Past either model's limit, with a new subject between 128 and 256 tokens and another beyond.
    "Knead the dough and let it rise. " * 15 + "Reef the sail in a gale. " * 18 + "Castle your king early. " * 20,
]


def main() -> None:
    vectors = {
        model: [
            [round(value, 4) for value in vector]
            for vector in SentenceTransformer(f"sentence-transformers/{model}", device="cpu")
            .encode(TEXTS, normalize_embeddings=True)
            .tolist()
        ]
        for model in MODELS
    }
    text = json.dumps({"texts": TEXTS, "vectors": vectors}, ensure_ascii=False, separators=(",", ":"))
    Path(__file__).with_suffix(".json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
