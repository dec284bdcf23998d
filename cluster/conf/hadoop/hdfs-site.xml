<?xml version="1.0"?>
<configuration>
  <property><name>dfs.replication</name><value>1</value></property>
  <property><name>dfs.permissions.enabled</name><value>true</value></property>

  <property><name>dfs.namenode.http-address</name><value>@HOST@:9870</value></property>
  <property><name>dfs.datanode.hostname</name><value>@HOST@</value></property>
  <property><name>dfs.datanode.http.address</name><value>@HOST@:9864</value></property>
  <property><name>dfs.datanode.address</name><value>@HOST@:9866</value></property>
  <property><name>dfs.datanode.ipc.address</name><value>@HOST@:9867</value></property>
  <!-- An address in a network namespace has no reverse DNS. -->
  <property><name>dfs.namenode.datanode.registration.ip-hostname-check</name><value>false</value></property>

  <!-- Leave safe mode as soon as the DataNode has reported, and no sooner. -->
  <property><name>dfs.namenode.safemode.min.datanodes</name><value>1</value></property>
  <property><name>dfs.namenode.safemode.extension</name><value>0</value></property>
  <property><name>dfs.namenode.safemode.recheck.interval</name><value>100</value></property>
  <property><name>dfs.heartbeat.interval</name><value>1s</value></property>
</configuration>
