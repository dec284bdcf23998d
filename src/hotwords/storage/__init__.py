"""File systems behind one protocol: a local directory, or one on HDFS."""
