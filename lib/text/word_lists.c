#include "text/normal.h"

const char ctrf_builtin_stop_words[] =
    "a an the this that these those each every either neither some any all both such another other "
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his "
    "himself she her hers herself it its itself they them their theirs themselves "
    "who whom whose which what when where why how whoever whatever whichever whenever wherever "
    "someone anyone everyone somebody anybody everybody something anything everything "
    "am is are was were be been being have has had having do does did doing "
    "will would shall should can could may might must ought ca wo sha ain't "
    "'s 'm 'd 'll 're 've n't im ive youre theyre thats isnt arent wasnt werent dont doesnt didnt "
    "hasnt havent hadnt cant couldnt wont wouldnt shouldnt "
    "about above across after against along among around as at before behind below beside besides "
    "between beyond by down during except for from in into of off on onto out over per since "
    "through throughout till to toward towards under until up upon via with within without "
    "and or but nor so yet if unless because although though while whereas whether than "
    "not no there here then also too very just only again ever even however thus therefore";

/* English, then French, German, Spanish, Portuguese, Italian, Dutch, Polish and Russian. French
 * "ne" is left out: the "pas" or "jamais" after it denies. */
const char ctrf_builtin_denying_words[] =
    "not no n't never none nothing nobody nowhere neither nor without hardly scarcely barely "
    "rarely seldom cannot ain't aint isnt arent wasnt werent dont doesnt didnt hasnt havent hadnt "
    "cant couldnt wont wouldnt shouldnt mustnt neednt "
    "pas jamais aucun aucune rien guère ni "
    "nicht nichts kein keine keinen keinem keiner keines nie niemals ohne "
    "nunca jamás ningún ninguno ninguna nadie tampoco "
    "não nem nenhum nenhuma sem "
    "nessun nessuno nessuna niente senza "
    "niet geen nooit niets zonder "
    "nigdy bez "
    "не нет ни никогда без";

/* The tokeniser splits "isn't", so listing that word must list its "n't". */
static ctrf_status_t add_entry(const ctrf_bytes *form, ctrf_strings *words, ctrf_error_t *error) {
    if (form->size > 3 && !memcmp(form->at + form->size - 3, "n't", 3))
        CTRF_TRY(ctrf_strings_add(words, "n't", 3, NULL, error));
    return form->size ? ctrf_strings_add(words, form->at, form->size, NULL, error) : CTRF_OK;
}

ctrf_status_t ctrf_read_word_list(const char *list, bool fold_case, ctrf_strings *words,
                                  ctrf_error_t *error) {
    static const char separators[] = " \t\r\n\v\f,";
    ctrf_bytes form = {0};
    ctrf_status_t status = CTRF_OK;
    while (status == CTRF_OK && *(list += strspn(list, separators))) {
        const char *end = list + strcspn(list, separators);
        uint32_t flags;
        form.size = 0;
        status = ctrf_normalize(list, end, fold_case, &form, &flags, error);
        if (status == CTRF_OK)
            status = add_entry(&form, words, error);
        list = end;
    }
    free(form.at);
    return status;
}
