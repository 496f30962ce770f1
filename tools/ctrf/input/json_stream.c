#include "input/json_stream.h"

#include "input/json_lines.h"
#include "input/json_scan.h"

#include <ctype.h>

enum {
    LOOK_AHEAD = 16 << 20, /* for the lists of an object that wraps the records */
    LARGE_VALUE = 1 << 20,
    MAX_DEPTH = 128,
    MOST_LISTS_NAMED = 8,
    END = 256 /* in place of a byte */
};

/* The next byte that is not space or a comma, without taking it; or END, or -1. */
static int peek(source_t *source, ctrf_error_t *error) {
    for (;;) {
        slice_t all = source_unread(source), rest = all;
        while (json_take_symbol(&rest, ',') || take_prefix(&rest, "\xEF\xBB\xBF"))
            continue;
        source_skip(source, all.length - rest.length);
        if (rest.length > 0)
            return (unsigned char)rest.bytes[0];
        int more = source_more(source, error);
        if (more <= 0)
            return more ? -1 : END;
    }
}

static int fail_here(const source_t *source, const char *cause, ctrf_error_t *error) {
    return FAIL_AT(source, source_line_number(source) + 1, error, "%s", cause);
}

/* Takes the string, list or object that comes next. It lasts until the source is read again. */
static int take_enclosed(source_t *source, slice_t *value, ctrf_error_t *error) {
    for (int more = 1;;) {
        slice_t rest = *value = source_unread(source);
        if (json_skip_enclosed(&rest)) {
            value->length -= rest.length;
            source_skip(source, value->length);
            return 0;
        }
        if (more == 0)
            return fail_here(
                source, "the JSON that starts here is cut short, or lacks a closing mark", error);
        if (value->length > MAX_RECORD_BYTES)
            return FAIL_AT(source, source_line_number(source) + 1, error,
                           "the JSON value is longer than the limit of %zu MB",
                           MAX_RECORD_BYTES >> 20);
        /* Each try starts over, so a large value must grow by more than a chunk. */
        size_t wanted = value->length < LARGE_VALUE ? 0 : value->length + value->length / 2;
        do
            more = source_more(source, error);
        while (more > 0 && source_unread(source).length < wanted);
        if (more < 0)
            return -1;
    }
}

static json_level_t *innermost(const json_stream_t *stream) {
    return stream->levels.count ? &stream->levels.items[stream->levels.count - 1] : NULL;
}

static int take_key(json_stream_t *stream, source_t *source, ctrf_error_t *error) {
    slice_t key;
    if (take_enclosed(source, &key, error))
        return -1;
    stream->path.length = innermost(stream)->path_length;
    buffer_text(&stream->path, stream->path.length ? "." : "");
    buffer_add(&stream->path, key.bytes + 1, key.length - 2);
    int next = peek(source, error);
    if (next != ':')
        return next < 0 ? -1 : fail_here(source, "JSON needs a colon after a name", error);
    source_skip(source, 1);
    stream->has_key = true;
    return 0;
}

static int close_level(json_stream_t *stream, source_t *source, int byte, ctrf_error_t *error) {
    const json_level_t *level = innermost(stream);
    if (!level || level->bracket != (byte == ']' ? '[' : '{'))
        return fail_here(source, "this JSON bracket closes nothing", error);
    source_skip(source, 1);
    stream->path.length = level->path_length;
    buffer_text(&stream->path, "");
    stream->levels.count--;
    stream->in_list = stream->has_key = false;
    return 0;
}

/* Passes one name, bracket or plain value of what surrounds the records. Returns 1 if that opened a
 * list whose first entry is an object. */
