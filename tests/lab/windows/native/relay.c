/* Stands in for a Windows program by handing its command line to the node's Python process
 * (programs.py), which does the work. Built with -DSERVICE it is a Windows service that lives
 * exactly as long as that work does.
 *
 * The request is two lines: this program's path and its command line. The answer is the output,
 * a NUL, and one byte of exit code. Closing our sending side asks the work to stop.
 */
#include <winsock2.h>
#include <windows.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>

static SOCKET node;

static void send_line(const WCHAR *text)
{
    static char line[65536];
    int length = WideCharToMultiByte(CP_UTF8, 0, text, -1, line, sizeof line, NULL, NULL);

    line[length - 1] = '\n';
    send(node, line, length, 0);
}

static BOOL begin(void)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons(5999) };
    WCHAR path[MAX_PATH];
    WSADATA winsock;

    WSAStartup(MAKEWORD(2, 2), &winsock);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    node = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(node, (struct sockaddr *)&address, sizeof address))
        return FALSE;
    GetModuleFileNameW(NULL, path, MAX_PATH);
    send_line(path);
    send_line(GetCommandLineW());
    return TRUE;
}

static DWORD finish(void)
{
    unsigned char byte;

    while (recv(node, (char *)&byte, 1, 0) == 1 && byte)
        putchar(byte);
    return recv(node, (char *)&byte, 1, 0) == 1 ? byte : 1;
}

#ifdef SERVICE
static SERVICE_STATUS_HANDLE status_handle;

static void report(DWORD state, DWORD error)
{
    SERVICE_STATUS status = {
        .dwServiceType = SERVICE_WIN32_OWN_PROCESS,
        .dwCurrentState = state,
        .dwControlsAccepted = state == SERVICE_RUNNING ? SERVICE_ACCEPT_STOP : 0,
        .dwWin32ExitCode = error,
    };
    SetServiceStatus(status_handle, &status);
}

static void WINAPI on_control(DWORD control)
{
    if (control == SERVICE_CONTROL_STOP) {
        report(SERVICE_STOP_PENDING, NO_ERROR);
        shutdown(node, SD_SEND);
    }
}

static void WINAPI service_main(DWORD argc, char **argv)
{
    status_handle = RegisterServiceCtrlHandlerA(argv[0], on_control);
    if (!begin())
        return report(SERVICE_STOPPED, ERROR_SERVICE_NO_THREAD);
    report(SERVICE_RUNNING, NO_ERROR);
    report(SERVICE_STOPPED, finish() ? ERROR_PROCESS_ABORTED : NO_ERROR);
}

int main(void)
{
    SERVICE_TABLE_ENTRYA services[] = { { "", service_main }, { NULL, NULL } };

    if (StartServiceCtrlDispatcherA(services))
        return 0;
    return begin() ? finish() : 1; /* started by hand */
}
#else
int main(void)
{
    _setmode(_fileno(stdout), _O_BINARY);
    return begin() ? finish() : 1;
}
#endif
