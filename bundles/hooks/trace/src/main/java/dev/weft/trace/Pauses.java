package dev.weft.trace;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.TimeUnit;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import org.jspecify.annotations.Nullable;

/** The collectors' latest pauses. The JVM times them to the millisecond. */
final class Pauses implements NotificationListener {
    private static final int MOST = 1024;

    /** By collector and id, as text: the JDK caches a record's {@code equals}, which would hold this bundle in memory. */
    private final SequencedMap<String, Entry> latest = new LinkedHashMap<>();

    private final Ring ring;
    private List<GarbageCollectorMXBean> collectors = List.of();
    private boolean closed;

    Pauses(Ring ring) {
        this.ring = ring;
    }

    /** It takes tens of milliseconds the first time. */
    synchronized void listen() {
        if (!closed && collectors.isEmpty()) {
            collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
                    .filter(collector -> !collector.getName().endsWith("Cycles")) // those run beside the program
                    .toList();
            collectors.forEach(
                    collector -> ((NotificationEmitter) collector).addNotificationListener(this, null, null));
        }
    }

    @Override
    public synchronized void handleNotification(Notification notification, @Nullable Object handback) {
        if (ring.isInUse() && notification.getUserData() instanceof CompositeData data) {
            GarbageCollectionNotificationInfo told = GarbageCollectionNotificationInfo.from(data);
            add(told.getGcName(), told.getGcInfo(), ": " + told.getGcCause());
        }
    }

    /** Notifications come late, and the pause that made an operation slow has only just ended. So this also asks. */
    synchronized List<Entry> recent() {
        listen();
        for (GarbageCollectorMXBean collector : collectors) {
            GcInfo last = collector.getLastGcInfo();
            if (last != null && !latest.containsKey(collector.getName() + " " + last.getId())) {
                add(collector.getName(), last, "");
            }
        }
        return List.copyOf(latest.values());
    }

    synchronized void close() {
        closed = true;
        for (GarbageCollectorMXBean collector : collectors) {
            try {
                ((NotificationEmitter) collector).removeNotificationListener(this);
            } catch (ListenerNotFoundException e) {
                throw new IllegalStateException(e);
            }
        }
        collectors = List.of();
    }

    private void add(String collector, GcInfo pause, String cause) {
        long start = ManagementFactory.getRuntimeMXBean().getStartTime() + pause.getStartTime();
        latest.put(
                collector + " " + pause.getId(),
                Entry.pause(
                        TimeUnit.MILLISECONDS.toNanos(start),
                        TimeUnit.MILLISECONDS.toNanos(pause.getDuration()),
                        collector + cause));
        if (latest.size() > MOST) {
            latest.pollFirstEntry();
        }
    }
}