static int step(json_stream_t *stream, source_t *source, int byte, ctrf_error_t *error) {
    const json_level_t *level = innermost(stream);
    if (byte == ']' || byte == '}')
        return close_level(stream, source, byte, error);
    if (level && level->bracket == '{' && !stream->has_key)
        return byte == '"' ? take_key(stream, source, error)
                           : fail_here(source, "JSON needs a name in double quotes", error);
    stream->has_key = false;
    slice_t value = source_unread(source);
    if (byte == '"')
        return take_enclosed(source, &value, error);
    if (byte != '[' && byte != '{') {
        size_t length = 0;
        while (length < value.length && value.bytes[length] &&
               (isalnum((unsigned char)value.bytes[length]) || strchr("+-.", value.bytes[length])))
            length++;
        if (length == 0 || !level)
            return fail_here(source, "this is not JSON", error);
        /* A value that the chunk cuts in two is taken again once it is whole. */
        int more = length == value.length && length < LARGE_VALUE ? source_more(source, error) : 0;
        stream->has_key = more > 0;
        source_skip(source, more ? 0 : length);
        return more < 0 ? -1 : 0;
    }
    if (stream->levels.count == MAX_DEPTH)
        return fail_here(source, "the JSON is nested too deeply", error);
    source_skip(source, 1);
    LIST_PUSH(stream->levels, (json_level_t){(char)byte, stream->path.length});
    int first = byte == '[' ? peek(source, error) : 0;
    return first < 0 ? -1 : first == '{';
}

/* A list of strings is a list of texts. */
static int take_record(source_t *source, int byte, record_t *record, ctrf_error_t *error) {
    slice_t value = source_unread(source);
    record->line = source_line_number(source) + 1;
    if (byte != '{' && byte != '"')
        return FAIL_AT(source, record->line, error, "each review must be a JSON object, not '%s'",
                       excerpt(value.bytes, value.length).text);
    if (take_enclosed(source, &value, error))
        return -1;
    buffer_t text = {0};
    int status = json_take_symbol(&value, '"') ? json_take_string(&value, &text, error)
                                               : json_line_parse(value, record, error);
    if (text.bytes)
        record_add(record, slice_of("text"), FIELD_TEXT, (slice_t){text.bytes, text.length});
    free(text.bytes);
    if (status)
        source_locate(source, record->line, error);
    return status ? BAD_RECORD : 1;
}

static int fail_between(const source_t *source, const char *lists, ctrf_error_t *error) {
    return FAIL(error,
                "%s has several lists of objects: %s. Choose the reviews with --records NAME",
                source_name(source), lists);
}

int json_stream_next(json_stream_t *stream, source_t *source, record_t *record,
                     ctrf_error_t *error) {
    int byte;
    while ((byte = peek(source, error)) >= 0 && byte != END) {
        bool at_top = stream->levels.count == 0;
        if (stream->in_list ? byte != ']' : at_top && !stream->list && byte == '{')
            return take_record(source, byte, record, error);
        int objects = step(stream, source, byte, error);
        if (objects < 0)
            return -1;
        if (byte == '[' && (stream->list ? !strcmp(stream->list, stream->path.bytes) : at_top)) {
            stream->in_list = stream->found_list = true;
        } else if (objects && stream->list && !stream->certain) {
            describe(error, "'%s' and '%s'", shown(stream->list).text,
                     shown(stream->path.bytes).text);
            return fail_between(source, error->message, error);
        }
    }
    if (byte == END && stream->levels.count > 0)
        return fail_here(source, "the JSON is cut short", error);
    if (byte == END && stream->list && !stream->found_list)
        return FAIL(error, "%s has no list '%s' for --records", source_name(source),
                    shown(stream->list).text);
    return byte == END ? 0 : -1;
}

/* What the first object of a file holds. */
typedef struct {
    LIST(char *) lists; /* of objects */
    size_t list_bytes;
    bool has_expected;
} contents_t;

