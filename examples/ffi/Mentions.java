// Prints a review's predicted rating and its mentions, through JNA. See docs/ffi.md.
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.Locale;

public class Mentions {
    // size_t is long, as on every 64-bit system.
    static native int ctrf_model_load(String path, PointerByReference model, Pointer error);
    static native long ctrf_model_output_count(Pointer model);
    static native String ctrf_model_output_name(Pointer model, long output);
    static native String ctrf_model_topic_name(Pointer model, long topic);
    static native void ctrf_model_free(Pointer model);
    static native int ctrf_options_create(PointerByReference options, Pointer error);
    static native int ctrf_options_set(Pointer options, String key, String value, Pointer error);
    static native void ctrf_options_free(Pointer options);
    static native int ctrf_corpus_create(PointerByReference corpus, Pointer error);
    static native int ctrf_corpus_add_text(Pointer corpus, byte[] text, long length, Pointer error);
    static native void ctrf_corpus_free(Pointer corpus);
    static native int ctrf_result_create(PointerByReference result, Pointer error);
    static native int ctrf_infer(
        Pointer model, Pointer corpus, Pointer options, Pointer result, Pointer error);
    static native Pointer ctrf_result_statuses(Pointer result);
    static native String ctrf_result_message(Pointer result, long document);
    static native Pointer ctrf_result_predictions(Pointer result);
    static native long ctrf_result_mention_count(Pointer result, long document);
    static native Pointer ctrf_result_mention_spans(Pointer result, long document);
    static native Pointer ctrf_result_mention_topics(Pointer result, long document);
    static native Pointer ctrf_result_mention_sentiments(Pointer result, long document);
    static native void ctrf_result_free(Pointer result);

    static {
        System.setProperty("jna.encoding", "UTF-8");
        Native.register("ctrf-score");
    }

    // A ctrf_error_t: a status of 4 bytes, then the message. Each thread needs its own.
    static final Memory error = new Memory(512);

    static void check(int status) {
        if (status != 0) throw new RuntimeException(error.getString(4));
    }

    static void print(Pointer model, Pointer result, byte[] text) {
        if (ctrf_result_statuses(result).getInt(0) != 0)
            throw new RuntimeException(ctrf_result_message(result, 0));
        for (long o = 0; o < ctrf_model_output_count(model); o++)
            System.out.printf(Locale.ROOT, "%s %.2f%n", ctrf_model_output_name(model, o),
                ctrf_result_predictions(result).getDouble(8 * o));
        for (long m = 0; m < ctrf_result_mention_count(result, 0); m++) {
            // Spans count bytes of UTF-8, not Java's chars.
            int[] span = ctrf_result_mention_spans(result, 0).getIntArray(8 * m, 2);
            System.out.printf(Locale.ROOT, "%s %+.2f %s%n",
                ctrf_model_topic_name(model, ctrf_result_mention_topics(result, 0).getInt(4 * m)),
                ctrf_result_mention_sentiments(result, 0).getFloat(4 * m),
                new String(text, span[0], span[1] - span[0], UTF_8));
        }
    }

    public static void main(String[] arguments) {
        if (arguments.length != 2) throw new IllegalArgumentException("usage: Mentions MODEL TEXT");
        byte[] text = arguments[1].getBytes(UTF_8);
        PointerByReference model = new PointerByReference(), options = new PointerByReference();
        PointerByReference corpus = new PointerByReference(), result = new PointerByReference();
        try {
            check(ctrf_model_load(arguments[0], model, error));
            check(ctrf_options_create(options, error));
            check(ctrf_options_set(options.getValue(), "mentions", "true", error));
            check(ctrf_corpus_create(corpus, error));
            check(ctrf_corpus_add_text(corpus.getValue(), text, text.length, error));
            check(ctrf_result_create(result, error));
            check(ctrf_infer(
                model.getValue(), corpus.getValue(), options.getValue(), result.getValue(), error));
            print(model.getValue(), result.getValue(), text);
        } finally {
            ctrf_result_free(result.getValue());
            ctrf_corpus_free(corpus.getValue());
            ctrf_options_free(options.getValue());
            ctrf_model_free(model.getValue());
        }
    }
}
