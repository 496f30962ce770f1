"""Batch scoring in PySpark: adds a prediction and topic shares to every review.

python examples/spark_score.py model.ctrf examples/reviews.jsonl scored

Run like that it uses local mode; under spark-submit, the executors need ctrf installed.
A prediction is a rating, a list of ratings or a class, as the model has it.
"""

import sys

import pandas as pd
from pyspark.sql import SparkSession
from pyspark.sql.functions import pandas_udf, struct

import ctrf

Estimator = ctrf.Regressor | ctrf.Classifier | ctrf.TopicModel


def prediction_fields(estimator: Estimator) -> list[str]:
    if isinstance(estimator, ctrf.Classifier):
        types = {"b": "boolean", "i": "long", "f": "double", "O": "string"}
        return [f"prediction {types[estimator.classes_.dtype.kind]}", "probability double"]
    if isinstance(estimator, ctrf.Regressor):
        return [
            "prediction " + ("double" if len(estimator.model_.outputs) == 1 else "array<double>")
        ]
    return []


def score(estimator: Estimator, reviews: pd.DataFrame) -> pd.DataFrame:
    result = estimator.infer(reviews)
    result.report_faults()
    predictions = result.predictions
    scored: dict[str, object] = {}
    if isinstance(estimator, ctrf.Classifier):
        scored["prediction"] = result.classes
        scored["probability"] = predictions.max(axis=1)
    elif isinstance(estimator, ctrf.Regressor):
        scored["prediction"] = predictions[:, 0] if predictions.shape[1] == 1 else list(predictions)
    return pd.DataFrame({**scored, "topics": list(result.topics)})


def main(model_path: str, reviews_path: str, output_path: str) -> None:
    spark = SparkSession.builder.appName("ctrf scoring").getOrCreate()
    # Spark already runs one task on each core.
    estimator = ctrf.load(model_path).set_params(n_jobs=1)
    shared = spark.sparkContext.broadcast(estimator)

    def score_batch(reviews: pd.DataFrame) -> pd.DataFrame:
        return score(shared.value, reviews)

    schema = ", ".join([*prediction_fields(estimator), "topics array<float>"])
    columns = [*(estimator.model_.text_columns or ["text"]), *estimator.model_.feature_columns]
    reviews = spark.read.json(reviews_path)
    scored = pandas_udf(score_batch, schema)(struct(*columns))
    rows = reviews.withColumn("scored", scored).select(*reviews.columns, "scored.*")
    rows.write.json(output_path)
    spark.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
