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

/// How soon a client hears that the tools have changed. Each check takes a few small reads.
const POLL: Duration = Duration::from_secs(2);

#[derive(Clone)]
struct Server {
    host: Arc<Host>,
    target: Target,
    /// Where the agent started us.
    opened: PathBuf,
    /// The instructions of the commands that were offered at the start, which is when a client
    /// asks.
    instructions: String,
    /// The tools that the client was last given; `None` until it asks.
    listed: Arc<Mutex<Option<Vec<Tool>>>>,
}

pub fn run(target: &Target) -> Result<()> {
    let mut server = Server {
        host: Arc::new(Host::new(Registry::default(), Dirs::find()?)),
        target: target.clone(),
        opened: here()?,
        instructions: String::new(),
        listed: Arc::default(),
    };
    let commands = server.commands(|_| {}).into_iter();
    server.instructions = Vec::from_iter(commands.filter_map(|it| it.instructions)).join("\n");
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
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T, ErrorData> {
        let server = self.clone();
        let result = tokio::task::spawn_blocking(move || work(&server)).await;
        result.map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn watch(self, client: Peer<RoleServer>) {
        loop {
            tokio::time::sleep(POLL).await;
            if let Ok(true) = self.blocking(Self::tools_have_changed).await {
                let _ = client.notify_tool_list_changed().await;
            }
        }
    }

    fn commands(&self, report: impl Fn(&anyhow::Error)) -> Vec<Command> {
        let offers = self.host.reloaded().and_then(|host| {
            let workspace = self.target.workspace(&host, &self.opened)?;
            Ok(commands::offers(&host, &workspace, &report))
        });
        let offers = offers.inspect_err(report).unwrap_or_default();
        offers.into_iter().map(|it| it.command).collect()
    }

    fn tools(&self, report: impl Fn(&anyhow::Error)) -> Vec<Tool> {
        self.commands(report).into_iter().map(tool).collect()
    }

    fn tools_have_changed(&self) -> bool {
        let tools = self.tools(|_| {});
        let mut listed = self.listed.lock().unwrap_or_else(PoisonError::into_inner);
        listed.take_if(|listed| *listed != tools).is_some()
    }

    fn call(&self, command: &str, arguments: &Value) -> Result<String> {
        let host = self.host.reloaded()?;
        let project = Project::at(&self.opened, &host.dirs.home);
        let call = Call {
            command,
            arguments,
            project: &project.dir,
        };
        let caller = calls::claim(&host.dirs, &call).unwrap_or_default();
        let (agent, id, named) = (&caller.agent, &caller.session, self.target.named());
        let routed = RoutedSession::new(&host, agent, id, Some(&self.opened), named.as_deref());
        let workspace = Workspace::open(&routed.route, routed.project.clone())?
            .ok_or_else(|| self.target.why_none(&host, &routed.route))?;
        let session = Session {
            subagent: caller.subagent.clone(),
            ..workspace.session(agent, id)
        };
        let reply = commands::call(&host, &workspace, session, command, arguments)?;
        // MCP cannot show the user a notice. The hook shows the notices if the agent lets it, and
        // the model is asked to as well.
        let _ = calls::leave_notices(&host.dirs, &call, &reply.notices);
        Ok(reply.notices.iter().fold(reply.answer, |text, notice| {
            format!("{text}\n\nTell the user: {notice}")
        }))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder().enable_tools();
        let info = ServerConfig::new(tools.enable_tool_list_changed().build())
            .with_server_info(Implementation::new(MCP_SERVER, env!("CARGO_PKG_VERSION")));
        match self.instructions.is_empty() {
            true => info,
            false => info.with_instructions(&self.instructions),
        }
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let list = |server: &Self| server.tools(|error| warn!("{error:#}"));
        let tools = self.blocking(list).await?;
        *self.listed.lock().unwrap_or_else(PoisonError::into_inner) = Some(tools.clone());
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        let call = move |server: &Self| server.call(&request.name, &arguments);
        // A failure is a result, not a protocol error: that way the model reads it.
        let result = match self.blocking(call).await? {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]),
        };
        Ok(CallToolResponse::Complete(result))
    }
}

fn tool(command: Command) -> Tool {
    let schema = command.arguments.as_object().cloned().unwrap_or_default();
    let hints = ToolAnnotations::new()
        .read_only(command.read_only)
        .open_world(false);
    Tool::new(command.name, command.description, schema).with_annotations(hints)
}
