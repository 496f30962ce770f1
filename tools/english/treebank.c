#include "treebank.h"

#include <stdio.h>
#include <zlib.h>

enum { LONGEST_LINE = 1 << 16, LONGEST_FORM = 1024 };

typedef struct {
    char form[LONGEST_FORM], relation[32];
    ctrf_tag tag;
    size_t head; /* an index; the root has its own */
    bool spaced, linked;
} node;

typedef CTRF_VECTOR(node) tree;

static bool is_one_of(const char *word, const char *spaced_list) {
    char key[40];
    return snprintf(key, sizeof key, " %s ", word) < (int)sizeof key && strstr(spaced_list, key);
}

static ctrf_tag tag_of(const char *form, const char *universal, const char *penn) {
    static const struct {
        const char *universal, *penn; /* NULL for any */
        ctrf_tag tag;
    } rules[] = {{" NOUN PROPN ", NULL, CTRF_TAG_NOUN},
                 {" ADJ ", NULL, CTRF_TAG_ADJECTIVE},
                 {" ADV ", NULL, CTRF_TAG_ADVERB},
                 {" VERB ", " VBG ", CTRF_TAG_GERUND},
                 {" VERB ", " VBN ", CTRF_TAG_PARTICIPLE},
                 {" VERB ", NULL, CTRF_TAG_VERB},
                 {" AUX ", NULL, CTRF_TAG_AUXILIARY},
                 {" DET ", NULL, CTRF_TAG_DETERMINER},
                 {" PRON ", " PRP$ WP$ ", CTRF_TAG_DETERMINER},
                 {" PRON ", NULL, CTRF_TAG_PRONOUN},
                 {" NUM ", NULL, CTRF_TAG_NUMBER},
                 {" ADP SCONJ ", NULL, CTRF_TAG_PREPOSITION},
                 {" PART ", " TO ", CTRF_TAG_TO},
                 {" PART ", " POS ", CTRF_TAG_POSSESSIVE},
                 {" PART ", NULL, CTRF_TAG_NOT},
                 {" CCONJ ", NULL, CTRF_TAG_CONJUNCTION}};
    for (size_t i = 0; i < CTRF_LENGTH(rules); i++)
        if (is_one_of(universal, rules[i].universal) &&
            (!rules[i].penn || is_one_of(penn, rules[i].penn)))
            return rules[i].tag;
    return is_one_of(form, " $ % ") ? CTRF_TAG_NUMBER : CTRF_TAG_OTHER;
}

static bool is_verb(ctrf_tag tag) {
    return tag >= CTRF_TAG_VERB && tag <= CTRF_TAG_AUXILIARY;
}

static bool is_nominal(ctrf_tag tag) {
    return tag == CTRF_TAG_NOUN || tag == CTRF_TAG_PRONOUN || tag == CTRF_TAG_NUMBER;
}

/* Whether all that stands strictly between two words can be inside a noun or a verb phrase. */
static bool unbroken(const node *nodes, size_t first, size_t last, bool verbal) {
    for (size_t i = first + 1; i < last; i++) {
        ctrf_tag tag = nodes[i].tag;
        bool fits = verbal ? is_verb(tag) || tag == CTRF_TAG_ADVERB || tag == CTRF_TAG_NOT ||
                                 tag == CTRF_TAG_TO
                           : tag != CTRF_TAG_PREPOSITION && tag != CTRF_TAG_AUXILIARY;
        if (!fits)
            return false;
    }
    return true;
}

/* A noun phrase is a noun with its modifiers to the left, and a verb phrase a verb with its
 * auxiliaries. As in the CoNLL-2000 chunks, "'s" opens the phrase of the thing owned. */
