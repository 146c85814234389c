<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-native-fragments</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>weft-ucx-native</artifactId>
  <packaging>pom</packaging>
  <description>The ucx provider's callbacks.</description>

  <properties>
    <host>ucx</host>
  </properties>
</project>
