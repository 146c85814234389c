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
    <!-- What is installed in Felix. -->
    <dependencySet>
      <outputDirectory>bundles</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>dev.weft:weft-spi</include>
        <include>dev.weft:weft-engine</include>
        <include>dev.weft:weft-registry</include>
        <include>dev.weft:weft-shm</include>
        <include>dev.weft:weft-tcp</include>
        <include>dev.weft:weft-udp</include>
        <include>dev.weft:weft-libfabric</include>
        <include>dev.weft:weft-ucx</include>
        <include>dev.weft:weft-coll</include>
        <include>dev.weft:weft-rxm</include>
        <include>dev.weft:weft-rxd</include>
        <include>dev.weft:weft-link</include>
        <include>dev.weft:weft-noop</include>
        <include>dev.weft:weft-perf</include>
        <include>dev.weft:weft-profile</include>
        <include>dev.weft:weft-trace</include>
        <include>dev.weft:weft-debug</include>
        <include>dev.weft:weft-control</include>
        <include>com.google.code.gson:gson</include>
        <include>net.java.dev.jna:jna</include>
        <include>org.apache.felix:org.apache.felix.configadmin</include>
        <include>org.apache.felix:org.apache.felix.fileinstall</include>
        <include>org.apache.felix:org.apache.felix.scr</include>
        <include>org.osgi:org.osgi.service.component</include>
        <include>org.osgi:org.osgi.util.*</include>
      </includes>
    </dependencySet>
  </dependencySets>

  <!-- Which fragments exist depends on the compilers at hand, so they cannot be dependencies. -->
  <fileSets>
    <fileSet>
      <directory>../../native-fragments/target/fragments</directory>
      <outputDirectory>bundles</outputDirectory>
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
