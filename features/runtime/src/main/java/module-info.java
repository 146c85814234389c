/** All that a program on the module path needs. The bundles run in Felix, which sees only the JDK modules named here. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module dev.weft.runtime {
    requires transitive dev.weft.api;
    requires transitive dev.weft.embed;
    requires transitive dev.weft.messenger;
    requires org.apache.felix.framework;
    requires java.logging;
    requires java.management;
    requires java.xml;
    requires jdk.jfr;
    requires jdk.management;
    requires jdk.net;
    requires jdk.security.auth;
    requires jdk.unsupported;
    requires jdk.zipfs;
}
