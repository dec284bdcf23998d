<?xml version="1.0"?>
<configuration>
  <!-- Each queue is guaranteed half of the cluster, and a single user may use the entire cluster. -->
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,nightly</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.default.maximum-capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.default.user-limit-factor</name><value>2</value></property>
  <property><name>yarn.scheduler.capacity.root.nightly.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.nightly.maximum-capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.nightly.user-limit-factor</name><value>2</value></property>
  <property><name>yarn.scheduler.capacity.maximum-am-resource-percent</name><value>0.5</value></property>

  <!-- All nodes share one machine, so delay scheduling gains no locality. -->
  <property><name>yarn.scheduler.capacity.node-locality-delay</name><value>0</value></property>
  <property><name>yarn.scheduler.capacity.per-node-heartbeat.maximum-offswitch-assignments</name><value>8</value></property>
</configuration>
