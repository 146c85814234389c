package dev.weft.control.jmx;

import dev.weft.api.Report;
import dev.weft.control.verbs.Names;
import dev.weft.control.verbs.Services;
import dev.weft.control.verbs.Status;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;

/** The two beans of one Weft: {@code dev.weft:type=Status,instance=N} and {@code type=Stats}. */
public final class Beans implements AutoCloseable {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    private final Services services;
    private final List<ObjectName> registered = new ArrayList<>();

    public Beans(Services services) {
        this.services = services;
    }

    /** Starting the MBean server is slow, and is left to whoever wants to read from it. */
    public void keep(boolean wanted) {
        if (!wanted) {
            close();
        } else if (registered.isEmpty()
                && !MBeanServerFactory.findMBeanServer(null).isEmpty()) {
            try {
                register(ManagementFactory.getPlatformMBeanServer());
            } catch (JMException e) {
                LOG.log(Level.DEBUG, "cannot register the beans", e);
            }
        }
    }

    @Override
    public void close() {
        for (ObjectName name : registered) {
            try {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
            } catch (JMException e) {
                LOG.log(Level.DEBUG, "cannot unregister " + name, e);
            }
        }
        registered.clear();
    }

    private void register(MBeanServer server) throws JMException {
        FiguresBean status = new FiguresBean("What is open and installed.", this::status, Map.of());
        FiguresBean stats = new FiguresBean(
                "What the hooks have gathered.",
                this::stats,
                Map.of("reset", () -> services.monitor().reset()));
        for (int instance = 1; registered.isEmpty(); instance++) {
            try {
                registered.add(
                        server.registerMBean(status, nameOf("Status", instance)).getObjectName());
                registered.add(
                        server.registerMBean(stats, nameOf("Stats", instance)).getObjectName());
            } catch (InstanceAlreadyExistsException _) {
                close(); // another Weft of this JVM has that number
            }
        }
    }

    private Map<String, Object> status() {
        Status status = new Status(services);
        return Map.of(
                "endpoints", OpenTables.of(status.endpoints()),
                "providers", OpenTables.of(status.providers()),
                "hooks", status.hooks().toArray(String[]::new));
    }

    private Map<String, Object> stats() {
        Map<String, Object> figures = new HashMap<>();
        for (Report report : services.monitor().reports()) {
            String hook = Names.shortHook(report.hook());
            report.tables().forEach(table -> figures.put(hook + "." + table.name(), OpenTables.of(table)));
            figures.put(hook + ".notes", report.notes().toArray(String[]::new));
        }
        return figures;
    }

    private static ObjectName nameOf(String type, int instance) throws JMException {
        return new ObjectName("dev.weft:type=" + type + ",instance=" + instance);
    }
}
