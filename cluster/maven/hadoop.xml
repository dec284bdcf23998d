<?xml version="1.0"?>
<!-- Hadoop's daemons and clients. hadoop-minicluster is here because it depends on all of them,
     and on the HDFS test jar, the only one that holds the webapps directory that a NameNode needs. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hotwords.cluster</groupId>
  <artifactId>hadoop</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <hadoop.version>3.5.0</hadoop.version>
    <!-- The newest hadoop-streaming that resolves. It runs on the newer Hadoop unchanged. -->
    <streaming.version>3.4.2</streaming.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-minicluster</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-streaming</artifactId>
      <version>${streaming.version}</version>
    </dependency>
  </dependencies>
</project>
