//! Prints a review's predicted rating and its mentions, with no crate. See docs/ffi.md.
use std::ffi::{c_void, CStr, CString};
use std::os::raw::c_char;

type Raw = *mut c_void;
type Text = *const c_char;

#[repr(C)]
struct Error {
    status: i32,
    message: [c_char; 508],
}

#[link(name = "ctrf-score")]
extern "C" {
    fn ctrf_model_load(path: Text, model: &mut Raw, error: &mut Error) -> i32;
    fn ctrf_model_output_count(model: Raw) -> usize;
    fn ctrf_model_output_name(model: Raw, output: usize) -> Text;
    fn ctrf_model_topic_name(model: Raw, topic: usize) -> Text;
    fn ctrf_model_free(model: Raw);
    fn ctrf_options_create(options: &mut Raw, error: &mut Error) -> i32;
    fn ctrf_options_set(options: Raw, key: Text, value: Text, error: &mut Error) -> i32;
    fn ctrf_options_free(options: Raw);
    fn ctrf_corpus_create(corpus: &mut Raw, error: &mut Error) -> i32;
    fn ctrf_corpus_add_text(corpus: Raw, text: *const u8, length: usize, error: &mut Error) -> i32;
    fn ctrf_corpus_free(corpus: Raw);
    fn ctrf_result_create(result: &mut Raw, error: &mut Error) -> i32;
    fn ctrf_infer(model: Raw, corpus: Raw, options: Raw, result: Raw, error: &mut Error) -> i32;
    fn ctrf_result_statuses(result: Raw) -> *const i32;
    fn ctrf_result_message(result: Raw, document: usize) -> Text;
    fn ctrf_result_predictions(result: Raw) -> *const f64;
    fn ctrf_result_mention_count(result: Raw, document: usize) -> usize;
    fn ctrf_result_mention_spans(result: Raw, document: usize) -> *const [u32; 2];
    fn ctrf_result_mention_topics(result: Raw, document: usize) -> *const u32;
    fn ctrf_result_mention_sentiments(result: Raw, document: usize) -> *const f32;
    fn ctrf_result_free(result: Raw);
}

/// A handle, and the function that frees it.
struct Handle(Raw, unsafe extern "C" fn(Raw));

impl Drop for Handle {
    fn drop(&mut self) {
        unsafe { self.1(self.0) }
    }
}

unsafe fn string(text: Text) -> String {
    CStr::from_ptr(text).to_string_lossy().into_owned()
}

fn check(call: impl FnOnce(&mut Error) -> i32) -> Result<(), String> {
    let mut error = Error { status: 0, message: [0; 508] };
    match call(&mut error) {
        0 => Ok(()),
        _ => Err(unsafe { string(error.message.as_ptr()) }),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let (path, text) = match &arguments[1..] {
        [path, text] => (CString::new(path.as_str())?, text),
        _ => return Err("usage: mentions MODEL TEXT".into()),
    };
    let (key, value) = (CString::new("mentions")?, CString::new("true")?);
    let mut model = Handle(std::ptr::null_mut(), ctrf_model_free);
    let mut options = Handle(std::ptr::null_mut(), ctrf_options_free);
    let mut corpus = Handle(std::ptr::null_mut(), ctrf_corpus_free);
    let mut result = Handle(std::ptr::null_mut(), ctrf_result_free);
    unsafe {
        check(|error| ctrf_model_load(path.as_ptr(), &mut model.0, error))?;
        check(|error| ctrf_options_create(&mut options.0, error))?;
        check(|error| ctrf_options_set(options.0, key.as_ptr(), value.as_ptr(), error))?;
        check(|error| ctrf_corpus_create(&mut corpus.0, error))?;
        check(|error| ctrf_corpus_add_text(corpus.0, text.as_ptr(), text.len(), error))?;
        check(|error| ctrf_result_create(&mut result.0, error))?;
        check(|error| ctrf_infer(model.0, corpus.0, options.0, result.0, error))?;
        if *ctrf_result_statuses(result.0) != 0 {
            return Err(string(ctrf_result_message(result.0, 0)).into());
        }
        for o in 0..ctrf_model_output_count(model.0) {
            let prediction = *ctrf_result_predictions(result.0).add(o);
            println!("{} {prediction:.2}", string(ctrf_model_output_name(model.0, o)));
        }
        for m in 0..ctrf_result_mention_count(result.0, 0) {
            let [start, end] = *ctrf_result_mention_spans(result.0, 0).add(m);
            let topic = *ctrf_result_mention_topics(result.0, 0).add(m);
            let sentiment = *ctrf_result_mention_sentiments(result.0, 0).add(m);
            let name = string(ctrf_model_topic_name(model.0, topic as usize));
            println!("{name} {sentiment:+.2} {}", &text[start as usize..end as usize]);
        }
    }
    Ok(())
}
