#include "report/block.h"

#include <zlib.h>

/* Higher levels take twice as long for a page that is a twentieth smaller. */
enum { DEFLATE_LEVEL = 4 };

void block_put_text(buffer_t *block, const char *text, size_t length) {
    char *copy = buffer_room(block, length);
    buffer_add(block, text, length);
    while ((copy = memchr(copy, '\0', (size_t)(block->bytes + block->length - copy))))
        *copy = ' ';
}

void block_put_count(buffer_t *block, size_t count) {
    do {
        buffer_char(block, (char)((count & 127) | (count > 127 ? 128 : 0)));
        count >>= 7;
    } while (count);
}

void block_put_float(buffer_t *block, double value) {
    float single = (float)value;
    buffer_add(block, (const char *)&single, sizeof single);
}

void block_put_rough_float(buffer_t *block, double value) {
    union {
        float single;
        uint32_t bits;
    } number = {.single = (float)value};
    number.bits = (number.bits + 0x8000) & 0xFFFF0000;
    block_put_float(block, number.single);
}

/* `bytes` is followed by a zero. Browsers need no padding. */
static void write_base64(const unsigned char *bytes, size_t size, buffer_t *page) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t bit = 0; bit < 8 * size; bit += 6) {
        unsigned pair = bytes[bit / 8] << 8 | bytes[bit / 8 + 1];
        buffer_char(page, digits[pair >> (10 - bit % 8) & 63]);
    }
}

void block_flush(buffer_t *block, const char *kind, buffer_t *page) {
    uLongf size = compressBound(block->length);
    unsigned char *packed = allocated(calloc(size + 1, 1));
    /* With that much room, only an allocation can fail. */
    if (compress2(packed, &size, (const Bytef *)block->bytes, block->length, DEFLATE_LEVEL) != Z_OK)
        allocated(NULL);
    buffer_format(page, "<script type=\"application/zlib\" class=\"%s\">", kind);
    write_base64(packed, size, page);
    buffer_text(page, "</script>\n");
    free(packed);
    buffer_clear(block);
}
