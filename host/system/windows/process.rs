//! This process's limits, and how others are found, started and ended.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::ptr::null;
use std::sync::Once;
use windows_sys::Win32::Foundation::{
    HANDLE, HANDLE_FLAG_INHERIT, INVALID_HANDLE_VALUE, SetHandleInformation,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED,
    OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

/// Whether compiled plugins must have tables for unwinding their stack.
pub const NEEDS_UNWIND_TABLES: bool = true;
/// The kinds of file that can be started without naming an interpreter, in the order of PATHEXT.
const EXTENSIONS: [&str; 4] = ["com", "exe", "bat", "cmd"];
/// Handles are multiples of four, given out from the bottom, and a shell has far fewer than this.
const HIGHEST_HANDLE: usize = 4 * 4096;

/// Windows has no such limit.
pub fn survive_file_size_limit() {}

pub fn has_address_limit() -> bool {
    false
}

/// The file that a shell would start for this path, if there is one that can be run: `npm.cmd` for `npm`.
pub fn executable(path: &Path) -> Option<PathBuf> {
    let own = path.extension().unwrap_or_default();
    if EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)) {
        return path.is_file().then(|| path.into());
    }
    let mut files = EXTENSIONS.iter().map(|it| path.with_added_extension(it));
    files.find(|file| file.is_file())
}

/// Starts a process that outlives the hook, if the agent's job object lets a process leave.
pub fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    keep_handles_to_ourselves();
    let apart = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;
    let left = (command.creation_flags(apart | CREATE_BREAKAWAY_FROM_JOB)).spawn();
    left.or_else(|_| command.creation_flags(apart).spawn())
}

/// A new process gets every handle that this one inherited. The agent's pipes are among those, and
/// the agent would wait for that process to close them.
fn keep_handles_to_ourselves() {
    static DONE: Once = Once::new();
    DONE.call_once(|| {
        for handle in (4..=HIGHEST_HANDLE).step_by(4) {
            // SAFETY: The call only fails for a number that is no handle.
            unsafe { SetHandleInformation(handle as HANDLE, HANDLE_FLAG_INHERIT, 0) };
        }
    });
}

/// A program and all that it starts, as a job object. Windows kills them when the group is dropped,
/// and also if the agent kills the hook.
pub struct Group(OwnedHandle);

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        keep_handles_to_ourselves();
        // SAFETY: Both pointers may be null.
        let job = owned(unsafe { CreateJobObjectW(null(), null()) })?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits));
        // SAFETY: The pointer is to a live value of this kind and size.
        succeeded(unsafe {
            let limits = (&raw const limits).cast();
            SetInformationJobObject(job.as_raw_handle(), kind, limits, size as u32)
        })?;
        // cmd.exe, which runs `npm.cmd`, would look for `node` among the project's files first.
        command.env("NoDefaultCurrentDirectoryInExePath", "1");
        // The program must not start another before it is in the job.
        let mut child = (command.creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW)).spawn()?;
        // SAFETY: Both handles are open.
        let joined =
            unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) };
        if let Err(error) = succeeded(joined).and_then(|()| resume(child.id())) {
            let _ = child.kill();
            return Err(error);
        }
        Ok((Self(job), child))
    }

    /// Windows has no way to ask a process without a window, so this ends them at once.
    pub fn ask_to_end(&self) {
        // SAFETY: The handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// Lets a new process's one thread run. The standard library does not hand that thread out.
fn resume(process: u32) -> io::Result<()> {
    let mut thread = THREADENTRY32 {
        dwSize: size_of::<THREADENTRY32>() as u32,
        ..Default::default()
    };
    // SAFETY: The handles are open while they are used, and `thread` states its own size.
    unsafe {
        let all = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        succeeded(Thread32First(all.as_raw_handle(), &mut thread))?;
        while thread.th32OwnerProcessID != process {
            succeeded(Thread32Next(all.as_raw_handle(), &mut thread))?;
        }
        let thread = owned(OpenThread(THREAD_SUSPEND_RESUME, 0, thread.th32ThreadID))?;
        succeeded((ResumeThread(thread.as_raw_handle()) != u32::MAX).into())
    }
}

/// Takes over the handle that a call has just returned.
fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    succeeded((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: The handle is new, and nothing else closes it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn succeeded(result: i32) -> io::Result<()> {
    match result {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
