/* UCX's two callbacks. An upcall would cost more than a message and keep the bundle's class loader alive, so they only
 * append to the inbox that Inbox.java draws and reads. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct block {
    struct block *outgrown; /* kept, since Java may be reading it */
    char bytes[];
};

struct inbox {
    long used, capacity;
    char *bytes;
    struct block *block;
};

enum { FIRST_CAPACITY = 1 << 16, MOST_CAPACITY = 1 << 30, FAILURE = -1, WORD = 8, LONGEST_SHORT = 64 };

__attribute__((cold, noinline)) static bool grow(struct inbox *inbox, long end) {
    long capacity = 2 * end + FIRST_CAPACITY;
    struct block *block = capacity > MOST_CAPACITY ? NULL : malloc(sizeof *block + (size_t) capacity);
    if (!block) return false;
    block->outgrown = inbox->block;
    if (inbox->used) memcpy(block->bytes, inbox->bytes, (size_t) inbox->used);
    *inbox = (struct inbox) {inbox->used, capacity, block->bytes, block};
    return true;
}

/* The C library copies a few bytes with one masked store, and Java's loads would have to wait for that to retire. */
static inline void copy(char *to, const char *from, size_t length) {
    if (length < WORD || length > LONGEST_SHORT) {
        memcpy(to, from, length);
        return;
    }
    for (size_t at = 0; at < length - WORD; at += WORD) memcpy(to + at, from + at, WORD);
    memcpy(to + length - WORD, from + length - WORD, WORD);
}

/* A record that finds no memory is dropped, which its link sees by the next frame's number. */
static inline void append(struct inbox *inbox, long header, const void *body, size_t length) {
    long end = inbox->used + WORD + (long) ((length + 7) & ~(size_t) 7);
    if (end > inbox->capacity && !grow(inbox, end)) return;
    char *record = inbox->bytes + inbox->used;
    inbox->used = end;
    memcpy(record, &header, WORD);
    copy(record + WORD, body, length);
}

/* A ucp_am_recv_callback_t. With this attribute, `data` only describes a message, and Weft sends none such. */
static int8_t on_message(struct inbox *inbox, const void *header, size_t header_length, const void *data, size_t length,
                         const uint64_t *attributes) {
    const uint64_t rendezvous = 1 << 17;
    (void) header, (void) header_length;
    if (!(*attributes & rendezvous)) append(inbox, (long) length, data, length);
    return 0;
}

/* A ucp_err_handler_cb_t. */
static void on_failure(struct inbox *inbox, void *endpoint, int8_t status) {
    long body[] = {(long) endpoint, status};
    append(inbox, FAILURE, body, sizeof body);
}

long weft_ucx_on_message(void) {
    return (long) on_message;
}

long weft_ucx_on_failure(void) {
    return (long) on_failure;
}

long weft_ucx_free(struct inbox *inbox) {
    for (struct block *block = inbox->block, *next; block; block = next) {
        next = block->outgrown;
        free(block);
    }
    *inbox = (struct inbox) {0};
    return 0;
}
