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
    <file>
      <source>gosh_profile</source>
      <outputDirectory>etc</outputDirectory>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <scope>provided</scope>
      <useProjectArtifact>false</useProjectArtifact>
      <useTransitiveDependencies>false</useTransitiveDependencies>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <includes>
        <include>org.apache.felix:org.apache.felix.gogo.*</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
