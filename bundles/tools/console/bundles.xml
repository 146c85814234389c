<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>bundles</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <!-- The names hold no version, so that a jar from an earlier build is replaced. -->
  <files>
    <file>
      <source>${project.build.directory}/${project.build.finalName}.jar</source>
      <destName>${project.artifactId}.jar</destName>
    </file>
  </files>
  <dependencySets>
    <!-- The control bundle and what it needs, but the API, which the launcher shares. -->
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <includes>
        <include>dev.weft:weft-control</include>
        <include>dev.weft:weft-spi</include>
        <include>com.google.code.gson:gson</include>
      </includes>
    </dependencySet>
    <dependencySet>
      <scope>provided</scope>
      <useProjectArtifact>false</useProjectArtifact>
      <useTransitiveDependencies>false</useTransitiveDependencies>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <includes>
        <include>commons-*:*</include>
        <include>org.apache.felix:*</include>
        <include>org.osgi:org.osgi.service.component</include>
        <include>org.osgi:org.osgi.service.log</include>
        <include>org.osgi:org.osgi.util.*</include>
        <include>org.owasp.encoder:encoder</include>
        <include>org.slf4j:slf4j-api</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