static void look_into_object(json_stream_t *stream, source_t *source, const names_t *expected,
                             contents_t *contents) {
    ctrf_error_t met_again_later;
    size_t list_depth = 0;
    int byte;
    do {
        size_t before = source_offset(source);
        bool had_key = stream->has_key;
        int objects = (byte = peek(source, &met_again_later)) < 0 || byte == END
                          ? -1
                          : step(stream, source, byte, &met_again_later);
        if (objects < 0)
            return;
        if (list_depth) {
            contents->list_bytes += source_offset(source) - before;
            list_depth = stream->levels.count < list_depth ? 0 : list_depth;
        } else if (objects) {
            list_depth = stream->levels.count;
            LIST_PUSH(contents->lists, allocated(strdup(stream->path.bytes)));
        } else if (had_key && (byte == '"' || byte == '[')) {
            contents->has_expected |= is_among(slice_of(stream->path.bytes), expected);
        }
    } while (stream->levels.count > 0 && source_offset(source) < LOOK_AHEAD &&
             !contents->has_expected);
}

static int choose_list(json_stream_t *stream, const source_t *source, const contents_t *contents,
                       ctrf_error_t *error) {
    buffer_t names = {0};
    size_t count = contents->lists.count, chosen = 0, named = 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = contents->lists.items[i], *dot = strrchr(name, '.');
        if (is_one_of(slice_of(dot ? dot + 1 : name), "reviews") && named++ == 0)
            chosen = i;
        if (i < MOST_LISTS_NAMED)
            buffer_format(&names, "%s'%s'", i ? ", " : "", shown(name).text);
    }
    int status = count > 1 && named != 1 ? fail_between(source, names.bytes, error) : 0;
    stream->list = allocated(strdup(contents->lists.items[chosen]));
    stream->certain = count > 1;
    free(names.bytes);
    return status;
}

/* Whether the first line stops in the middle of an object, as a writer of JSON Lines never does.
 * Without a whole line in sight, that is left open. */
static bool first_line_goes_on(source_t *source, bool *whole_line, ctrf_error_t *error) {
    slice_t rest = source_unread(source);
    const char *end;
    int more = 1;
    while (!(end = memchr(rest.bytes, '\n', rest.length)) && rest.length < LARGE_VALUE &&
           more > 0) {
        more = source_more(source, error);
        rest = source_unread(source);
    }
    *whole_line = end != NULL;
    slice_t line = trimmed((slice_t){rest.bytes, end ? (size_t)(end - rest.bytes) : 0});
    return line.length > 0 && strchr("{[,:", line.bytes[line.length - 1]);
}

int json_stream_open(json_stream_t *stream, source_t *source, const char *list,
                     const names_t *expected, bool *by_lines, ctrf_error_t *error) {
    json_stream_restart(stream);
    *by_lines = false;
    if (list) {
        stream->list = allocated(strdup(list));
        stream->certain = true;
        return 0;
    }
    int first = peek(source, error);
    if (first != '{')
        return first < 0 ? -1 : 0;
    bool whole_line, goes_on = first_line_goes_on(source, &whole_line, error);
    slice_t rest = source_unread(source);
    *by_lines = !goes_on;
    if (*by_lines && whole_line && !json_skip_enclosed(&rest) && source_is_live(source))
        return 0; /* a faulty first line, whose end must not be waited for */

    contents_t contents = {0};
    look_into_object(stream, source, expected, &contents);
    bool wraps = !contents.has_expected && 2 * contents.list_bytes > source_offset(source);
    /* A wrapper is all that the file holds. */
    if (wraps && stream->levels.count == 0)
        wraps = !source_is_idle(source) && peek(source, error) == END;
    int status = wraps ? choose_list(stream, source, &contents, error) : 0;
    *by_lines &= !wraps;
    for (size_t i = 0; i < contents.lists.count; i++)
        free(contents.lists.items[i]);
    free(contents.lists.items);
    return status;
}

void json_stream_restart(json_stream_t *stream) {
    buffer_clear(&stream->path);
    stream->levels.count = 0;
    stream->has_key = stream->in_list = stream->found_list = false;
}

void json_stream_close(json_stream_t *stream) {
    free(stream->list);
    free(stream->levels.items);
    free(stream->path.bytes);
}
