#!powershell
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

#AnsibleRequires -CSharpUtil Ansible.Basic

$spec = @{
    options = @{
        upgrade_code = @{ type = 'str'; required = $true }
        services = @{ type = 'list'; elements = 'str'; required = $true }
        folder = @{ type = 'str'; required = $true }
        read = @{ type = 'list'; elements = 'str'; default = @() }
        sizes = @{ type = 'bool'; default = $false }
        programs = @{ type = 'list'; elements = 'str'; default = @() }
        firewall = @{ type = 'str' }
        owned_by_admins = @{ type = 'list'; elements = 'str'; default = @() }
        probe = @{
            type = 'dict'
            options = @{
                port = @{ type = 'int'; required = $true }
                tls = @{ type = 'bool'; default = $false }
                authorization = @{ type = 'str'; no_log = $true }
                lines = @{ type = 'str'; required = $true }
            }
        }
    }
    supports_check_mode = $true
}
$module = [Ansible.Basic.AnsibleModule]::Create($args, $spec)
$options = $module.Params

Function Read-RegistryKey([string]$Path) {
    $values = @{}
    $key = [Microsoft.Win32.Registry]::LocalMachine.OpenSubKey($Path)
    if ($key) {
        foreach ($name in $key.GetValueNames()) {
            $value = $key.GetValue($name, $null, 'DoNotExpandEnvironmentNames')
            if ($value -is [byte[]]) { $value = [Convert]::ToBase64String($value) }
            if ($name) { $values[$name] = $value }
        }
        $key.Dispose()
    }
    $values
}

# The programs that own these files keep them open, and one that is being replaced cannot be opened for a moment.
# Returns nothing if the file has gone meanwhile.
Function Open-Shared([string]$Path) {
    foreach ($attemptsLeft in 49..0) {
        try {
            return [System.IO.File]::Open($Path, 'Open', 'Read', 'ReadWrite, Delete')
        }
        catch {
            if (-not $attemptsLeft -and [System.IO.File]::Exists($Path)) {
                $module.FailJson("Cannot read ${Path}: $($_.Exception.GetBaseException().Message)")
            }
            Start-Sleep -Milliseconds 100
        }
    }
}

Function Get-Sha256([string]$Path) {
    $stream = Open-Shared $Path
    if (-not $stream) { return '' }
    try { [BitConverter]::ToString([System.Security.Cryptography.SHA256]::Create().ComputeHash($stream)).Replace('-', '').ToLower() }
    finally { $stream.Dispose() }
}

# By hand, because a web client would use the proxy, and cannot ignore the name on the certificate in 5.1.
Function Invoke-Probe($Probe) {
    $client = New-Object -TypeName System.Net.Sockets.TcpClient
    try {
        $client.ReceiveTimeout = 30000
        $client.Connect('127.0.0.1', $Probe.port)
        $stream = $client.GetStream()
        if ($Probe.tls) {
            $anyCertificate = [System.Net.Security.RemoteCertificateValidationCallback] { $true }
            $stream = New-Object -TypeName System.Net.Security.SslStream -ArgumentList $stream, $false, $anyCertificate
            $stream.AuthenticateAsClient('localhost', $null, [System.Security.Authentication.SslProtocols]::Tls12, $false)
        }
        $login = if ($Probe.authorization) { "Authorization: $($Probe.authorization)`r`n" }
        $request = [System.Text.Encoding]::ASCII.GetBytes("GET /metrics HTTP/1.0`r`nHost: localhost`r`n$login`r`n")
        $stream.Write($request, 0, $request.Length)
        $reader = New-Object -TypeName System.IO.StreamReader -ArgumentList $stream
        $status = $reader.ReadLine()
        @{ status = $status; lines = @([regex]::Matches($reader.ReadToEnd(), $Probe.lines, 'Multiline') | ForEach-Object { $_.Value }) }
    }
    catch {
        @{ error = $_.Exception.GetBaseException().Message }
    }
    finally {
        $client.Close()
    }
}

