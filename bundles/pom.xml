<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>weft-bundles</artifactId>
  <packaging>pom</packaging>
  <description>Builds each module under it as an OSGi bundle.</description>

  <modules>
    <module>core/api</module>
    <module>core/spi</module>
    <module>core/engine</module>
    <module>core/registry</module>
    <module>core/embed</module>
    <module>providers/shm</module>
    <module>providers/tcp</module>
    <module>providers/udp</module>
    <module>providers/libfabric</module>
    <module>providers/ucx</module>
    <module>layers/coll</module>
    <module>layers/rxm</module>
    <module>layers/rxd</module>
    <module>layers/link</module>
    <module>hooks/noop</module>
    <module>hooks/perf</module>
    <module>hooks/profile</module>
    <module>hooks/trace</module>
    <module>hooks/debug</module>
    <module>mpi/job</module>
    <module>mpi/mpi</module>
    <module>tools/control</module>
    <module>tools/shell</module>
    <module>tools/console</module>
    <module>tools/cli</module>
    <module>testing/conformance</module>
    <module>testing/examples</module>
  </modules>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>bnd-process</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestFile>${project.build.outputDirectory}/META-INF/MANIFEST.MF</manifestFile>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
