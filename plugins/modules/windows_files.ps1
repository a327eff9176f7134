#!powershell
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

#AnsibleRequires -CSharpUtil Ansible.Basic

$spec = @{
    options = @{
        private_folder = @{ type = 'str' }
        remove = @{ type = 'list'; elements = 'str'; default = @() }
        write = @{
            type = 'list'
            elements = 'dict'
            default = @()
            options = @{
                path = @{ type = 'str'; required = $true }
                content = @{ type = 'str'; no_log = $true }
                copy_of = @{ type = 'str' }
            }
        }
    }
    supports_check_mode = $true
}
$module = [Ansible.Basic.AnsibleModule]::Create($args, $spec)
$options = $module.Params
$module.Result.changed = $true
if ($module.CheckMode) { $module.ExitJson() }

# A process that has just been stopped, or a virus scanner, may hold a file for a moment.
Function Invoke-Patiently([string]$Doing, [scriptblock]$Step) {
    foreach ($attemptsLeft in 9..0) {
        try {
            & $Step
            return
        }
        catch {
            if (-not $attemptsLeft) { $module.FailJson("Cannot ${Doing}: $($_.Exception.Message)") }
            Start-Sleep -Seconds 1
        }
    }
}

if ($options.private_folder) {
    $null = [System.IO.Directory]::CreateDirectory($options.private_folder)
    # By number, because the names are translated: SYSTEM and Administrators; Everyone, Authenticated Users and Users.
    $grant = '*S-1-5-18:(OI)(CI)F', '*S-1-5-32-544:(OI)(CI)F'
    $revoke = '*S-1-1-0', '*S-1-5-11', '*S-1-5-32-545'
    $output = & {
        $ErrorActionPreference = 'Continue'  # or 5.1 throws at the first line on stderr
        & icacls.exe $options.private_folder /inheritance:r /grant:r $grant /remove:g $revoke 2>&1
    }
    if ($LASTEXITCODE) { $module.FailJson("icacls cannot restrict $($options.private_folder): $output") }
}

foreach ($path in $options.remove | Where-Object { Test-Path -LiteralPath $_ }) {
    Invoke-Patiently "remove $path" { Remove-Item -LiteralPath $path -Recurse -Force }
    $parent = Split-Path -Path $path
    if ((Split-Path -Path $parent -Leaf) -eq 'blindspot' -and -not (Get-ChildItem -LiteralPath $parent -Force)) {
        Remove-Item -LiteralPath $parent
    }
}

foreach ($file in $options.write) {
    $null = [System.IO.Directory]::CreateDirectory((Split-Path -Path $file.path))
    # A file never has half its content under its own name.
    $partial = "$($file.path).partial"
    if ($file.copy_of) {
        [System.IO.File]::Copy($file.copy_of, $partial, $true)
    }
    else {
        [System.IO.File]::WriteAllBytes($partial, [Convert]::FromBase64String([string]$file.content))
    }
    Invoke-Patiently "write $($file.path)" { Move-Item -LiteralPath $partial -Destination $file.path -Force }
}

$module.ExitJson()
