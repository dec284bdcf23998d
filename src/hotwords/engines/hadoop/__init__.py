"""The engine that runs on YARN, stores on HDFS and publishes to Hive."""
