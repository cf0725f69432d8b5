/**
 * unspool on Apache Spark: {@link dev.unspool.spark.Merge} is the job for {@code spark-submit}, and
 * {@link dev.unspool.spark.PerfSource} the table of samples. Neither is an API for Java.
 */
@NullMarked
package dev.unspool.spark;

import org.jspecify.annotations.NullMarked;
