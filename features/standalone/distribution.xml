<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>standalone</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <dependencySets>
    <!-- The class path of a program. -->
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>dev.weft:weft-api</include>
        <include>dev.weft:weft-embed</include>
        <include>dev.weft:weft-messenger</include>
        <include>dev.weft:weft-job</include>
        <include>dev.weft:weft-mpi</include>
        <include>org.apache.felix:org.apache.felix.framework</include>
      </includes>
    </dependencySet>
    <!-- What only the weft command needs, kept apart so that it hides no library of a program. -->
    <dependencySet>
      <outputDirectory>cli</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>dev.weft:weft-cli</include>
        <include>dev.weft:weft-control</include>
        <include>dev.weft:weft-spi</include>
        <include>com.google.code.gson:gson</include>
        <include>info.picocli:picocli</include>
        <include>org.hdrhistogram:HdrHistogram</include>
      </includes>
    </dependencySet>
  </dependencySets>

  <fileSets>
    <fileSet>
      <directory>../runtime/target/classes/META-INF/weft/bundles</directory>
      <outputDirectory>bundles</outputDirectory>
      <includes>
        <include>*.jar</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>src/main/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>../../cnf</directory>
      <outputDirectory>etc</outputDirectory>
      <excludes>
        <exclude>*.bnd</exclude>
      </excludes>
    </fileSet>
    <!-- What only `weft shell` and `weft console` install. Each of those modules gathers its own. -->
    <fileSet>
      <directory>../../bundles/tools/shell/target/bundles</directory>
      <outputDirectory>shell</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../../bundles/tools/console/target/bundles</directory>
      <outputDirectory>console</outputDirectory>
    </fileSet>
  </fileSets>
</assembly>
