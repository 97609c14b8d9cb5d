"""Times Latenta's embedder beside ONNX Runtime on all-MiniLM-L6-v2, and compares their vectors.

    pip install huggingface_hub numpy onnxruntime "tokenizers>=1"
    python benches/embedder.py CORPUS.jsonl.gz...

Each line of a corpus is a JSON object with a "text". Both sides tokenise, encode and pool on the same number of
threads, in turns; the best round of each is shown.
"""

import argparse
import gzip
import json
import os
import resource
import subprocess
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOKENS = 256
# sentence-transformers' default, and a smaller size that pads less. ONNX Runtime is credited with the faster.
BATCH_SIZES = (32, 8)


def build() -> str:
    """The path of the Rust half, freshly built."""
    command = ["cargo", "bench", "--bench", "embedder", "--no-run", "--message-format=json"]
    output = subprocess.check_output(command, cwd=Path(__file__).parent, text=True)
    messages = (json.loads(line) for line in output.splitlines())
    return next(str(m["executable"]) for m in messages if m.get("executable") and m["target"]["kind"] == ["bench"])


def run_onnx(session: InferenceSession, tokeniser: CompiledTokenizer, texts: list[str], size: int) -> np.ndarray:
    """Unit vectors, from batches of texts with like numbers of tokens."""
    encodings = tokeniser.encode_batch(texts, padding=None, truncation=Truncation(MAX_TOKENS))
    tokens = [encoding.ids for encoding in encodings]
    order = np.argsort([len(ids) for ids in tokens])
    vectors = np.empty((len(texts), session.get_outputs()[0].shape[-1]), np.float32)
    for start in range(0, len(texts), size):
        batch = order[start : start + size]
        ids, mask = np.zeros((2, len(batch), len(tokens[batch[-1]])), np.int64)
        for row, text in enumerate(batch):
            ids[row, : len(tokens[text])], mask[row, : len(tokens[text])] = tokens[text], 1
        hidden = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        vectors[batch] = (mask[:, None].astype(np.float32) @ hidden)[:, 0]
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def run_latenta(program: str, texts: list[str], threads: int) -> tuple[np.ndarray, float, float]:
    """The vectors, the wall time of embedding, and the CPU time of the whole process, loading included."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "texts.json"), Path(folder, "vectors")
        source.write_text(json.dumps(texts))
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        environment = os.environ | {"RAYON_NUM_THREADS": str(threads)}
        times = json.loads(subprocess.check_output([program, MODEL, source, target], env=environment))
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        return np.fromfile(target, np.float32).reshape(len(texts), -1), times["embed"], cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--texts", type=int, default=1000, help="texts to take from each corpus")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--program", help="benches/embedder.rs, already built")
    args = parser.parse_args()

    program = args.program or build()
    options = SessionOptions()
    options.intra_op_num_threads = args.threads
    session = InferenceSession(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), options)
    tokeniser = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()

    for corpus in args.corpora:
        with gzip.open(corpus, "rt", encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in islice(lines, args.texts)]
        ours, theirs = [], []
        for _ in range(args.rounds):
            vectors, *times = run_latenta(program, texts, args.threads)
            ours.append(times)
            for size in BATCH_SIZES:
                wall, cpu = time.perf_counter(), time.process_time()
                expected = run_onnx(session, tokeniser, texts, size)
                theirs.append([time.perf_counter() - wall, time.process_time() - cpu])
        print(f"{corpus.name}: {len(texts)} texts, lowest cosine {(vectors * expected).sum(axis=1).min():.6f}")
        for clock, our, their in zip(("wall", "CPU"), np.min(ours, axis=0), np.min(theirs, axis=0)):
            print(f"  {clock:4}  Latenta {our:6.2f} s  ONNX Runtime {their:6.2f} s  ratio {our / their:.2f}")


if __name__ == "__main__":
    main()
