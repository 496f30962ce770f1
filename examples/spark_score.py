"""Batch scoring in PySpark: adds a prediction and topic shares to every review.

python examples/spark_score.py model.ctrf examples/reviews.jsonl scored

Run like that it uses local mode; under spark-submit, the executors need ctrf installed.
"""

import sys

import pandas as pd
from pyspark.sql import SparkSession
from pyspark.sql.functions import pandas_udf

import ctrf


def main(model_path: str, reviews_path: str, output_path: str) -> None:
    spark = SparkSession.builder.appName("ctrf scoring").getOrCreate()
    # Spark already runs one task on each core.
    regressor = spark.sparkContext.broadcast(ctrf.load(model_path).set_params(threads=1))

    def score(texts: pd.Series) -> pd.DataFrame:
        result = regressor.value.infer(texts)
        result.raise_errors()
        return pd.DataFrame({"prediction": result.predictions[:, 0], "topics": list(result.topics)})

    scored = pandas_udf(score, "prediction double, topics array<float>")
    reviews = spark.read.json(reviews_path)
    rows = reviews.withColumn("scored", scored("text")).select(*reviews.columns, "scored.*")
    rows.write.json(output_path)
    spark.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
