//! The module's only way out: questions to the Worker that runs it. `web/site/module.js` answers them.

use std::io;

use serde::de::DeserializeOwned;
use serde_json::Value;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Reads a question and its bytes, and gives the answer's length. A negative one is that of an error's text.
    fn put_question(question: *const u8, question_length: usize, bytes: *const u8, length: usize) -> isize;
    /// Writes the last answer, which must be of this length.
    fn take_answer(answer: *mut u8, length: usize);
}

fn put(question: &Value, bytes: &[u8]) -> io::Result<usize> {
    let question = question.to_string();
    // SAFETY: the host only reads these two ranges, during the call.
    let length = unsafe { put_question(question.as_ptr(), question.len(), bytes.as_ptr(), bytes.len()) };
    usize::try_from(length).map_err(|_| io::Error::other(String::from_utf8_lossy(&take(length.unsigned_abs()))))
}

fn take_into(answer: &mut [u8]) {
    // SAFETY: the host writes only this range, during the call.
    unsafe { take_answer(answer.as_mut_ptr(), answer.len()) }
}

fn take(length: usize) -> Vec<u8> {
    let mut answer = vec![0; length];
    take_into(&mut answer);
    answer
}

/// A question is a list: a name, then its arguments.
pub fn ask(question: &Value, bytes: &[u8]) -> io::Result<Vec<u8>> {
    put(question, bytes).map(take)
}

pub fn ask_json<T: DeserializeOwned>(question: &Value) -> io::Result<T> {
    Ok(serde_json::from_slice(&ask(question, &[])?)?)
}

pub fn ask_into(question: &Value, answer: &mut [u8]) -> io::Result<()> {
    match put(question, &[])? == answer.len() {
        true => take_into(answer),
        false => return Err(io::ErrorKind::UnexpectedEof.into()),
    }
    Ok(())
}
