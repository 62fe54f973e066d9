"""Does the judge that AFTERWORD_JUDGE names tell a golden's right replies from wrong ones?

    python benchmarks/similarity.py

The pairs in similarity.csv are model-written and model-labelled.
"""

import asyncio
import csv
from pathlib import Path

from afterword.judge.models import open_judge
from afterword.judge.similarity import rate_similarity
from afterword.judge.spec import JudgeSpec
from afterword.settings import load_settings

PASSES_FROM = 3


async def main(pairs):
    settings = load_settings()
    judge, right = open_judge(JudgeSpec.from_settings(settings), settings), 0
    for number, pair in enumerate(pairs, 1):
        rating = (await rate_similarity(judge, pair["expected"], pair["reply"])).value
        if (rating.score >= PASSES_FROM) == (pair["same"] == "yes"):
            right += 1
        else:
            print(f"Pair {number} wrongly got {rating.score}: {pair['reply']}")
    print(f"{right} of {len(pairs)} right")
    await judge.close()


if __name__ == "__main__":
    with Path(__file__).with_suffix(".csv").open(newline="", encoding="utf-8") as file:
        asyncio.run(main(list(csv.DictReader(file))))