static void link_to_head(node *nodes, size_t i) {
    const node *word = &nodes[i], *head = &nodes[word->head];
    size_t first = CTRF_MIN(i, word->head), last = CTRF_MAX(i, word->head);
    bool before = i < word->head, verbal = false, joined;
    if (word->tag == CTRF_TAG_POSSESSIVE) {
        first = i;
        last = head->head;
        joined = !strcmp(head->relation, "nmod:poss");
    } else if (is_nominal(head->tag) && !is_one_of(word->relation, " aux cop ")) {
        joined =
            is_one_of(word->relation, before ? " det det:predet amod compound nummod nmod:desc "
                                             : " flat nummod ") ||
            (before && word->tag == CTRF_TAG_DETERMINER);
    } else if (!strcmp(word->relation, "advmod") && !strcmp(head->relation, "amod")) {
        joined = before && word->head < head->head;
    } else {
        verbal = true;
        joined = is_verb(head->tag) &&
                 (before ? word->tag == CTRF_TAG_AUXILIARY || word->tag == CTRF_TAG_TO
                         : is_verb(word->tag) && !strcmp(word->relation, "xcomp"));
        /* In "will be fine", the helpers hang from the adjective. */
        if (!joined && before && (word->tag == CTRF_TAG_AUXILIARY || word->tag == CTRF_TAG_TO)) {
            for (last = i + 1; last < word->head && nodes[last].tag != CTRF_TAG_AUXILIARY;)
                last++;
            joined = last < word->head;
        }
    }
    if (joined && unbroken(nodes, first, last, verbal))
        for (; first < last; first++)
            nodes[first].linked = true;
}

ctrf_status_t sentence_add(tagged_sentence *sentence, const char *word, ctrf_tag tag, bool linked,
                           ctrf_error_t *error) {
    CTRF_TRY(ctrf_tokens_append(&sentence->tokens, word, 0, (uint32_t)strlen(word),
                                !sentence->tags.size, CTRF_LATEST_RULES, error));
    CTRF_TRY(CTRF_PUSH(sentence->tags, tag, error));
    return CTRF_PUSH(sentence->links, linked, error);
}

static bool hyphen_follows(const tree *words, size_t i) {
    const node *at = words->at + i;
    return i + 2 < words->size && !at[0].spaced && !at[1].spaced && !strcmp(at[1].form, "-");
}

/* A joined word takes the tag of its head, but is an adjective where it acts as one. */
static ctrf_status_t add_sentence(treebank *bank, const tree *words, bool join,
                                  ctrf_error_t *error) {
    CTRF_TRY(CTRF_PUSH(*bank, (tagged_sentence){0}, error));
    for (size_t first = 0, last; first < words->size; first = last + 1) {
        for (last = first; join && hyphen_follows(words, last);)
            last += 2;
        char form[LONGEST_FORM + CTRF_SLACK] = "";
        ctrf_tag tag = words->at[last].tag;
        for (size_t i = first; i <= last; i++) {
            const node *part = &words->at[i];
            strncat(form, part->form, LONGEST_FORM - strlen(form));
            if (last > first && (i - first) % 2 == 0 && (part->head < first || part->head > last))
                tag = strcmp(part->relation, "amod") ? part->tag : CTRF_TAG_ADJECTIVE;
        }
        CTRF_TRY(sentence_add(&bank->at[bank->size - 1], form, tag, words->at[last].linked, error));
    }
    return CTRF_OK;
}

static ctrf_status_t finish_tree(treebank *bank, tree *words, bool add_hyphenated,
                                 ctrf_error_t *error) {
    bool hyphenated = false;
    for (size_t i = 0; i < words->size; i++)
        if (words->at[i].head >= words->size)
            words->at[i].head = i;
    for (size_t i = 0; i < words->size; i++) {
        link_to_head(words->at, i);
        hyphenated |= hyphen_follows(words, i);
    }
    if (words->size)
        CTRF_TRY(add_sentence(bank, words, false, error));
    if (hyphenated && add_hyphenated)
        CTRF_TRY(add_sentence(bank, words, true, error));
    words->size = 0;
    return CTRF_OK;
}

