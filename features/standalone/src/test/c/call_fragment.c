/* usage: call_fragment HOST LIBRARY
 * Loads a fragment's library and calls it as its host would. It runs under emulation, where there is no JVM. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <netinet/in.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPECT(condition) ((condition) ? (void) 0 : fail(#condition))

typedef long function();

static void *library;

static void fail(const char *what) {
    printf("failed: %s\n", what);
    exit(1);
}

static function *find(const char *name) {
    function *found = dlsym(library, name);
    if (!found) fail(name);
    return found;
}

static void engine(void) {
    long registered = find("weft_membarrier_register")();
    EXPECT(registered == 0 || errno == ENOSYS || errno == EPERM);
    EXPECT(find("weft_membarrier")() == registered);
}

static void perf(void) {
    EXPECT(find("weft_perf_thread")() == gettid());
    EXPECT(find("weft_perf_close")(-1L) == -EBADF);
    EXPECT(find("weft_perf_close")((long) dup(1)) == 0);
}

static void shm(void) {
    long mapped = 1;
    char to[5] = "";
    EXPECT(find("weft_copy")(&mapped, to, "..weft", 2L, 4L) == 4 && !strcmp(to, "weft"));
    mapped = 0;
    EXPECT(find("weft_copy")(&mapped, to, "lost", 0L, 4L) == -EFAULT && !strcmp(to, "weft"));
}

static void udp(void) {
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr_in6 source;
    socklen_t length = sizeof own;
    char received[8] = "";
    long fd = socket(AF_INET, SOCK_DGRAM, 0);
    EXPECT(!bind(fd, (void *) &own, length) && !getsockname(fd, (void *) &own, &length));
    EXPECT(find("weft_udp_send")(fd, "..weft", 2L, 4L, 4L, &own, (long) length) == 4);
    EXPECT(recv(fd, received, 1, MSG_PEEK) == 1);
    EXPECT(find("weft_udp_receive")(fd, received, 7L, &source) == 4 && !strcmp(received, "weft"));
    EXPECT(source.sin6_port == own.sin_port);
}

static void ucx(void) {
    struct { long used, capacity, *records, block; } inbox = {0};
    uint64_t eager = 0;
    ((function *) find("weft_ucx_on_message")())(&inbox, NULL, 0L, "weft", 5L, &eager);
    ((function *) find("weft_ucx_on_failure")())(&inbox, 77L, -25L);
    EXPECT(inbox.used == 40 && inbox.records[0] == 5 && !strcmp((char *) &inbox.records[1], "weft"));
    EXPECT(inbox.records[2] == -1 && inbox.records[3] == 77 && inbox.records[4] == -25);
    EXPECT(find("weft_ucx_free")(&inbox) == 0 && !inbox.records);
}

int main(int argc, char **argv) {
    static const struct { const char *host; void (*check)(void); } checks[] = {
        {"engine", engine}, {"perf", perf}, {"shm", shm}, {"ucx", ucx}, {"udp", udp}};
    EXPECT(argc == 3);
    if (!(library = dlopen(argv[2], RTLD_NOW))) fail(dlerror());
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        if (strcmp(checks[i].host, argv[1])) continue;
        checks[i].check();
        printf("%s works\n", argv[1]);
        return 0;
    }
    fail("this program has no check for that fragment");
}
