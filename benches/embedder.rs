//! Times the embedder: `cargo bench --bench embedder -- MODEL TEXTS VECTORS`.
//!
//! `TEXTS` is a JSON array of strings, and `VECTORS` receives their vectors as raw 32-bit floats. `embedder.py`
//! runs this beside ONNX Runtime.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use latenta::embedder::Embedder;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [model, texts, vectors] = &arguments[..] else {
        eprintln!("run benches/embedder.py, or give MODEL TEXTS VECTORS");
        return Ok(());
    };
    let texts: Vec<String> = serde_json::from_slice(&fs::read(texts)?)?;
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();

    let start = Instant::now();
    let embedder = Embedder::load(model, &|_, _| {})?;
    let load = start.elapsed();
    let (embedded, _) = embedder.embed(&texts)?.into_raw_vec_and_offset();
    let embed = start.elapsed() - load;

    fs::write(vectors, bytemuck::cast_slice(&embedded))?;
    println!("{}", serde_json::json!({"load": load.as_secs_f64(), "embed": embed.as_secs_f64()}));
    Ok(())
}
