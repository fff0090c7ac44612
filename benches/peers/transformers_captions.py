"""Describes pictures with Python's transformers, as `--vision-model smolvlm` does, and prints JSON."""

import json
import re
import sys
import time
from typing import Any

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

QUESTION = "What is the main subject of this picture? Answer in one sentence."
OPENING = "A"
MOST_TOKENS = 60
AFTER_SENTENCE = re.compile(r"""(?:(?<=[.!?])|(?<=[.!?]"))\s""")


def main(name: str, files: list[str]) -> None:
    # More threads spin while they wait, which would flatter us.
    torch.set_num_threads(1)
    repository, commit = name.split("@")
    processor = AutoProcessor.from_pretrained(repository, revision=commit, do_image_splitting=False)
    model = AutoModelForImageTextToText.from_pretrained(repository, revision=commit, dtype=torch.float32)
    turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": QUESTION}]}
    prompt = processor.apply_chat_template([turn], add_generation_prompt=True) + f" {OPENING}"

    def describe(file: str) -> str:
        given = processor(text=prompt, images=[Image.open(file)], return_tensors="pt")

        def sentences(tokens: Any) -> list[str]:
            answer = processor.decode(tokens[0, given["input_ids"].shape[1] :], skip_special_tokens=True)
            return AFTER_SENTENCE.split(OPENING + answer)

        def has_a_sentence(tokens: Any, scores: Any, **_: Any) -> bool:
            return len(sentences(tokens)) > 1

        stop = [has_a_sentence]
        return sentences(model.generate(**given, do_sample=False, max_new_tokens=MOST_TOKENS, stopping_criteria=stop))[
            0
        ]

    started = time.process_time()
    answers = [describe(file) for file in files]
    json.dump({"answers": answers, "cpu_seconds": time.process_time() - started}, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