static ctrf_status_t read_trees(treebank *bank, gzFile file, const char *path, tree *words,
                                bool add_hyphenated, ctrf_error_t *error) {
    static char line[LONGEST_LINE];
    for (size_t number = 1; gzgets(file, line, sizeof line); number++) {
        if (*line == '\n' || *line == '\r')
            CTRF_TRY(finish_tree(bank, words, add_hyphenated, error));
        /* Comments, and the ranges and empty nodes that have numbers like 3-4 and 3.1. */
        if (strchr("#\r\n-.", line[strspn(line, "0123456789")]))
            continue;
        node word = {.spaced = !strstr(line, "SpaceAfter=No")};
        char universal[16], penn[16], head[16];
        if (sscanf(line, "%*s\t%1023[^\t]\t%*[^\t]\t%15s\t%15s\t%*s\t%15s\t%31s", word.form,
                   universal, penn, head, word.relation) != 5)
            return CTRF_FAIL(error, CTRF_ERROR_INPUT, "%s, line %zu: not a CoNLL-U word", path,
                             number);
        word.head = strtoul(head, NULL, 10) - 1;
        word.tag = tag_of(word.form, universal, penn);
        CTRF_TRY(CTRF_PUSH(*words, word, error));
    }
    int failure;
    const char *cause = gzerror(file, &failure);
    if (failure != Z_OK)
        return CTRF_FAIL(error, CTRF_ERROR_IO, "%s", cause);
    return finish_tree(bank, words, add_hyphenated, error);
}

ctrf_status_t treebank_read(treebank *bank, const char *path, bool add_hyphenated,
                            ctrf_error_t *error) {
    gzFile file = gzopen(path, "rb");
    if (!file)
        return CTRF_FAIL_IO(error, "open", path);
    tree words = {0};
    ctrf_status_t status = read_trees(bank, file, path, &words, add_hyphenated, error);
    free(words.at);
    gzclose(file);
    if (status == CTRF_OK && !bank->size)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "%s has no sentences", path);
    return status;
}

void sentence_free(tagged_sentence *sentence) {
    ctrf_tokens_free(&sentence->tokens);
    free(sentence->tags.at);
    free(sentence->links.at);
    *sentence = (tagged_sentence){0};
}

void treebank_free(treebank *bank) {
    for (size_t i = 0; i < bank->size; i++)
        sentence_free(&bank->at[i]);
    free(bank->at);
}

ctrf_status_t sentence_describe(const tagged_sentence *sentence, const ctrf_tagger *tagger,
                                tagged_buffer *buffer, ctrf_error_t *error) {
    const ctrf_tokens *tokens = &sentence->tokens;
    CTRF_TRY(CTRF_RESIZE(*buffer, tokens->list.size + 2 * (size_t)CTRF_MARGIN, error));
    ctrf_tagger_describe(tagger, tokens->words.at, tokens->list.at, tokens->list.size,
                         buffer->at + CTRF_MARGIN);
    return CTRF_OK;
}

ctrf_status_t treebank_score(const treebank *bank, const ctrf_tagger *tagger,
                             treebank_scores *scores, ctrf_error_t *error) {
    tagged_buffer buffer = {0};
    ctrf_status_t status = CTRF_OK;
    double total = 0, classes = 0, tags = 0, links = 0;
    for (size_t s = 0; s < bank->size; s++) {
        const tagged_sentence *truth = &bank->at[s];
        if ((status = sentence_describe(truth, tagger, &buffer, error)) != CTRF_OK)
            break;
        ctrf_tagged *found = buffer.at + CTRF_MARGIN;
        ctrf_tagger_run(tagger, found, truth->tags.size);
        for (size_t i = 0; i < truth->tags.size; i++, total++) {
            classes += ctrf_mark_of_tag[found[i].tag] == ctrf_mark_of_tag[truth->tags.at[i]];
            tags += found[i].tag == truth->tags.at[i];
            links += found[i].linked == truth->links.at[i];
        }
    }
    *scores = (treebank_scores){classes / total, tags / total, links / total};
    free(buffer.at);
    return status;
}
