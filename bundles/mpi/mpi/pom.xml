<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>weft-mpi</artifactId>
  <description>MPI, with the names and signatures of Open MPI's Java bindings.</description>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-job</artifactId>
    </dependency>
  </dependencies>
</project>
