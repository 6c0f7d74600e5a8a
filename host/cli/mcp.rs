//! Serves plugins' commands as MCP tools. Every request reads the config anew.

use super::target::{Target, here};
use crate::agent::MCP_SERVER;
use crate::config::Command;
use crate::dispatch::{Host, RoutedSession, Workspace, commands};
use crate::event::Session;
use crate::routing::Project;
use crate::user::calls::{self, Call};
use crate::user::{Dirs, Registry};
use anyhow::Result;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// How soon a client hears that the tools have changed. A look costs a few small reads.
const POLL: Duration = Duration::from_secs(2);

#[derive(Clone)]
struct Server(Arc<Shared>);

struct Shared {
    host: Host,
    target: Target,
    /// Where the agent started us.
    opened: PathBuf,
    /// What the client was last told, once it has asked.
    listed: Mutex<Option<Vec<Tool>>>,
}

pub fn run(target: &Target) -> Result<()> {
    let host = Host::new(Registry::default(), Dirs::find()?);
    let server = Server(Arc::new(Shared {
        host,
        target: target.clone(),
        opened: here()?,
        listed: Mutex::default(),
    }));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    let served = runtime.block_on(async {
        let service = server.clone().serve(rmcp::transport::stdio()).await?;
        tokio::spawn(server.watch(service.peer().clone()));
        service.waiting().await?;
        Ok(())
    });
    // A plugin that still runs has changed nothing, and no one is left to answer.
    runtime.shutdown_background();
    served
}

impl Server {
    /// Plugins block, and a slow one must not hold up other requests.
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Shared) -> T + Send + 'static,
    ) -> Result<T, ErrorData> {
        let shared = self.0.clone();
        let result = tokio::task::spawn_blocking(move || work(&shared)).await;
        result.map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn watch(self, client: Peer<RoleServer>) {
        loop {
            tokio::time::sleep(POLL).await;
            if self
                .blocking(Shared::tools_have_changed)
                .await
                .unwrap_or(false)
            {
                let _ = client.notify_tool_list_changed().await;
            }
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_tools()
                .enable_tool_list_changed()
                .build(),
        )
        .with_server_info(Implementation::new(MCP_SERVER, env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self
            .blocking(|shared| shared.tools(|error| warn!("{error:#}")))
            .await?;
        *self.0.listed.lock().unwrap_or_else(PoisonError::into_inner) = Some(tools.clone());
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        // A failure is a result, not a protocol error: that way the model reads it.
        let result = match self
            .blocking(move |shared| shared.call(&request.name, &arguments))
            .await?
        {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]),
        };
        Ok(CallToolResponse::Complete(result))
    }
}

impl Shared {
    fn tools(&self, report: impl Fn(&anyhow::Error)) -> Vec<Tool> {
        let offers = self.host.reloaded().and_then(|host| {
            Ok(commands::offers(
                &host,
                &self.target.workspace(&host, &self.opened)?,
            ))
        });
        let offers = offers.inspect_err(&report).unwrap_or_default();
        offers
            .into_iter()
            .filter_map(|offer| offer.inspect_err(&report).ok())
            .map(|offer| tool(offer.command))
            .collect()
    }

    fn tools_have_changed(&self) -> bool {
        let tools = self.tools(|_| {});
        let mut listed = self.listed.lock().unwrap_or_else(PoisonError::into_inner);
        listed.take_if(|listed| *listed != tools).is_some()
    }

    fn call(&self, command: &str, arguments: &Value) -> Result<String> {
        let host = self.host.reloaded()?;
        let project = Project::at(&self.opened, &host.dirs.home);
        let caller = calls::claim(
            &host.dirs,
            &Call {
                command,
                arguments,
                project: &project.dir,
            },
        )
        .unwrap_or_default();
        let routed = RoutedSession::new(
            &host,
            &caller.agent,
            &caller.session,
            Some(&self.opened),
            self.target.named().as_deref(),
        );
        let workspace = Workspace::open(&routed.route, routed.project.clone())?
            .ok_or_else(|| self.target.why_none(&host, &routed.route))?;
        let session = Session {
            subagent: caller.subagent.clone(),
            ..workspace.session(&caller.agent, &caller.session)
        };
        let answer = commands::call(&host, &workspace, session, command, arguments)?;
        // MCP has no line to the user but through the model.
        Ok(answer.notices.iter().fold(answer.text, |text, notice| {
            format!("{text}\n\nTell the user: {notice}")
        }))
    }
}

fn tool(command: Command) -> Tool {
    let schema = command.arguments.as_object().cloned().unwrap_or_default();
    let hints = ToolAnnotations::new()
        .read_only(command.read_only)
        .open_world(false);
    Tool::new(command.name, command.description, schema).with_annotations(hints)
}
