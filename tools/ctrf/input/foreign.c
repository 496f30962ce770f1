#include "input/foreign.h"

#define PANDAS(reader)                                                                             \
    "python3 -c \"import sys, pandas; pandas." reader                                              \
    "(sys.argv[1]).to_csv(sys.stdout, index=False)\" FILE > converted.csv"
#define PYTHON_LITERALS(items)                                                                     \
    "python3 -c \"import ast, json, sys; [print(json.dumps(row)) for row in " items                \
    "]\" < FILE > converted.jsonl"
#define MAGIC(text)                                                                                \
    { text, sizeof(text) - 1 }

typedef struct {
    slice_t magic;
    size_t offset;
    const char *inside; /* more that the file's start must hold, or NULL */
    const char *name, *conversion;
} foreign_t;

static const foreign_t BINARY_FORMATS[] = {
    {MAGIC("PK\3\4"), 0, "xl/", "an Excel workbook (xlsx)", PANDAS("read_excel")},
    {MAGIC("PK\3\4"), 0, "opendocument.spreadsheet", "an OpenDocument spreadsheet",
     PANDAS("read_excel")},
    {MAGIC("PK\3\4"), 0, NULL, "a zip archive", "python3 -m zipfile -e FILE unpacked"},
    {MAGIC("\xD0\xCF\x11\xE0"), 0, NULL, "an old Office file, such as an Excel workbook (xls)",
     PANDAS("read_excel")},
    {MAGIC("PAR1\x15"), 0, NULL, "a Parquet file", PANDAS("read_parquet")},
    {MAGIC("ARROW1\0"), 0, NULL, "an Arrow (Feather) file", PANDAS("read_feather")},
    {MAGIC("<stata_dta>"), 0, NULL, "a Stata file", PANDAS("read_stata")},
    {MAGIC("$FL2@"), 0, NULL, "an SPSS file", PANDAS("read_spss")},
    {MAGIC("SQLite format 3\0"), 0, NULL, "an SQLite database",
     "sqlite3 -csv -header FILE 'select * from reviews' > converted.csv"},
    {MAGIC("1AY&SY"), 4, NULL, "packed with bzip2", "bzip2 -dc FILE > unpacked"},
    {MAGIC("\3757zXZ\0"), 0, NULL, "packed with xz", "xz -dc FILE > unpacked"},
    {MAGIC("\x28\xB5\x2F\xFD"), 0, NULL, "packed with zstd", "zstd -dc FILE > unpacked"},
    {MAGIC("ustar\0"), 257, NULL, "a tar archive", "tar -xf FILE"},
    {MAGIC("ustar  \0"), 257, NULL, "a tar archive", "tar -xf FILE"},
    {MAGIC("7z\xBC\xAF"), 0, NULL, "a 7-Zip archive", NULL},
    {MAGIC("X\n\0\0\0"), 0, NULL, "an R data file", NULL},
    {MAGIC("RDX3\n"), 0, NULL, "an R data file", NULL},
    {MAGIC("\x80\4\x95"), 0, NULL, "a Python pickle", NULL},
    {MAGIC("\x80\5\x95"), 0, NULL, "a Python pickle", NULL},
    {MAGIC("%PDF-"), 0, NULL, "a PDF document", NULL},
};

static const foreign_t TEXT_FORMATS[] = {
    {MAGIC("__label__"), 0, NULL, "in fastText's format",
     "(printf 'label\\ttext\\n'; tr '\\t' ' ' < FILE | awk '{ sub(/^__label__/, \"\"); sub(/ /, "
     "\"\\t\"); print }') > converted.tsv"},
    {MAGIC("{'"), 0, NULL, "made of Python literals, not JSON",
     PYTHON_LITERALS("map(ast.literal_eval, filter(str.strip, sys.stdin))")},
    {MAGIC("{u'"), 0, NULL, "made of Python literals, not JSON",
     PYTHON_LITERALS("map(ast.literal_eval, filter(str.strip, sys.stdin))")},
    {MAGIC("[{'"), 0, NULL, "a Python literal, not JSON",
     PYTHON_LITERALS("ast.literal_eval(sys.stdin.read())")},
    {MAGIC("<?xml"), 0, NULL, "XML", PANDAS("read_xml")},
    {MAGIC("<!DOCTYPE"), 0, NULL, "a web page", NULL},
    {MAGIC("<!doctype"), 0, NULL, "a web page", NULL},
    {MAGIC("<html"), 0, NULL, "a web page", NULL},
    {MAGIC("@relation "), 0, NULL, "in Weka's ARFF format", NULL},
    {MAGIC("@RELATION "), 0, NULL, "in Weka's ARFF format", NULL},
    {MAGIC("version https://git-lfs"), 0, NULL,
     "a Git LFS pointer, not the data that it stands for", NULL},
};

static int refuse(const foreign_t *formats, size_t count, slice_t start, const char *file,
                  ctrf_error_t *error) {
    for (const foreign_t *format = formats; format < formats + count; format++) {
        if (start.length < format->offset + format->magic.length ||
            memcmp(start.bytes + format->offset, format->magic.bytes, format->magic.length) != 0 ||
            (format->inside &&
             !memmem(start.bytes, start.length, format->inside, strlen(format->inside))))
            continue;
        if (!format->conversion)
            return FAIL(error, "%s is %s; ctrf reads CSV and JSON", file, format->name);
        return FAIL(error, "%s is %s; ctrf reads CSV and JSON. To convert it:\n  %s", file,
                    format->name, format->conversion);
    }
    return 0;
}

int refuse_binary_format(slice_t start, const char *file, ctrf_error_t *error) {
    return refuse(BINARY_FORMATS, COUNT_OF(BINARY_FORMATS), start, file, error);
}

int refuse_text_format(slice_t start, const char *file, ctrf_error_t *error) {
    return refuse(TEXT_FORMATS, COUNT_OF(TEXT_FORMATS), start, file, error);
}

int refuse_json_columns(const char *file, ctrf_error_t *error) {
    return FAIL(error,
                "%s is one JSON object of lists or objects, and ctrf needs an object for each "
                "review. If it holds a data frame's columns, convert it:\n  %s",
                file, PANDAS("read_json"));
}
