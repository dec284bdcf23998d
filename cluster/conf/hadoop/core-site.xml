<?xml version="1.0"?>
<configuration>
  <property><name>fs.defaultFS</name><value>hdfs://@HOST@:8020</value></property>
  <!-- Neither user has a local account, so a group lookup would fail. -->
  <property><name>hadoop.user.group.static.mapping.overrides</name><value>dr.who=;hive=hive</value></property>
</configuration>
