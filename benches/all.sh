#!/bin/sh
# Reproduces every figure in docs/, in about an hour on two cores. Run it in a virtual environment, on an idle
# machine, with LATENTA_CORPORA naming the folder of the corpora. It needs GNU time and fasttext, and
# empties target/release to time a cold build.
set -eu
cd "$(dirname "$0")/.."
: "${LATENTA_CORPORA:?name the folder of the corpora}"

cargo fetch --locked
cargo clean --release
time -p cargo build --release --quiet
pip install --quiet ./python bertopic huggingface_hub matplotlib onnxruntime pandas pyarrow scikit-learn "tokenizers>=1"

python benches/quality.py
python benches/paper.py
python benches/speed.py
python benches/bertopic.py
python benches/mix.py
python benches/stories.py
python benches/trends.py
cargo bench --bench engine
cargo bench --bench library -- "$LATENTA_CORPORA/agnews.train.jsonl.gz"
python benches/embedder.py "$LATENTA_CORPORA/banking77.test.jsonl.gz" "$LATENTA_CORPORA/agnews.test.jsonl.gz"
python python/benches/speed.py "$LATENTA_CORPORA/20ng.train.jsonl.gz" "$LATENTA_CORPORA/20ng.test.jsonl.gz" \
    --topics 20 --command target/release/latenta
python python/benches/sample_size.py "$LATENTA_CORPORA" bbc agnews 20ng stackoverflow banking77
