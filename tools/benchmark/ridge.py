"""Ridge regression on sublinear TF-IDF, with penalties tuned on hotel's training set.

As a script it fits bigrams to a JSON Lines file, to show the memory of a process with nothing else.
"""

import json
import math
import sys
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

PENALTIES = {1: 0.3, 2: 0.1}  # by the longest n-gram


def tfidf(longest: int) -> Any:
    return TfidfVectorizer(sublinear_tf=True, min_df=2, ngram_range=(1, longest))


def ridge(longest: int, penalty: float | None = None) -> Any:
    return make_pipeline(tfidf(longest), Ridge(penalty or PENALTIES[longest]))


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    ridge(2).fit([row["text"] for row in rows], [math.log(row["rating"]) for row in rows])
