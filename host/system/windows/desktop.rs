//! The program that shows a notice on the desktop, and how it is told the text.

use std::process::Command;
use std::time::Duration;

/// Windows PowerShell is part of Windows, and unlike `pwsh` it can reach the types below.
pub const NOTIFIER: &str = "powershell";
/// PowerShell can take seconds to start.
pub const TIMEOUT: Duration = Duration::from_secs(5);
/// The texts come from the environment, and are never part of the script. Only an app that the
/// Start menu lists may show a notice, so this uses PowerShell's own id.
const SCRIPT: &str = r"$ErrorActionPreference = 'Stop';
    $manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime];
    $notice = $manager::GetTemplateContent('ToastText02');
    $lines = $notice.GetElementsByTagName('text');
    $lines.Item(0).InnerText = $env:VAULTHOOK_TITLE;
    $lines.Item(1).InnerText = $env:VAULTHOOK_TEXT;
    $app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe';
    $manager::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($notice))";

pub fn add_notice(notifier: &mut Command, title: &str, text: &str) {
    notifier.args(["-NoProfile", "-NonInteractive", "-Command", SCRIPT]);
    notifier.envs([("VAULTHOOK_TITLE", title), ("VAULTHOOK_TEXT", text)]);
}
