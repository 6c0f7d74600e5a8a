//! WASI for the language runtimes that import it: clocks, randomness, and output into the log.
//! No environment, no files, no network.

use super::guest::Guest;
use super::trace::Trace;
use bytes::Bytes;
use tokio::io::AsyncWrite;
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamResult};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        let ctx = self.wasi.get_or_insert_with(|| {
            let mut context = WasiCtx::builder();
            context.stdout(self.access.trace.clone());
            context.stderr(self.access.trace.clone());
            context.allow_tcp(false).allow_udp(false);
            context.allow_ip_name_lookup(false);
            context.max_random_size(1 << 20).build()
        });
        WasiCtxView {
            ctx,
            table: &mut self.resources,
        }
    }
}

impl IsTerminal for Trace {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Trace {
    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }

    /// Only WASI 0.3 would use this, and we do not link it.
    fn async_stream(&self) -> Box<dyn AsyncWrite + Send + Sync> {
        Box::new(Vec::new())
    }
}

impl OutputStream for Trace {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        self.print(&bytes);
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(1 << 16)
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Trace {
    async fn ready(&mut self) {}
}
