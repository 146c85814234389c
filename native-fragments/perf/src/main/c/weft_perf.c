/* The kernel's counters of events, for the calling thread outside the kernel. Failures return minus errno. */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

long weft_perf_thread(void) {
    return syscall(SYS_gettid);
}

/* Returns the descriptor of a counter that stands still. */
long weft_perf_open(long type, long config) {
    struct perf_event_attr event = {.type = (uint32_t) type, .size = sizeof event, .config = (uint64_t) config,
                                    .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
                                    .disabled = 1, .exclude_kernel = 1, .exclude_hv = 1};
    long fd = syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    return fd < 0 ? -errno : fd;
}

long weft_perf_start(long fd) {
    return ioctl((int) fd, PERF_EVENT_IOC_ENABLE, 0) ? -errno : 0;
}

/* Returns the count since the start. It fails with EBUSY if the counter has ever had to make way for another, or has never run. */
long weft_perf_stop(long fd) {
    struct { uint64_t count, enabled, running; } reading = {0};
    if (ioctl((int) fd, PERF_EVENT_IOC_DISABLE, 0) || read((int) fd, &reading, sizeof reading) < 0
        || ioctl((int) fd, PERF_EVENT_IOC_RESET, 0))
        return -errno;
    return reading.running && reading.running == reading.enabled ? (long) reading.count : -EBUSY;
}

long weft_perf_close(long fd) {
    return close((int) fd) ? -errno : 0;
}
