<?xml version="1.0" encoding="UTF-8"?>
<!-- The build fills in the versions, and leaves out the line of a fragment that it has no compiler for. -->
<!-- Fragments are optional requirements, since a condition on the processor has Karaf lose its own system bundle. -->
<features xmlns="http://karaf.apache.org/xmlns/features/v1.6.0" name="weft-OSGI_VERSION">
  <feature name="weft" version="OSGI_VERSION" description="The messenger over shm, tcp and udp, with the commands">
    <feature>weft-messenger</feature>
    <feature>weft-shm</feature>
    <feature>weft-tcp</feature>
    <feature>weft-udp</feature>
    <feature>weft-rxd</feature>
    <feature>weft-commands</feature>
  </feature>

  <feature name="weft-core" version="OSGI_VERSION" description="The registry, and no provider">
    <bundle>mvn:dev.weft/weft-api/VERSION</bundle>
    <bundle>mvn:dev.weft/weft-spi/VERSION</bundle>
    <bundle>mvn:dev.weft/weft-engine/VERSION</bundle>
    <bundle dependency="true">mvn:dev.weft/weft-engine-native/VERSION/jar/linux-x86-64</bundle>
    <requirement>osgi.identity;filter:="(osgi.identity=dev.weft.engine.linux-x86-64)";resolution:=optional</requirement>
    <bundle dependency="true">mvn:dev.weft/weft-engine-native/VERSION/jar/linux-aarch64</bundle>
    <requirement>osgi.identity;filter:="(osgi.identity=dev.weft.engine.linux-aarch64)";resolution:=optional</requirement>
    <bundle>mvn:dev.weft/weft-registry/VERSION</bundle>
    <bundle>mvn:dev.weft/weft-metatype/VERSION</bundle>
    <bundle dependency="true">mvn:org.apache.felix/org.apache.felix.scr/VERSION</bundle>
    <bundle dependency="true">mvn:org.osgi/org.osgi.service.component/VERSION</bundle>
    <bundle dependency="true">mvn:org.osgi/org.osgi.util.function/VERSION</bundle>
    <bundle dependency="true">mvn:org.osgi/org.osgi.util.promise/VERSION</bundle>
  </feature>

  <feature name="weft-messenger" version="OSGI_VERSION" description="Sends and receives by tag">
    <feature>weft-link</feature>
    <bundle>mvn:dev.weft/weft-messenger/VERSION</bundle>
  </feature>

  <feature name="weft-mpi" version="OSGI_VERSION" description="Jobs and package mpi">
    <feature>weft-link</feature>
    <feature>weft-coll</feature>
    <bundle>mvn:dev.weft/weft-job/VERSION</bundle>
    <bundle>mvn:dev.weft/weft-mpi/VERSION</bundle>
  </feature>

  <feature name="weft-commands" version="OSGI_VERSION" description="The shell's commands, the control socket and JMX">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-control/VERSION</bundle>
    <bundle>mvn:dev.weft/weft-shell/VERSION</bundle>
    <bundle dependency="true">mvn:com.google.code.gson/gson/VERSION</bundle>
  </feature>

  <feature name="weft-shm" version="OSGI_VERSION" description="The shm provider">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-shm/VERSION</bundle>
    <bundle dependency="true">mvn:dev.weft/weft-shm-native/VERSION/jar/linux-x86-64</bundle>
    <requirement>osgi.identity;filter:="(osgi.identity=dev.weft.shm.linux-x86-64)";resolution:=optional</requirement>
    <bundle dependency="true">mvn:dev.weft/weft-shm-native/VERSION/jar/linux-aarch64</bundle>
    <requirement>osgi.identity;filter:="(osgi.identity=dev.weft.shm.linux-aarch64)";resolution:=optional</requirement>
  </feature>

  <feature name="weft-tcp" version="OSGI_VERSION" description="The tcp provider">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-tcp/VERSION</bundle>
  </feature>

  <feature name="weft-udp" version="OSGI_VERSION" description="The udp provider">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-udp/VERSION</bundle>
    <bundle dependency="true">mvn:dev.weft/weft-udp-native/VERSION/jar/linux-x86-64</bundle>
    <requirement>osgi.identity;filter:="(osgi.identity=dev.weft.udp.linux-x86-64)";resolution:=optional</requirement>
    <bundle dependency="true">mvn:dev.weft/weft-udp-native/VERSION/jar/linux-aarch64</bundle>
    <requirement>osgi.identity;filter:="(osgi.identity=dev.weft.udp.linux-aarch64)";resolution:=optional</requirement>
  </feature>

  <feature name="weft-libfabric" version="OSGI_VERSION" description="The libfabric provider">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-libfabric/VERSION</bundle>
  </feature>

  <feature name="weft-ucx" version="OSGI_VERSION" description="The ucx provider">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-ucx/VERSION</bundle>
    <bundle dependency="true">mvn:dev.weft/weft-ucx-native/VERSION/jar/linux-x86-64</bundle>
    <requirement>osgi.identity;filter:="(osgi.identity=dev.weft.ucx.linux-x86-64)";resolution:=optional</requirement>
    <bundle dependency="true">mvn:dev.weft/weft-ucx-native/VERSION/jar/linux-aarch64</bundle>
    <requirement>osgi.identity;filter:="(osgi.identity=dev.weft.ucx.linux-aarch64)";resolution:=optional</requirement>
  </feature>

  <feature name="weft-rxm" version="OSGI_VERSION" description="The ofi_rxm layer">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-rxm/VERSION</bundle>
  </feature>

  <feature name="weft-rxd" version="OSGI_VERSION" description="The ofi_rxd layer">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-rxd/VERSION</bundle>
  </feature>

  <feature name="weft-link" version="OSGI_VERSION" description="The ofi_link layer">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-link/VERSION</bundle>
  </feature>

  <feature name="weft-coll" version="OSGI_VERSION" description="The off_coll layer">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-coll/VERSION</bundle>
  </feature>

  <feature name="weft-perf" version="OSGI_VERSION" description="The perf hook">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-perf/VERSION</bundle>
    <bundle dependency="true">mvn:dev.weft/weft-perf-native/VERSION/jar/linux-x86-64</bundle>
    <requirement>osgi.identity;filter:="(osgi.identity=dev.weft.perf.linux-x86-64)";resolution:=optional</requirement>
    <bundle dependency="true">mvn:dev.weft/weft-perf-native/VERSION/jar/linux-aarch64</bundle>
    <requirement>osgi.identity;filter:="(osgi.identity=dev.weft.perf.linux-aarch64)";resolution:=optional</requirement>
  </feature>

  <feature name="weft-trace" version="OSGI_VERSION" description="The trace hook">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-trace/VERSION</bundle>
    <bundle dependency="true">mvn:com.google.code.gson/gson/VERSION</bundle>
  </feature>

  <feature name="weft-debug" version="OSGI_VERSION" description="The debug hook">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-debug/VERSION</bundle>
  </feature>

  <feature name="weft-profile" version="OSGI_VERSION" description="The profile hook">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-profile/VERSION</bundle>
  </feature>

  <feature name="weft-noop" version="OSGI_VERSION" description="The noop hook">
    <feature>weft-core</feature>
    <bundle>mvn:dev.weft/weft-noop/VERSION</bundle>
  </feature>
</features>
