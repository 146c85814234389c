<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>weft-examples</artifactId>
  <description>Programs to read and run, built here so that they keep compiling.</description>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-mpi</artifactId>
    </dependency>
  </dependencies>
</project>
