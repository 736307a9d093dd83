"""Answers SQL over a Parquet table named input with Spark: run_spark.py INPUT SQL OUTPUT_FOLDER"""

import sys

from pyspark.sql import SparkSession

source, sql, output = sys.argv[1:]
spark = SparkSession.builder.config("spark.ui.enabled", "false").getOrCreate()
spark.read.parquet(source).createOrReplaceTempView("input")
spark.sql(sql).write.csv(output, header=True)
spark.stop()
