<?xml version="1.0"?>
<configuration>
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.application.classpath</name><value>$HADOOP_CONF_DIR,$HADOOP_MAPRED_HOME/share/hadoop/common/*</value></property>
  <property><name>mapreduce.shuffle.port</name><value>${node.shuffle.port}</value></property>

  <!-- A client queries the history server for a job whose application master has exited. -->
  <property><name>mapreduce.jobhistory.address</name><value>@HOST@:10020</value></property>
  <property><name>mapreduce.jobhistory.admin.address</name><value>@HOST@:10033</value></property>
  <property><name>mapreduce.jobhistory.webapp.address</name><value>@HOST@:19888</value></property>
</configuration>