$result = $module.Result
$result.time = [DateTimeOffset]::UtcNow.ToUnixTimeSeconds()

$result.products = @{}
foreach ($product in (Read-RegistryKey "SOFTWARE\Classes\Installer\UpgradeCodes\$($options.upgrade_code)").Keys) {
    $result.products[$product] = Read-RegistryKey "SOFTWARE\Microsoft\Windows\CurrentVersion\Installer\UserData\S-1-5-18\Products\$product\InstallProperties"
}

$result.services = @{}
foreach ($name in $options.services) {
    $values = Read-RegistryKey "SYSTEM\CurrentControlSet\Services\$name"
    $service = if ($values.Count) { Get-Service -Name $name -ErrorAction SilentlyContinue }
    if ($service) {
        $result.services[$name] = @{ status = $service.Status.ToString(); values = $values }
        $service.Dispose()
    }
}

$result.files = @{}
$result.readers = @()
if (Test-Path -LiteralPath $options.folder) {
    foreach ($entry in Get-ChildItem -LiteralPath $options.folder -Force | Where-Object { $_.Name -ne 'state' }) {
        $files = if ($entry.PSIsContainer) { Get-ChildItem -LiteralPath $entry.FullName -Recurse -File -Force } else { $entry }
        foreach ($file in $files) {
            $digest = if ($file.Length -le 4MB) { Get-Sha256 $file.FullName } else { '' }
            $result.files[$file.FullName.Substring($options.folder.Length + 1).Replace('\', '/')] = $digest
        }
    }
    $rules = (Get-Acl -LiteralPath $options.folder).GetAccessRules($true, $true, [System.Security.Principal.SecurityIdentifier])
    $result.readers = @($rules | Where-Object { $_.AccessControlType -eq 'Allow' } | ForEach-Object { $_.IdentityReference.Value })
}

$result.sizes = @{}
$state = Join-Path -Path $options.folder -ChildPath 'state'
if ($options.sizes -and (Test-Path -LiteralPath $state)) {
    foreach ($file in Get-ChildItem -LiteralPath $state -Recurse -File -Force) {
        $result.sizes[$file.FullName.Substring($state.Length + 1).Replace('\', '/')] = $file.Length
    }
}

$result.texts = @{}
foreach ($path in $options.read | Where-Object { [System.IO.File]::Exists($_) }) {
    $stream = Open-Shared $path
    if (-not $stream) { continue }
    $reader = New-Object -TypeName System.IO.StreamReader -ArgumentList $stream
    try { $result.texts[$path] = $reader.ReadToEnd() }
    finally { $reader.Dispose() }
}

$result.programs = @{}
foreach ($name in $options.programs) {
    $command = Get-Command -Name $name -CommandType Application -ErrorAction SilentlyContinue | Select-Object -First 1
    if ($command) { $result.programs[$name] = $command.Path }
}

# SYSTEM, Administrators, TrustedInstaller, and the administrator who runs this.
$admins = @(
    'S-1-5-18'
    'S-1-5-32-544'
    'S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464'
    [System.Security.Principal.WindowsIdentity]::GetCurrent().User.Value
)
$result.foreign_owners = @{}
foreach ($path in $options.owned_by_admins | Where-Object { Test-Path -LiteralPath $_ }) {
    $owner = (Get-Acl -LiteralPath $path).GetOwner([System.Security.Principal.SecurityIdentifier]).Value
    if ($admins -notcontains $owner) { $result.foreign_owners[$path] = $owner }
}

$result.firewall = @()
$result.inbound_rules = @()
if ($options.firewall) {
    $rules = Read-RegistryKey 'SYSTEM\CurrentControlSet\Services\SharedAccess\Parameters\FirewallPolicy\FirewallRules'
    $result.firewall = @($rules.Values | Where-Object { $_ -match $options.firewall })
    $result.inbound_rules = @($rules.Values | Where-Object { $_ -like '*|Active=TRUE|*' -and $_ -like '*|Dir=In|*' })
}

if ($options.probe) { $result.probe = Invoke-Probe $options.probe }

$module.ExitJson()
